"""The Python interface, for notebooks and scripts. Settings are keyword arguments throughout."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from qarcade.agents.table import Table
from qarcade.core.errors import UserError
from qarcade.core.record import Floats
from qarcade.core.settings import Value
from qarcade.games import find_game
from qarcade.games.game import Budget
from qarcade.storage import saves
from qarcade.storage.maps import read_optional_map
from qarcade.storage.qtable import listed_states
from qarcade.training import evaluation, solver
from qarcade.training.comparison import Comparison, variants
from qarcade.training.evaluation import Evaluation
from qarcade.training.run import Run
from qarcade.training.setup import Setup

__all__ = ["Learner", "QTable", "UserError", "compare", "load", "solve", "train"]

File = str | os.PathLike[str]


@dataclass(frozen=True)
class QTable:
    """The same rows, in the same order, as the saved file."""

    facts: tuple[str, ...]
    actions: tuple[str, ...]
    states: NDArray[np.int64]  # [row, fact]; a word is given as its place among the fact's words
    values: Floats  # [row, action]
    visits: NDArray[np.int64]


class Learner:
    """An agent and its training so far."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def __repr__(self) -> str:
        setup = self._run.setup
        return (
            f"<{setup.agent.name} on {setup.game.name} {setup.preset.name}, {self.steps:,} steps>"
        )

    @property
    def steps(self) -> int:
        return self._run.steps

    @property
    def episodes(self) -> int:
        return self._run.episodes

    @property
    def settings(self) -> dict[str, Value]:
        return dict(self._run.setup.values)

    @property
    def table(self) -> QTable:
        table, senses = self._run.q, self._run.setup.senses
        if not isinstance(table, Table):
            raise UserError("a network has no table")
        space, states = senses.space, listed_states(table, senses)
        facts, rows = (
            space.unpack(states) + np.array([fact.low for fact in space.facts], np.int64),
            table.rows_of(states),
        )
        names = tuple(fact.name for fact in space.facts)
        return QTable(names, space.actions, facts, table.values[rows], table.visits[rows])

    @property
    def history(self) -> dict[str, NDArray[Any]]:
        """The learning curve. Each entry averages `games` games, ending at `episode` and `step`."""
        curve = self._run.curve
        games = curve["episodes"].copy()
        return {
            "episode": curve["last_episode"].copy(),
            "step": curve["last_step"].copy(),
            "games": games,
            "score": curve["score"] / games,
            "return": curve["earned"] / games,
            "win_rate": curve["outcomes"][:, 0] / games,
            "epsilon": curve["epsilon"] / games,
        }

    def train(
        self,
        *,
        steps: int | None = None,
        episodes: int | None = None,
        seconds: float | None = None,
        map: File | None = None,
        **settings: Value,
    ) -> Self:
        """Train on, for the preset's own budget unless one is given."""
        run, budget = self._run, Budget.given(steps, episodes, seconds)
        run.change(run.setup.changed(settings, read_optional_map(map, run.setup.game)))
        for _ in run.spend(budget or run.setup.budget):
            pass
        return self

    def evaluate(
        self,
        episodes: int | None = None,
        *,
        seed: int = 0,
        map: File | None = None,
        **settings: Value,
    ) -> Evaluation:
        """Play greedily and frozen. The map and the settings hold for this test only."""
        setup = self._run.setup
        world = setup.changed(settings, read_optional_map(map, setup.game))
        return evaluation.evaluate(world, self._run.q, episodes, seed)

    def save(self, path: File) -> Path:
        """Save to a file, or into a folder, and return the file."""
        file = saves.destination(path, self._run.setup)
        saves.save(self._run, file)
        return file


def train(
    game: str,
    *,
    preset: str | None = None,
    agent: str | None = None,
    steps: int | None = None,
    episodes: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    map: File | None = None,
    **settings: Value,
) -> Learner:
    """Train a new agent. `steps=0` gives an untrained one."""
    setup = Setup.choose(
        game, preset, agent, settings, read_optional_map(map, find_game(game)), seed
    )
    return Learner(Run(setup)).train(steps=steps, episodes=episodes, seconds=seconds)


def load(path: File, *, game: str | None = None, preset: str | None = None) -> Learner:
    run, notes = saves.load(Path(path), game, preset)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return Learner(run)


def solve(
    game: str,
    *,
    preset: str | None = None,
    seed: int = 0,
    map: File | None = None,
    **settings: Value,
) -> solver.Solution:
    """The exact optimum, where there is one."""
    return solver.solve(
        Setup.choose(game, preset, None, settings, read_optional_map(map, find_game(game)), seed)
    )


def compare(
    game: str,
    vary: str,
    values: Sequence[Value],
    *,
    seeds: int = 10,
    preset: str | None = None,
    agent: str | None = None,
    steps: int | None = None,
    episodes: int | None = None,
    seed: int = 0,
    map: File | None = None,
    **settings: Value,
) -> Comparison:
    """Train each value over many seeds. The result has `rows()`, `curves()` and `grid`."""
    setups = variants(
        game, vary, values, preset, agent, settings, read_optional_map(map, find_game(game)), seed
    )
    comparison = Comparison(vary, setups, seeds, Budget.given(steps, episodes))
    comparison.wait()
    return comparison
