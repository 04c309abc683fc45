"""The background thread that trains. It alone touches the run; others send jobs and read copies."""

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

from qarcade.core.errors import UserError, describe
from qarcade.core.record import Floats, Rows, copy_of, copy_of_rows
from qarcade.games.game import World
from qarcade.training.checks import Checker
from qarcade.training.loop import LastStep
from qarcade.training.run import FOREVER, Check, Mark, Run
from qarcade.training.setup import Setup

T = TypeVar("T")

LIGHTNING = math.inf
WATCHABLE = 50  # up to this speed every step is published
TICK_SECONDS = 1 / 60
ENDING_SECONDS, ENDING_STEPS = 1.5, 8  # how long an ending stays on show, whichever is less
COPY_SHARE, CHECK_SHARE = 0.02, 0.02  # of the time, when training wants all of it


@dataclass(frozen=True)
class Snapshot:
    """The small things, copied after every slice."""

    setup: Setup
    world: World
    state: int
    values: Floats
    last: LastStep | None
    steps: int
    episodes: int
    best_score: float
    epsilon: float
    curve: Rows
    marks: list[Mark]
    checks: list[Check]


class Worker:
    def __init__(self, run: Run, speed: float) -> None:
        self.speed, self.running, self.failure = speed, False, ""
        self.rate = 0.0  # measured steps a second
        self._run, self._checker = run, Checker()
        self._jobs: queue.SimpleQueue[tuple[Callable[[Run], Any], Future[Any]] | None]
        self._jobs = queue.SimpleQueue()
        self._samples: deque[tuple[float, int]] = deque()
        self._paid_until = self._checked_at = self._copy_due = 0.0
        self._steps_at_start = run.steps
        run.advance(0)
        self.copy = run.duplicate()  # the latest sound copy of the whole run
        self.snapshot = self._take_snapshot()
        self._thread = threading.Thread(target=self._serve, name="trainer", daemon=True)
        self._thread.start()

    def submit(self, job: Callable[[Run], T]) -> Future[T]:
        """Run a job between two slices. When it is done, the copies are up to date."""
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return future

    def pace(self, running: bool, speed: float) -> Future[None]:
        self.running, self.speed = running, speed
        return self.submit(self._restart_clocks)

    def close(self) -> Run:
        self.pace(False, self.speed)  # like any job, it brings the copy up to date
        self._jobs.put(None)
        self._thread.join()
        return self._run

    def _serve(self) -> None:
        while True:
            try:
                entry = self._jobs.get(timeout=self._idle_seconds())
            except queue.Empty:
                self._guarded(self._train)
                continue
            if entry is None:
                return
            self._do(*entry)

    def _do(self, job: Callable[[Run], T], future: Future[T]) -> None:
        try:
            result = job(self._run)
        except Exception as error:
            self._guarded(lambda: self._publish(with_copy=True))
            future.set_exception(error)
        else:
            self._guarded(lambda: self._publish(with_copy=True))
            future.set_result(result)

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._run, self.running, self.rate = self.copy.duplicate(), False, 0.0
            self._steps_at_start = self._run.steps
            self.snapshot = self._take_snapshot()
            self.failure = describe(error)

    def _idle_seconds(self) -> float | None:
        if not self.running:
            return None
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
        self._checker.work(run, (now - self._checked_at) * (CHECK_SHARE if busy else 0.2))
        self._checked_at = now
        self._measure_rate()
        self._publish(with_copy=now >= self._copy_due)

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

    def _publish(self, with_copy: bool) -> None:
        if with_copy:
            started = time.monotonic()
            if not self._run.q.is_sound():
                raise UserError("the values diverged: try a smaller α or γ")
            self.copy = self._run.duplicate()
            self._copy_due = started + max(0.05, (time.monotonic() - started) / COPY_SHARE)
        self.snapshot = self._take_snapshot()

    def _take_snapshot(self) -> Snapshot:
        run = self._run
        return Snapshot(
            setup=run.setup,
            world=copy_of(run.world),
            state=int(run.tally.state),
            values=run.q.look_up(run.tally.state),
            last=copy_of(run.last) if run.steps > self._steps_at_start else None,
            steps=run.steps,
            episodes=run.episodes,
            best_score=float(run.tally.best_score),
            epsilon=float(run.mind.epsilon_now),
            curve=copy_of_rows(run.curve),
            marks=run.marks,
            checks=run.checks,
        )
