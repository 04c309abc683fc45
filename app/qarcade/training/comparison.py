"""Train each variant over many seeds, on all cores.

Each trial depends on its own setup alone, so the result does not depend on the number of cores.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from qarcade.core.chance import MAX_SEED, Stream
from qarcade.core.errors import UserError
from qarcade.core.record import Floats
from qarcade.core.settings import Setting
from qarcade.games.game import Budget
from qarcade.training.measures import (
    MEASURES,
    Band,
    band,
    check_measure,
    mean_of,
    means_between,
)
from qarcade.training.pairs import gains_from_pairs, train_pair
from qarcade.training.player import FrozenPlayer
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.variants import Cell, Variants
from qarcade.training.warmup import load_loops

SEEDS = Setting(10, "Runs for each value.", 2, 1000, name="seeds")
MAX_TRIALS = 12_000
LARGE_STEPS = 30_000_000  # from here on, it pays to compile a loop for pairs of runs
TEST_EPISODES = 100
POINTS = 80


class Trial(NamedTuple):
    """One seed of one variant. Each mapping has an entry for every measure."""

    curves: Mapping[str, Floats]  # while training, at the points of the comparison's `grid`
    training: Mapping[str, float]  # the mean of all training games
    frozen: Mapping[str, float]  # the mean of the test games
    diverged: bool


@dataclass(frozen=True)
class Row:
    """Means across seeds, of frozen play unless they say training. The interval is the score's."""

    value: Cell
    seeds: int
    mean_training_return: float
    mean_score: float
    ci_low: float
    ci_high: float
    win_rate: float
    mean_steps: float
    mean_return: float
    mean_training_steps: float
    diverged: int  # the seeds whose values blew up


