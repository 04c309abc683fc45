"""Put a task's parts together as a game: from its table `P` if that will do, and else live."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from qarcade.core.errors import UserError
from qarcade.core.settings import Value
from qarcade.core.space import Fact, Space
from qarcade.games.game import Senses
from qarcade.games.gym_task import live_rules, names, presets, table_rules
from qarcade.games.gym_task.endings import OUTCOMES, outcome_of_timeout
from qarcade.games.gym_task.importing import PREFIX, Camera, TaskGame
from qarcade.games.gym_task.live_envs import Envs
from qarcade.games.gym_task.live_rules import LiveTask
from qarcade.games.gym_task.observations import (
    Dimension,
    actions_of,
    as_numbers,
    dimensions_of,
    from_numbers,
)
from qarcade.games.gym_task.senses import as_label, senses_for
from qarcade.games.gym_task.source import PICTURE, Source, blaming
from qarcade.games.gym_task.table import Transitions, grid_of, transitions_of
from qarcade.games.gym_task.table_rules import TableTask
from qarcade.games.gym_task.trial import Trial, bounded, try_out
from qarcade.games.table_layout import TableLayout

USUAL_STEP_LIMIT = 1000


def assemble(source: Source) -> TaskGame:
    env = source.make(None)
    with blaming(source.name):
        try:
            actions, dimensions = actions_of(env.action_space), dimensions_of(env.observation_space)
            step_limit = source.step_limit or USUAL_STEP_LIMIT
            trial = try_out(env, actions, len(dimensions), step_limit)
        except UserError as error:
            raise UserError(f"{source.name}: {error}") from None
        moves, transitions = names.action_names(env, len(actions)), transitions_of(env, trial)
        if transitions is None:
            parts = _live(source, env, trial, dimensions, actions, moves)
        else:
            parts = _from_table(source, env, trial, transitions, moves)
    if PICTURE not in env.metadata.get("render_modes", ()):
        parts["camera"] = None
    return TaskGame(
        name=PREFIX + source.name,
        title=source.name,
        moves=moves,
        outcomes=OUTCOMES,
        score_name="score",
        options=source.options,
        frames_a_second=env.metadata.get("render_fps") or 4,
        **parts,
    )


def _from_table(
    source: Source, env: Any, trial: Trial, transitions: Transitions, moves: tuple[str, ...]
) -> dict[str, Any]:
    again = transitions_of(source.make(None), trial) if source.options else transitions
    if again is None or not np.array_equal(again.ending, transitions.ending):
        raise UserError(
            f"{source.name} is another task each time it is made with these options, so no agent "
            "could be tested or saved. For a lake, give its map as desc"
        )
    states = len(transitions.chance)
    numbered = Senses("state", Space((Fact("state", states),), moves), table_rules.sense)
    labelled = Senses("state", Space((as_label(Fact("state", states)),), moves), table_rules.sense)
    grid = grid_of(env, states)

    def put_observation(task: TableTask, observation: Any) -> None:
        if not env.observation_space.contains(observation):
            raise ValueError
        task.state = observation

    return {
        "challenge": "A Gymnasium task, played from its transition table.",
        "world": table_rules.sized_task(
            transitions.chance.shape, int(np.count_nonzero(transitions.start_odds))
        ),
        "reset": table_rules.reset,
        "step": table_rules.step,
        "presets": (presets.table_preset(numbered, source.step_limit or USUAL_STEP_LIMIT),),
        "furnish": transitions.furnish,
        "model": transitions.model,
        "table_layouts": {numbered: TableLayout(grid=lambda values: grid)} if grid else {},
        "view": table_rules.sense,
        "fit_senses": lambda values, takes: labelled if takes == "measures" else numbered,
        "put_observation": put_observation,
        "camera": partial(_posing_camera, source) if _state_attribute(env) else None,
    }


def _state_attribute(env: Any) -> str:
    """Where a task with a table keeps its state."""
    state = env.reset(seed=0)[0]
    kept: dict[str, Any] = {name: getattr(env.unwrapped, name, None) for name in ("s", "state")}
    return next((name for name in kept if np.array_equal(kept[name], state)), "")


def _posing_camera(source: Source) -> Camera:
    """Our games from a table have luck of their own, so the environment is put in each state."""
    env = source.make(PICTURE)
    attribute = _state_attribute(env)

    def picture(task: TableTask) -> Any:
        setattr(env.unwrapped, attribute, int(task.state))
        env.unwrapped.lastaction = int(task.last_move) if task.steps else None
        return env.render()

    return picture


def _live(
    source: Source,
    env: Any,
    trial: Trial,
    declared: Sequence[Dimension],
    actions: Sequence[Any],
    moves: tuple[str, ...],
) -> dict[str, Any]:
    dimensions, space = _named(env, declared, trial, moves), env.observation_space
    kind = live_rules.sized_task(len(dimensions))
    envs, timeout_outcome = (
        Envs(source, kind, env, actions, trial),
        outcome_of_timeout(trial.usual_reward),
    )
    lows, highs, sizes = np.array([each[1:] for each in dimensions]).T
    senses = cache(partial(senses_for, dimensions, moves))

    def furnish(task: LiveTask) -> None:
        task.play, task.timeout_outcome = envs.callback.address, timeout_outcome
        task.low[:], task.high[:], task.sizes[:] = lows, highs, sizes

    def fit_senses(values: Mapping[str, Value], takes: str) -> Senses:
        return senses(values.get("bins", 0), takes)

    def put_observation(task: LiveTask, observation: Any) -> None:
        task.observation[:] = as_numbers(space, observation).reshape(len(dimensions))

    step_limit = min(source.step_limit or USUAL_STEP_LIMIT, live_rules.MAX_STEPS)
    usual = senses(0 if sizes.all() else presets.bins_for(dimensions), "number")
    length = step_limit if trial.usual_reward > 0 else len(trial.moves) / trial.games
    return {
        "challenge": "A Gymnasium task, played by its own code.",
        "world": kind,
        "reset": live_rules.reset,
        "step": live_rules.step,
        "presets": (presets.live_preset(usual, dimensions, step_limit, length),),
        "furnish": furnish,
        "view": lambda task: from_numbers(space, np.frombuffer(task.observation)),
        "fit_senses": fit_senses,
        "put_observation": put_observation,
        "camera": partial(envs.camera, PICTURE),
    }


def _named(
    env: Any, dimensions: Sequence[Dimension], trial: Trial, moves: tuple[str, ...]
) -> list[Dimension]:
    """With limits for all, and names that can head a table's columns beside the actions'."""
    count = len(dimensions)
    choices = (names.known(names.FACTS, env), [each.name for each in dimensions])
    usable = (names.fit_for_columns([*each, *moves], count + len(moves)) for each in choices)
    called = next(filter(None, usable), [f"state_{n}" for n in range(count)])
    return [
        (each if each.size else bounded(each, seen))._replace(name=name)
        for each, seen, name in zip(dimensions, trial.after.T, called, strict=False)
    ]
