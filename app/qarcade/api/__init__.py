"""The Python interface, for notebooks and scripts. Settings are keyword arguments throughout."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from qarcade.api.learner import PROGRESS_DELAY, File, Learner, Map
from qarcade.api.tables import QTable
from qarcade.core.errors import UserError
from qarcade.core.progress import progress_bar
from qarcade.core.settings import Value
from qarcade.games.game import Budget
from qarcade.games.gym_task.importing import game_from_env
from qarcade.own.code import ARGUMENTS, code_from, read_code
from qarcade.storage import marking
from qarcade.storage.choices import Choices
from qarcade.storage.comparison_report import ComparisonReport
from qarcade.storage.reading import expanded
from qarcade.training import solver, variants
from qarcade.training.run import Run

__all__ = ["Learner", "QTable", "UserError", "compare", "load", "mark", "solve", "train"]

Options = Mapping[str, Any] | None  # for `gymnasium.make`


def train(
    game: Any,
    *,
    preset: str | None = None,
    agent: str | None = None,
    steps: int | None = None,
    episodes: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    map: Map = None,
    env: Options = None,
    keep_returns: bool = False,
    **settings: Any,
) -> Learner:
    """Train a new agent on a game's name, or on a Gymnasium environment.

    `steps=0` gives an untrained one. `code=`, or `state=`, `reward=`, `choose=` and `update=`,
    give functions of your own.
    """
    choices = _choices(game, preset, agent, map, seed, env, settings)
    learner = Learner(Run(choices.setup()), keep_returns)
    return learner.train(steps=steps, episodes=episodes, seconds=seconds)


def load(
    path: File,
    *,
    game: Any = None,
    preset: str | None = None,
    map: Map = None,
    env: Options = None,
    actions: Sequence[str] = (),
    **settings: Any,
) -> Learner:
    """Open a saved agent, or any Q-table of `game`. `actions` names its columns, if it does not."""
    choices = replace(_choices(game, preset, None, map, None, env, settings), actions=actions)
    run, notes = choices.load(Path(path))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return Learner(run)


def solve(
    game: Any,
    *,
    preset: str | None = None,
    seed: int = 0,
    map: Map = None,
    env: Options = None,
    sweeps: int | None = None,
    **settings: Any,
) -> solver.Solution:
    """The exact optimum, where there is one, or the values after so many sweeps from 0."""
    setup = _choices(game, preset, None, map, seed, env, settings).setup()
    with progress_bar(f"Solving {setup.title}", PROGRESS_DELAY) as on_progress:
        return solver.solve(setup, sweeps=sweeps, on_progress=on_progress)


def compare(
    game: Any,
    vary: str | Mapping[str, Sequence[Value]],
    values: Sequence[Value] = (),
    *,
    seeds: int = 10,
    preset: str | None = None,
    agent: str | None = None,
    steps: int | None = None,
    episodes: int | None = None,
    seed: int = 0,
    map: Map = None,
    env: Options = None,
    **settings: Any,
) -> ComparisonReport:
    """Train each value over many seeds. `{"alpha": [...], "gamma": [...]}` makes a grid.

    The result has `rows()`, `curves()`, `grid`, `figure()` and `export(folder)`.
    """
    choices = _choices(game, preset, agent, map, seed, env, settings)
    varied = {vary: values} if isinstance(vary, str) else vary
    chosen = variants.vary(
        choices.found_game(), varied, preset, agent, choices.settings, **choices.world()
    )
    comparison = ComparisonReport(chosen, seeds, Budget.given(steps, episodes))
    with progress_bar("Comparing", PROGRESS_DELAY) as on_progress:
        comparison.wait(on_progress)
    return comparison


def mark(
    game: Any,
    *files: File,
    preset: str | None = None,
    episodes: int | None = None,
    seed: int = 0,
    map: Map = None,
    env: Options = None,
    actions: Sequence[str] = (),
    **settings: Any,
) -> list[marking.Mark]:
    """Score files, and those in folders, on the same games of one task. The best comes first."""
    choices = _choices(game, preset, None, map, seed, env, settings)
    hand_ins = marking.hand_ins([expanded(file) for file in files])
    task = marking.task_for(choices, hand_ins.values())
    with progress_bar("Marking", PROGRESS_DELAY) as on_progress:
        return marking.mark(task, hand_ins, episodes, actions, on_progress)


def _choices(
    game: Any,
    preset: str | None,
    agent: str | None,
    map_file: Map,
    seed: int | None,
    env: Options,
    keywords: Mapping[str, Any],
) -> Choices:
    if not isinstance(game, str | None):
        if env:
            raise UserError("env= goes with a task's name: this environment is made already")
        game = game_from_env(game)
    settings = dict(keywords)
    file, functions = (
        settings.pop("code", None),
        {role: settings.pop(role, None) for role in ARGUMENTS},
    )
    code = code_from(read_code(expanded(file)) if file else None, **functions)
    return Choices(game, preset, agent, settings, map_file, seed, env or {}, code=code)
