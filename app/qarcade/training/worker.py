"""The background thread that trains. It alone touches the run; others send jobs and read copies."""

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from qarcade.core.errors import UserError, describe
from qarcade.core.record import Rows, copy_of, copy_of_rows
from qarcade.core.space import State
from qarcade.games.game import World
from qarcade.training.changes import Changes, changes_between
from qarcade.training.checks import Checker
from qarcade.training.history import BEST
from qarcade.training.loop import LastStep
from qarcade.training.player import FOREVER
from qarcade.training.run import Check, Mark, Run
from qarcade.training.setup import Setup
from qarcade.training.verdict import since_last_change

T = TypeVar("T")

LIGHTNING = math.inf
WATCHABLE = 50  # up to this speed every step is published
TICK_SECONDS = 1 / 60
ENDING_SECONDS, ENDING_STEPS = 1.5, 8  # how long an ending stays on show, whichever is less
COPY_SHARE, CHECK_SHARE = 0.02, 0.02  # of the time, when training wants all of it
STEPPING_COPY_SHARE = 0.4  # at a speed that can be watched, for a copy after every step


@dataclass(frozen=True)
class Snapshot:
    """The small things, copied after every slice."""

    setup: Setup
    world: World
    state: State
    last: LastStep | None
    changed: Changes | None  # by that step, unless it was one of a fast run
    steps: int
    episodes: int
    best_score: float
    best_is_practice: bool
    epsilon: float
    curve: Rows
    curve_to_judge: Rows  # since the last change, and as old as the latest copy
    marks: list[Mark]
    checks: list[Check]
    is_at_full_speed: bool


class Job(NamedTuple):
    work: Callable[[Run], Any]
    future: Future[Any]
    wants_copy: bool


