"""Writing code for the user: a starter file, or the `state` function for some ticked facts."""

import math
import textwrap
from collections.abc import Mapping
from pathlib import Path

from qarcade.core.errors import UserError
from qarcade.core.settings import Value
from qarcade.games.game import Game
from qarcade.games.ticks import Tick

Ticks = Mapping[str, int]  # a tick's name → its step, or 1 if it has no steps

INTRODUCTION = '''"""Your own agent for {title}. It learns as it stands: change something, and save.

    python main.py watch {name} --code {file}

Any Python works here, print() and breakpoint() too. What you leave out comes from the preset.
"""
'''

EXTRAS = '''
# To change more, take the # signs off one of these.

# SETTINGS = {{"cost": 0.1}}  # each of these gets a slider
#
# def reward(before, action, after, default, settings):
#     """What a move is paid. `default` is the game's own reward."""
#     {reward}

# import random
#
# def choose(values, settings):
#     """The action to try while training, as its place among the values."""
#     if random.random() < settings.epsilon:
#         return random.randrange(len(values))
#     return random.choice([a for a in range(len(values)) if values[a] == max(values)])

# def update(q, step, settings):
#     """How one step changes the table. This is Q-learning."""
#     future = 0 if step.terminated else max(q[step.next_state])
#     error = step.reward + settings.gamma * future - q[step.state, step.action]
#     q[step.state, step.action] += settings.alpha * error
'''

OBSERVATION = '''def state(game):
    """All that the agent knows of a moment. `game` is the task's own observation."""
    return np.round(game, 1)  # rounded, so that states come again
'''


def starter(game: Game, ticks: Ticks | None = None, file: str = "FILE") -> str:
    """A commented file that learns as it stands."""
    text = INTRODUCTION.format(title=game.title, name=game.name, file=file)
    if game.starter is None:
        state, reward = f"import numpy as np\n\n\n{OBSERVATION}", "return default - settings.cost"
    else:
        state, reward = "\n" + state_source(game, ticks or first_ticks(game)), game.starter.reward
    return f"{text}\n{state}\n{EXTRAS.format(reward=reward)}"


def write_starter(game: Game, path: Path, ticks: Ticks | None = None) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(starter(game, ticks, path.name.replace("\\", "").replace('"', "")))
    except FileExistsError:
        raise UserError(f"{path} exists already: choose another name") from None


def first_ticks(game: Game) -> dict[str, int]:
    return {tick.name: tick.first for tick in offered(game) if tick.first}


def offered(game: Game) -> tuple[Tick, ...]:
    return game.starter.ticks if game.starter else ()


def state_source(game: Game, ticks: Ticks) -> str:
    chosen = _chosen(game, ticks)
    assert game.starter
    about = f"All that the agent knows of a moment. `game` has {game.starter.view}."
    lines = ["def state(game):", *textwrap.wrap(f'"""{about}"""', 88)]
    lines += dict.fromkeys(line for tick, _ in chosen for line in tick.needs)
    lines.append("return {")
    for tick, step in chosen:
        for name, template in tick.facts.items():
            expression = template.format(step=step).removesuffix(" // 1 * 1")
            lines.append(f'    "{name}": {expression},')
    return "\n    ".join([*lines, "}"]) + "\n"


def count_states(game: Game, ticks: Ticks, values: Mapping[str, Value]) -> int:
    """At most: some of them can never happen."""
    return math.prod(tick.count(values, step) for tick, step in _chosen(game, ticks))


def _chosen(game: Game, ticks: Ticks) -> list[tuple[Tick, int]]:
    """Only our own lines and steps get into the source, whatever a saved file may ask for."""
    chosen = [
        (tick, step)
        for tick in offered(game)
        for step in tick.steps or (1,)
        if ticks.get(tick.name) == step
    ]
    if len(chosen) != len(ticks):
        raise UserError(f"{game.name} has no such facts to tick")
    if not chosen:
        raise UserError("tick at least one fact")
    return chosen
