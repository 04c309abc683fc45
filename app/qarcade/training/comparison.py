"""Vary one thing over many seeds, on all cores.

Each trial depends on its own setup alone, so the result does not depend on the number of cores.
"""

import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent import futures
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from qarcade.core.chance import MAX_SEED, Stream
from qarcade.core.errors import UserError
from qarcade.core.record import Floats
from qarcade.core.settings import Setting, Value, show
from qarcade.games.game import Budget, Game
from qarcade.training.evaluation import Evaluation, summarise
from qarcade.training.run import FrozenPlayer, Run
from qarcade.training.setup import Setup
from qarcade.training.warmup import load_loops

SEEDS = Setting(10, "Runs for each value.", 2, 1000, name="seeds")
MAX_VALUES = 12
TEST_EPISODES = 100
POINTS = 80


class Band(NamedTuple):
    """A mean across seeds, and its 95% confidence interval."""

    mean: Floats
    low: Floats
    high: Floats


class Trial(NamedTuple):
    scores: Floats  # while training, on the comparison's grid
    training_return: float
    frozen: Evaluation


@dataclass(frozen=True)
class Row:
    value: Value
    seeds: int
    mean_training_return: float
    mean_score: float
    ci_low: float
    ci_high: float
    win_rate: float


def variants(
    game: Game | str,
    key: str,
    values: Sequence[object],
    preset: str | None = None,
    agent: str | None = None,
    settings: Mapping[str, object] | None = None,
    layout: str | None = None,
    seed: int = 0,
) -> dict[Value, Setup]:
    """A setup for each value of a setting, of `agent` or of `preset`."""
    if not 1 <= len(values) <= MAX_VALUES:
        raise UserError(f"compare 1 to {MAX_VALUES} values, not {len(values)}")
    settings, found = dict(settings or {}), dict[Value, Setup]()
    if key in ("agent", "preset"):
        names = [str(value).strip().lower() for value in values]
        pairs = [(preset, name) if key == "agent" else (name, agent) for name in names]
        bare = [Setup.choose(game, which, rule, None, layout, seed) for which, rule in pairs]
        known = {name for setup in bare for name in setup.declared}
        for name, setup in zip(names, bare, strict=True):  # a setting may suit only some of them
            own = {k: v for k, v in settings.items() if k in setup.declared or k not in known}
            found[name] = setup.changed(own, layout)
    else:
        for value in values:
            setup = Setup.choose(game, preset, agent, {**settings, key: value}, layout, seed)
            found[setup.values[key]] = setup
    if len(found) < len(values):
        raise UserError(f"a value of {key} is listed twice")
    return found