class Worker:
    def __init__(self, run: Run, speed: float) -> None:
        self.speed, self.running, self.failure = speed, False, ""
        self.rate = 0.0  # measured steps a second
        self._run, self._checker = run, Checker()
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._samples: deque[tuple[float, int]] = deque()
        self._paid_until = self._checked_at = self._copy_due = 0.0
        self._steps_at_start = run.steps
        self._changed: Changes | None = None
        self._copy_seconds = 0.0
        run.advance(0)
        self.copy = run.duplicate()  # the latest sound copy of the whole run
        self._curve_to_judge = since_last_change(run)
        self.snapshot = self._take_snapshot()
        self._thread = threading.Thread(target=self._serve, name="trainer", daemon=True)
        self._thread.start()

    def submit(self, job: Callable[[Run], T], wants_copy: bool = True) -> Future[T]:
        """Run a job between two slices. When it is done, the copies are up to date.

        A job that changes nothing can spare the cost of a new copy.
        """
        future: Future[T] = Future()
        self._jobs.put(Job(job, future, wants_copy))
        return future

    def pace(self, running: bool, speed: float) -> Future[None]:
        self.running, self.speed = running, speed
        return self.submit(self._restart_clocks, wants_copy=not running)

    def close(self) -> Run:
        self.pace(False, self.speed)  # pausing brings the copy up to date
        self._jobs.put(None)
        self._thread.join()
        return self._run

    def _serve(self) -> None:
        while True:
            try:
                job = self._jobs.get(timeout=self._idle_seconds())
            except queue.Empty:
                self._guarded(self._train)
                continue
            if job is None:
                return
            self._do(job)

    def _do(self, job: Job) -> None:
        is_stepping = self._run.steps == self.copy.steps  # any change is then this job's
        try:
            finish = partial(job.future.set_result, job.work(self._run))
        except Exception as error:
            finish = partial(job.future.set_exception, error)
        self._guarded(partial(self._publish, job.wants_copy, is_stepping))
        finish()

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self.running, self.rate = False, 0.0
            self._go_back()
            self.failure = describe(error)

    def _go_back(self) -> None:
        """Return to the last sound copy. This must not fail, or nobody would answer the window."""
        self._run, self._checker = self.copy, Checker()  # frees the broken run's memory first
        self._steps_at_start, self._changed = self._run.steps, None
        with suppress(Exception):  # then the copy itself is trained on, and the old snapshot stays
            self._run = self.copy.duplicate()
            self.snapshot = self._take_snapshot()

    def _idle_seconds(self) -> float | None:
        if not self.running:
            return None
        if self.speed > WATCHABLE and not self._run.is_at_full_speed:
            return TICK_SECONDS  # plain Python holds the GIL, which the window needs too
        if self.speed == LIGHTNING:
            return 0
        gap = 1 / self.speed if self.speed <= WATCHABLE else max(1 / self.speed, TICK_SECONDS)
        return max(0.0, self._paid_until + gap - time.monotonic())

    def _train(self) -> None:
        run, speed, now = self._run, self.speed, time.monotonic()
        if not self.running:
            return
        before = run.steps
        if speed > WATCHABLE:
            self._paid_until = max(self._paid_until, now - 0.25)  # a backlog is forgiven
            owed = FOREVER if speed == LIGHTNING else int((now - self._paid_until) * speed)
            run.advance_briefly(owed)
            self._paid_until += (run.steps - before) / speed
        else:
            run.advance(0 if run.world.over else 1)  # a new game is shown before its first move
            self._paid_until = max(self._paid_until + 1 / speed, now - 1 / speed)
            if run.world.over:
                self._paid_until += min(ENDING_SECONDS, ENDING_STEPS / speed)
        busy = self._idle_seconds() == 0
        if run.is_at_full_speed:
            self._checker.work(
                run, self.copy, (now - self._checked_at) * (CHECK_SHARE if busy else 0.2)
            )
        self._checked_at = now
        self._measure_rate()
        is_stepping = speed <= WATCHABLE and speed * self._copy_seconds < STEPPING_COPY_SHARE
        self._publish(is_stepping or now >= self._copy_due, is_stepping)

    def _restart_clocks(self, run: Run) -> None:
        self._paid_until = self._checked_at = time.monotonic()
        self._samples = deque([(self._paid_until, run.steps)])
        self.rate = 0.0

    def _measure_rate(self) -> None:
        now, samples = time.monotonic(), self._samples
        samples.append((now, self._run.steps))
        while len(samples) > 5 and now - samples[1][0] > 1:
            samples.popleft()
        self.rate = (samples[-1][1] - samples[0][1]) / max(now - samples[0][0], 1e-3)

    def _publish(self, with_copy: bool, is_stepping: bool) -> None:
        run, before = self._run, self.copy
        if run.steps != self.snapshot.steps:
            self._changed = None
        if with_copy:
            started = time.perf_counter()
            if not run.q.is_sound():
                raise UserError("the values diverged: try a smaller α or γ")
            if is_stepping and run.steps > before.steps:
                self._changed = changes_between(before.q, run.q)
            self.copy, self._curve_to_judge = run.duplicate(), since_last_change(run)
            self._copy_seconds = time.perf_counter() - started
            self._copy_due = time.monotonic() + max(0.05, self._copy_seconds / COPY_SHARE)
        self.snapshot = self._take_snapshot()

    def _take_snapshot(self) -> Snapshot:
        run = self._run
        return Snapshot(
            setup=run.setup,
            world=copy_of(run.world),
            state=run.state,
            last=copy_of(run.last) if run.steps > self._steps_at_start else None,
            changed=self._changed,
            steps=run.steps,
            episodes=run.episodes,
            best_score=float(run.tally.best_score),
            best_is_practice=bool(run.history.labels[BEST].practice),
            epsilon=float(run.mind.epsilon_now),
            curve=copy_of_rows(run.curve),
            curve_to_judge=self._curve_to_judge,
            marks=run.marks,
            checks=run.checks,
            is_at_full_speed=run.is_at_full_speed,
        )
