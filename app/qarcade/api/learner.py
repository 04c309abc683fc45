"""An agent, as a notebook or a script holds it."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from qarcade.api import tables
from qarcade.api.states import StateReader
from qarcade.api.tables import QTable
from qarcade.core.errors import UserError
from qarcade.core.progress import progress_bar
from qarcade.core.record import Floats
from qarcade.core.settings import Value
from qarcade.games.game import Budget
from qarcade.own.code import Code, read_code
from qarcade.storage import choices, description, saves
from qarcade.storage.hints import Hints
from qarcade.storage.maps import read_optional_map
from qarcade.storage.run_state import Arrays, Facts
from qarcade.training import evaluation
from qarcade.training.evaluation import Evaluation
from qarcade.training.history import RECENT
from qarcade.training.run import Run

if TYPE_CHECKING:  # these are slow to import, and pandas is optional
    import pandas

    from qarcade.api.showing import Animation
    from qarcade.storage.figure import Picture

File = str | os.PathLike[str]
Map = File | list[str] | None  # a list holds its rows
PROGRESS_DELAY = 1.0  # seconds: a quick call shows no bar


class Learner:
    """An agent and its training so far. It can be copied and pickled."""

    def __init__(self, run: Run, keep_returns: bool = False) -> None:
        self._run, self._keeps_all = run, keep_returns
        # The run itself holds the returns of its latest games. These are the ones before them.
        self._earlier_returns: list[Floats] = []
        self._returns_until = run.episodes
        self._slow_note = ""
        self._reader: StateReader | None = None

    def __repr__(self) -> str:
        setup = self._run.setup
        return (
            f"<{setup.agent.name} on {setup.game.name} {setup.preset.name}, {self.steps:,} steps>"
        )

    def __deepcopy__(self, memo: object) -> "Learner":
        return _resumed(self._run.duplicate(), self._keeps_all, self._known_returns())

    def __reduce__(self) -> tuple[Any, ...]:
        """A code file goes by its path, and functions by their names, as pickle has it."""
        run, code = self._run, self._run.setup.code
        source = (
            (code.path or replace(code)) if code and code.functions and not code.ticks else None
        )
        parts = *description.capture(run), run.q.duplicate(), source
        return _unpickled, (*parts, self._keeps_all, self._known_returns())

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
    def actions(self) -> tuple[str, ...]:
        return self._run.setup.senses.space.actions

    def values(self, state: Any) -> Floats:
        """Each action's value for a Gymnasium observation, or for facts in a tuple or a dict."""
        if self._reader is None or self._reader.setup is not self._run.setup:
            self._reader = StateReader(self._run.setup)
        return np.array(self._run.q.look_up(np.array([self._reader.read(state)]))[0])

    def act(self, state: Any) -> int:
        """The number of the best action, which `actions` names. The first wins a tie."""
        return int(self.values(state).argmax())

    @property
    def table(self) -> QTable:
        return tables.table_of(self._run)

    def to_dataframe(self) -> "pandas.DataFrame":
        """The table, with its facts as the index and its actions as the columns."""
        return tables.dataframe_of(self._run)

    def to_array(self) -> Floats:
        """The values of every state, visited or not, as a saved `.npy` has them."""
        return tables.array_of(self._run)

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

    @property
    def returns(self) -> Floats:
        """Every training game's return, since it was made or loaded."""
        parts = self._known_returns()
        if parts is None:
            raise UserError(
                f"only the latest {RECENT:,} returns were kept: train with keep_returns=True"
            )
        return np.concatenate(parts)

    def train(
        self,
        *,
        steps: int | None = None,
        episodes: int | None = None,
        seconds: float | None = None,
        map: Map = None,
        keep_returns: bool = False,
        **settings: Value,
    ) -> Self:
        """Train on, for the preset's own budget unless one is given."""
        run, budget = self._run, Budget.given(steps, episodes, seconds)
        choices.change(run, settings, map)
        if keep_returns and self._known_returns() is None:
            self._earlier_returns, self._returns_until = [], run.episodes
        self._keeps_all |= keep_returns
        with progress_bar(f"Training {run.setup.title}", PROGRESS_DELAY) as show:
            for share in run.spend(budget or run.setup.budget):
                if self._keeps_all:
                    games = run.recent_games(self._returns_until)[1]
                    self._earlier_returns.append(games["earned"].copy())
                    self._returns_until = run.episodes
                show(share)
        if (binding := run.setup.binding) and binding.slow_note != self._slow_note:
            self._slow_note = binding.slow_note
            print(f"note: {self._slow_note}", file=sys.stderr)
        return self

    def evaluate(
        self,
        episodes: int | None = None,
        *,
        seed: int = 0,
        map: Map = None,
        **settings: Value,
    ) -> Evaluation:
        """Play greedily and frozen. The map and the settings hold for this test only."""
        setup = self._run.setup
        world = setup.changed(settings, read_optional_map(map, setup.game))
        with progress_bar(f"Testing {setup.title}", PROGRESS_DELAY) as on_progress:
            return evaluation.evaluate(world, self._run.q, episodes, seed, on_progress)

    def save(self, path: File) -> Path:
        """Save to a file, or into a folder, and return the file."""
        file = saves.destination(path, self._run.setup)
        saves.save(self._run, file)
        return file

    def plot_curve(self, measure: str = "return") -> "Picture":
        """The learning curve of return, score, win_rate or epsilon, as a matplotlib figure."""
        from qarcade.api import figures

        return figures.curve(self._run.setup, self.history, measure)

    def plot_values(self) -> "Picture":
        """A board's values and best moves, or else the table, as a matplotlib figure."""
        from qarcade.api import figures

        return figures.value_map(self._run)

    def animate(self, seed: int = 0) -> "Animation":
        """One frozen game. A notebook plays it, and `save` writes it as a GIF."""
        from qarcade.api import showing

        with progress_bar("Drawing", PROGRESS_DELAY) as on_progress:
            return showing.animation(self._run, seed, on_progress)

    def watch(self) -> None:
        """Open the window on a copy of this agent, and return when it is closed."""
        from qarcade.api import showing

        showing.open_window(self._run.duplicate())

    def _known_returns(self) -> list[Floats] | None:
        """None if some have been forgotten."""
        first, games = self._run.recent_games(self._returns_until)
        if first > self._returns_until:
            return None
        return [*self._earlier_returns, games["earned"].copy()]


def _resumed(run: Run, keeps_all: bool, returns: list[Floats] | None) -> Learner:
    learner = Learner(run, keeps_all)
    learner._earlier_returns = returns or []
    return learner


def _unpickled(
    facts: Facts, arrays: Arrays, q: Any, source: Path | Code | None, *rest: Any
) -> Learner:
    code = read_code(source) if isinstance(source, Path) else source
    q = q.duplicate()  # which lays its arrays out in memory as compiled code needs them
    return _resumed(description.restore(facts, arrays, Hints(code), q), *rest)