class Comparison:
    """Starts at once, in threads: the compiled loop releases the GIL, so they use every core."""

    def __init__(
        self,
        variants: Variants,
        seeds: int = 10,
        budget: Budget | None = None,
        jobs: int | None = None,
    ) -> None:
        self.variants, self.seeds = variants, int(SEEDS.parse(seeds))
        self.total = self.seeds * len(variants.setups)
        if self.total > MAX_TRIALS:
            raise UserError(f"that is {self.total:,} runs, and the limit is {MAX_TRIALS:,}")
        self.budget = budget or variants.first.budget
        self.unit = "steps" if self.budget.steps else "episodes"
        self.length = self.budget.steps or self.budget.episodes or 0
        if self.length == 0:
            raise UserError("a comparison needs a number of steps or episodes, of at least one")
        self.logarithmic = self.length > 2000
        spread = np.geomspace if self.logarithmic else np.linspace
        self.grid = np.unique(spread(max(1, self.length // 1000), self.length, POINTS).round())

        # Pinned, so that every seed trains on the same map.
        self.setups = {cell: setup.pinned() for cell, setup in variants.setups.items()}
        for setup in self.setups.values():
            load_loops(setup)  # compiling cannot be shared among cores, so it comes first
        self.failure: Exception | None = None
        self._shares: dict[tuple[Cell, int], float] = {}  # of the trials under way
        self._trials: dict[tuple[Cell, int], Trial] = {}
        self._cancelled, self._started = threading.Event(), time.perf_counter()
        if any(_may_keep_variables(setup) for setup in self.setups.values()):
            jobs = 1
        jobs = jobs or os.cpu_count() or 1
        self._waiting = deque(self._groups(jobs))
        # Daemons, so that a user's function that never returns cannot hold up quitting.
        self._threads = [
            threading.Thread(target=self._work, name="compare", daemon=True) for _ in range(jobs)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def finished(self) -> int:
        return len(self._trials)

    @property
    def progress(self) -> float:
        return min((self.finished + sum(self._shares.copy().values())) / self.total, 1)

    @property
    def is_done(self) -> bool:
        return not any(thread.is_alive() for thread in self._threads)

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set() and self.finished < self.total

    def cancel(self) -> None:
        self._cancelled.set()

    def wait(self, on_progress: Callable[[float], object] | None = None) -> float:
        """Return the seconds from the start until all was done."""
        try:
            for thread in self._threads:
                while thread.is_alive():
                    thread.join(0.1)
                    if on_progress:
                        on_progress(self.progress)
        finally:
            self.cancel()  # after Ctrl-C, the others must not go on
        if self.failure:
            raise self.failure
        return time.perf_counter() - self._started

    def trials(self) -> dict[Cell, list[Trial]]:
        """Those that have finished, in the order of their seeds."""
        done = self._trials.copy()
        found = {
            cell: [done[cell, n] for n in range(self.seeds) if (cell, n) in done]
            for cell in self.setups
        }
        return {cell: trials for cell, trials in found.items() if trials}

    def curves(self, measure: str = "score") -> dict[Cell, Band]:
        """While training, at the points of `grid`."""
        return self._bands(lambda trial: trial.curves, measure)

    def training(self, measure: str = "score") -> dict[Cell, Band]:
        """Over all the training games."""
        return self._bands(lambda trial: trial.training, measure)

    def frozen(self, measure: str = "score") -> dict[Cell, Band]:
        """Of the trained agents, playing greedily on games that they never met."""
        return self._bands(lambda trial: trial.frozen, measure)

    def rows(self) -> list[Row]:
        return [_row(cell, trials) for cell, trials in self.trials().items()]

    def _bands(self, pick: Callable[[Trial], Mapping[str, Any]], measure: str) -> dict[Cell, Band]:
        name, bands = check_measure(measure), {}
        for cell, trials in self.trials().items():
            found = band(np.array([pick(trial)[name] for trial in trials]))
            bands[cell] = Band(*np.clip(found, 0, 1)) if name == "wins" else found  # it is a share
        return bands

    def _work(self) -> None:
        while not self._cancelled.is_set():
            try:
                cell, numbers = self._waiting.popleft()
            except IndexError:
                return
            try:
                for number, run in zip(numbers, self._train(cell, numbers), strict=True):
                    if trial := self._test(run):
                        self._trials[cell, number] = trial
            except Exception as error:
                self.failure = self.failure or error
                self.cancel()
            self._shares.pop((cell, numbers[0]), None)

    def _groups(self, cores: int) -> Iterator[tuple[Cell, range]]:
        """The seeds that are trained together: one, or in a large comparison two."""
        is_large = self.unit == "steps" and self.length * self.total >= LARGE_STEPS
        is_paired = is_large and self.total >= 4 * cores
        size = 2 if is_paired and all(map(gains_from_pairs, self.setups.values())) else 1
        for first in range(0, self.seeds, size):
            for cell in self.setups:
                yield cell, range(first, min(first + size, self.seeds))

    def _train(self, cell: Cell, numbers: range) -> list[Run]:
        setup = self.setups[cell]
        seeds = [(setup.seed + number) % (MAX_SEED + 1) for number in numbers]
        runs = [Run(replace(setup.afresh(), seed=seed)) for seed in seeds]
        alone = len(runs) == 1
        for share in runs[0].spend(self.budget) if alone else train_pair(runs, self.length):
            self._shares[cell, numbers[0]] = share * len(runs)
            if self._cancelled.is_set():
                break
        return runs

    def _test(self, run: Run) -> Trial | None:
        """None if the comparison was cancelled."""
        tester = FrozenPlayer(run.setup, run.q, Stream.EVALUATION, run.setup.seed)
        for _ in tester.spend(Budget(episodes=TEST_EPISODES)):
            if self._cancelled.is_set():
                return None
        return Trial(
            curves={
                name: means_between(run.curve, name, self.unit, self.grid) for name in MEASURES
            },
            training={name: mean_of(run.curve, name) for name in MEASURES},
            frozen={name: mean_of(tester.curve, name) for name in MEASURES},
            diverged=not run.q.is_sound(),
        )


def _may_keep_variables(setup: Setup) -> bool:
    """Such code stays in Python, where threads gain nothing and could mix up what it keeps."""
    return setup.binding is not None and not setup.binding.is_pure


def _row(cell: Cell, trials: list[Trial]) -> Row:
    training = {name: float(np.mean([t.training[name] for t in trials])) for name in MEASURES}
    frozen = {name: float(np.mean([t.frozen[name] for t in trials])) for name in MEASURES}
    score = band([trial.frozen["score"] for trial in trials])
    return Row(
        value=cell,
        seeds=len(trials),
        mean_training_return=training["return"],
        mean_score=frozen["score"],
        ci_low=float(score.low),
        ci_high=float(score.high),
        win_rate=frozen["wins"],
        mean_steps=frozen["steps"],
        mean_return=frozen["return"],
        mean_training_steps=training["steps"],
        diverged=sum(trial.diverged for trial in trials),
    )
