"""Time the rest: `python -m benchmarks.wide [presets boards games files commands gym]`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import numpy as np

from benchmarks.common import rate, steps_per_second, table
from qarcade.agents import AGENTS
from qarcade.agents.table import Table
from qarcade.core.chance import Stream
from qarcade.games import GAMES
from qarcade.games.game import Budget
from qarcade.storage import saves
from qarcade.storage.catalog import champions_of
from qarcade.training.pairing import agents_for
from qarcade.training.player import FrozenPlayer
from qarcade.training.run import Run
from qarcade.training.setup import Setup

MAIN = Path(__file__).resolve().parents[1] / "main.py"
BRIEFLY = Budget(seconds=0.6)
COMMANDS = (
    "--help",
    "list",
    "train snake --steps 1",
    "train snake",
    "train snake --steps 1e8",
    "train snake --preset dqn --steps 1",
    "train trail --episodes 1e5 --results results",
    "train trail --episodes 1e6 --results results",
    "train treasure --episodes 1e6 --results results",
    "eval snake -l {champions}/snake-dqn.npz",
    "eval snake -l {champions}/snake-dqn.npz --episodes 1e4",
    "eval treasure -l {champions}/treasure-compass.qtable.gz",
    "eval treasure -l {champions}/treasure-compass.qtable.gz --episodes 1e5",
    "solve trail",
    "solve trail --set goal=5000",
    "solve treasure --set cols=64 --set rows=64",
    "compare snake --vary gamma=0.5,0.9,0.99 --seeds 30 --steps 1e6 --jobs 1",
    "compare snake --vary gamma=0.5,0.9,0.99 --seeds 30 --steps 1e6",
    "compare snake --vary gamma=0.5,0.9,0.99 --seeds 300 --steps 1e6",
)


def presets() -> None:
    def rows() -> Iterator[list[str]]:
        for game in GAMES.values():
            for preset in game.presets:
                setups = {
                    rule.name: Setup.choose(game, preset.name, rule.name)
                    for rule in agents_for(preset)
                }
                rates = {
                    name: rate(steps_per_second(each, BRIEFLY)) for name, each in setups.items()
                }
                yield [f"{game.name} `{preset.name}`", *(rates.get(name, "") for name in AGENTS)]

    table(("Steps a second", *AGENTS), rows())


def boards() -> None:
    def rows() -> Iterator[list[str]]:
        for title in (
            "snake classic",
            "snake space",
            "snake lanes",
            "treasure mapper",
            "treasure compass",
        ):
            game, preset = title.split()
            rates = []
            for side in sides:
                settings = {"cols": side, "rows": side} | (
                    {"practice_steps": 0} if preset == "space" else {}
                )
                setup = Setup.choose(game, preset, None, settings)
                rates.append(rate(steps_per_second(setup, Budget(seconds=2))))
            yield [f"{game} `{preset}`", *rates]

    sides = (4, 10, 20, 32, 64)
    table(("Steps a second", *(f"{side}×{side}" for side in sides)), rows())


def games() -> None:
    """The flood fills cost most when the snake is long, so time the champions' whole games."""

    def rows() -> Iterator[list[str]]:
        for preset in ("space", "lanes"):
            run, rates = saves.load(champions_of("snake")[preset]).run, []
            for cols, height in ((32, 18), (64, 64)):
                setup = run.setup.changed({"cols": cols, "rows": height})
                player, began = (
                    FrozenPlayer(setup, run.q, Stream.EVALUATION),
                    time.perf_counter(),
                )
                while time.perf_counter() - began < 2:
                    player.advance(episodes=1)
                rates.append(rate(player.steps / (time.perf_counter() - began)))
            yield [f"snake `{preset}`", *rates]

    table(("Frozen steps a second", "32×18", "64×64"), rows())


def large_run(rows: int) -> Run:
    run, chance = Run(Setup.choose("trail", "classic")), np.random.default_rng(0)
    digits = np.unravel_index(chance.choice(500 * 2000 * 5, rows, replace=False), (500, 2000, 5))
    states = run.setup.senses.space.pack(np.transpose(digits) + np.array([0, 50, 1]))
    run.q = q = cast(Table, run.q).with_states(states)
    q.values[q.filled] = chance.normal(0, 300, (rows, 3))
    q.visits[q.filled] = chance.geometric(0.01, (rows, 3))
    return run


def files() -> None:
    def rows(path: Path) -> Iterator[list[str]]:
        for count in (1000, 100_000, 1_000_000):
            run, began = large_run(count), time.perf_counter()
            saves.save(run, path)
            saved = time.perf_counter()
            saves.load(path)
            yield [f"{count:,}", f"{saved - began:.2f}", f"{time.perf_counter() - saved:.2f}"]

    with tempfile.TemporaryDirectory() as folder:
        table(("Rows", "Save, s", "Load, s"), rows(Path(folder, "large.qtable")))


def commands() -> None:
    def seconds(command: str, folder: str) -> str:
        words = [
            word.format(champions=MAIN.parent / "assets/champions") for word in command.split()
        ]
        environment, began = os.environ | {"QARCADE_CACHE": f"{folder}/cache"}, time.perf_counter()
        line = [sys.executable, str(MAIN), *words, "--saves", folder]
        subprocess.run(line, cwd=folder, env=environment, check=True, capture_output=True)
        return f"{time.perf_counter() - began:.2f}"

    def rows() -> Iterator[list[str]]:
        for command in COMMANDS:
            with tempfile.TemporaryDirectory() as folder:
                times = [seconds(command, folder) for _ in range(2)]
            yield [f"`{command.replace('{champions}/', '')}`", *times]

    table(("Command", "First ever, s", "Later, s"), rows())


def gym() -> None:
    import gymnasium

    import qarcade.gym  # noqa: F401

    def rows() -> Iterator[list[str]]:
        for name in (*(f"qarcade/{game.title}-v0" for game in GAMES.values()), "Taxi-v4"):
            env = gymnasium.make(name)
            actions = [env.action_space.sample() for _ in range(100_000)]
            env.reset(seed=0)
            began = time.perf_counter()
            for action in actions:
                if any(env.step(action)[2:4]):
                    env.reset()
            yield [f"`{name}`", rate(len(actions) / (time.perf_counter() - began))]

    table(("Gymnasium, random actions", "Steps a second"), rows())


if __name__ == "__main__":
    for part in (presets, boards, games, files, commands, gym):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