class Comparison:
    """Starts at once, in threads: the compiled loop releases the GIL, so they use every core."""

    def __init__(
        self,
        key: str,
        setups: Mapping[Value, Setup],
        seeds: int = 10,
        budget: Budget | None = None,
        jobs: int | None = None,
    ) -> None:
        self.key, self.seeds = key, int(SEEDS.parse(seeds))
        # Pinned, so that every seed trains on the same map.
        self.setups = {value: setup.pinned() for value, setup in setups.items()}
        self.first = next(iter(setups.values()))
        self.budget = budget or self.first.budget
        self.unit = "steps" if self.budget.steps else "episodes"
        self.length = self.budget.steps or self.budget.episodes or 0
        if self.length == 0:
            raise UserError("a comparison needs at least one step or episode")
        self.logarithmic = self.length > 2000
        spread = np.geomspace if self.logarithmic else np.linspace
        self.grid = np.unique(spread(max(1, self.length // 1000), self.length, POINTS).round())
        for setup in self.setups.values():
            load_loops(setup)  # compiling cannot be shared among cores, so it comes first
        self._cancelled, self._started = threading.Event(), time.perf_counter()
        self._shares = dict.fromkeys(((v, n) for n in range(self.seeds) for v in setups), 0.0)
        pool = ThreadPoolExecutor(jobs or os.cpu_count(), "compare")
        self.trials: dict[tuple[Value, int], Future[Trial | None]] = {
            trial: pool.submit(self._try, *trial) for trial in self._shares
        }
        pool.shutdown(wait=False)

    @property
    def progress(self) -> float:
        return sum(self._shares.values()) / len(self._shares)

    @property
    def finished(self) -> int:
        return sum(trial.done() for trial in self.trials.values())

    @property
    def is_done(self) -> bool:
        return self.finished == len(self.trials)

    @property
    def title(self) -> str:
        preset = "" if self.key == "preset" else f" {self.first.preset.name}"
        return f"{self.first.game.title}{preset}: {self.key}, {self.length:,} {self.unit} a run"

    def label(self, value: Value) -> str:
        return show(value) if self.key in ("agent", "preset") else f"{self.key} = {show(value)}"

    def cancel(self) -> None:
        self._cancelled.set()

    def wait(self, on_progress: Callable[[float], object] = float) -> float:
        """Return the seconds from the start until all was done."""
        try:
            while futures.wait(self.trials.values(), 0.1, futures.FIRST_EXCEPTION).not_done:
                on_progress(self.progress)
                self._done()  # raises what any trial raised
            self._done()
        finally:
            self.cancel()  # after Ctrl-C or a failure, the others must not go on
        return time.perf_counter() - self._started

    def curves(self) -> dict[Value, Band]:
        return {value: band([each.scores for each in done]) for value, done in self._done().items()}

    def rows(self) -> list[Row]:
        rows = []
        for value, done in self._done().items():
            mean, low, high = map(float, band([trial.frozen.mean_score for trial in done]))
            earned = float(np.mean([trial.training_return for trial in done]))
            wins = float(np.mean([trial.frozen.win_rate for trial in done]))
            rows.append(Row(value, len(done), earned, mean, low, high, wins))
        return rows

    def _done(self) -> dict[Value, list[Trial]]:
        done: dict[Value, list[Trial]] = {value: [] for value in self.setups}
        for (value, _), future in self.trials.items():
            if future.done() and (trial := future.result()):
                done[value].append(trial)
        return {value: trials for value, trials in done.items() if trials}

    def _try(self, value: Value, number: int) -> Trial | None:
        if self._cancelled.is_set():
            return None
        base = self.setups[value]
        run = Run(replace(base, seed=(base.seed + number) % (MAX_SEED + 1)))
        for share in run.spend(self.budget):
            self._shares[value, number] = share
            if self._cancelled.is_set():
                return None
        tester = FrozenPlayer(run.setup, run.q, Stream.EVALUATION, run.setup.seed)
        for _ in tester.spend(Budget(episodes=TEST_EPISODES)):
            if self._cancelled.is_set():
                return None
        earned = summarise(run).mean_return if run.episodes else np.nan
        return Trial(self._scores_on_grid(run), earned, summarise(tester))

    def _scores_on_grid(self, run: Run) -> Floats:
        """The mean score of the games that ended between each grid point and the one before."""
        curve = run.curve
        if not len(curve):
            return np.full(len(self.grid), np.nan)
        ends = np.r_[0, curve["last_step" if self.unit == "steps" else "last_episode"]]
        games, scores = (
            np.diff(np.interp(np.r_[0, self.grid], ends, np.r_[0, curve[name].cumsum()]))
            for name in ("episodes", "score")
        )
        played = games > 0
        return np.interp(self.grid, self.grid[played], scores[played] / games[played])


def band(samples: ArrayLike) -> Band:
    """Student's t interval, along the first axis."""
    values = np.asarray(samples, np.float64)
    mean, count = values.mean(axis=0), len(values)
    if count < 2:
        return Band(mean, mean, mean)
    margin = student_t(count - 1) * values.std(axis=0, ddof=1) / np.sqrt(count)
    return Band(mean, mean - margin, mean + margin)


@cache
def student_t(freedom: int) -> float:
    """The two-sided 95% point. With t = √ν tan θ, the density of θ is cos θ to the power ν − 1."""
    edges = np.linspace(0, np.pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return float(np.sqrt(freedom) * np.tan(np.interp(0.95 * mass[-1], mass, edges[1:])))
