"""One game's training as the window sees it: its worker, its autosave, and a way back."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from qarcade.core.errors import describe
from qarcade.storage import autosave
from qarcade.training import solver
from qarcade.training.run import Mark, Run
from qarcade.training.setup import Setup
from qarcade.training.solver import Solution
from qarcade.training.warmup import warm_up
from qarcade.training.worker import Worker
from qarcade.ui.background import in_background, lower_priority
from qarcade.ui.kit.words import spaced

T = TypeVar("T")
AUTOSAVE_SECONDS, GLANCE_SECONDS = 60, 1
SOLVING = "Working out the exact optimum…"
FRESH_EPSILON = 0.2  # for exploring again, where the settings have none
MOST_IDLE_STEPS, MOST_IDLE_SECONDS = 100_000, 1.0


class Session:
    """With no folder, as in a lesson, nothing is autosaved."""

    def __init__(self, run: Run, folder: Path | None, warn: Callable[[str], object]) -> None:
        self.folder, self._warn = folder, warn
        self.previous: Run | None = None  # the run that the latest reset or load replaced
        self._saver = ThreadPoolExecutor(1, "autosave", lower_priority)
        self._saving: list[Future[None]] = []
        self._solving: tuple[object, Future[Solution]] | None = None
        self._autosave_due = 0.0
        self._path: Path | None = None
        self._edits, self._saved = 0, (0, 0)
        self._wanted: object = None  # the rules whose optimum is wanted
        self._begin(Worker(run, run.setup.preset.opening_speed))

    @property
    def setup(self) -> Setup:
        return self.worker.snapshot.setup

    def replace(self, run: Run) -> None:
        """Switch to another run. The old one is autosaved, and `undo` brings it back."""
        worker = Worker(run, run.setup.preset.opening_speed)  # first, in case it fails
        old = self._end()
        self.autosave_now()
        if old.steps or len(old.q.experience()[0]) > 0:
            self.previous = old
        self._begin(worker)

    def undo(self) -> None:
        if self.previous:
            run, self.previous = self.previous, None
            self.replace(run)

    def change(self, setup: Setup) -> None:
        self.edit(partial(change_rules, setup)).result()

    def explore_again(self) -> None:
        """Put ε back to where it began."""
        if not self.setup.values["epsilon"]:
            self.change(self.setup.changed({"epsilon": FRESH_EPSILON}))
        else:
            self.edit(restore_epsilon).result()

    def step(self) -> None:
        """Make one move or, after an ending, set up the next game."""
        self.worker.submit(lambda run: run.advance(0 if run.world.over else 1)).result()

    def step_to_change(self) -> bool:
        """Make moves until one changes a value. Return False if none did for a long time."""
        return self.worker.submit(advance_to_change).result()

    def edit(self, job: Callable[[Run], T]) -> Future[T]:
        """Do something to the run that its step count would not show."""
        self._edits += 1
        return self.worker.submit(job)

    def tick(self) -> None:
        if time.monotonic() > self._autosave_due:
            self.autosave_now()
        for future in [each for each in self._saving if each.done()]:
            self._saving.remove(future)
            if error := future.exception():
                self._saved = (-1, -1)
                self._warn(f"Autosave failed: {describe(error)}")

    def autosave_now(self) -> list[Future[None]]:
        """Start an autosave if there is anything new. Return those under way."""
        run, self._autosave_due = self.worker.copy, time.monotonic() + AUTOSAVE_SECONDS
        if self._path and self._saved != (run.steps, self._edits):
            self._saved = (run.steps, self._edits)
            self._saving.append(self._saver.submit(autosave.write, run, self._path))
        return list(self._saving)

    def close(self) -> None:
        self._wanted = None
        self._end()
        self._saver.shutdown()

    def optimum(self) -> Solution | str:
        """The exact solution, or words on why there is none yet."""
        setup = self.setup
        rules = {
            key: value for key, value in setup.values.items() if hasattr(setup.world_kind, key)
        }
        key = (setup.preset, setup.layout, setup.seed, rules, setup.values["gamma"])
        if self._solving is None or self._solving[0] != key:
            self._wanted = key
            self._solving = key, in_background(partial(self._solve, setup, key))
        future = self._solving[1]
        if not future.done():
            return SOLVING
        if error := future.exception():
            reason = spaced(describe(error))
            return f"{reason[0].upper()}{reason[1:]}."
        return future.result()

    def _solve(self, setup: Setup, key: object) -> Solution:
        return solver.solve(setup, lambda: self._wanted != key)

    def _end(self) -> Run:
        self._warming.cancel()
        return self.worker.close()

    def _begin(self, worker: Worker) -> None:
        self.worker, run = worker, worker.copy
        # Until then it runs as plain Python. A run that is only glanced at is never compiled.
        self._warming = threading.Timer(
            GLANCE_SECONDS, in_background, [partial(warm_up, run.setup)]
        )
        self._warming.start()
        self._path = self.folder and autosave.new_path(self.folder, run.setup)
        self._edits, self._saved = 0, (run.steps, 0)
        self._autosave_due = time.monotonic() + AUTOSAVE_SECONDS
        self.autopilot, self.watched_seconds = True, 0.0  # it speeds up until the user takes over


def change_rules(setup: Setup, run: Run) -> None:
    run.change(setup)
    if run.world.steps == 0:  # a new world is blank until its first game begins
        run.advance(0)


def restore_epsilon(run: Run) -> None:
    run.mind.epsilon_now = run.mind.epsilon
    run.marks = [*run.marks, Mark(run.steps, run.episodes, "exploring again")]


def advance_to_change(run: Run) -> bool:
    deadline = time.monotonic() + MOST_IDLE_SECONDS
    for _ in range(MOST_IDLE_STEPS):
        run.advance(1)
        if run.last.new_value != run.last.old_value:
            return True
        if time.monotonic() > deadline:
            break
    return False
