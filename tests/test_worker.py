import time

import numpy as np
import pytest

from qarcade.training.checks import MAX_CHECKS, thinned
from qarcade.training.run import Check, Run
from qarcade.training.warmup import load_loops
from qarcade.training.worker import LIGHTNING, Worker
from tests.helpers import learned, trained


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize("game", ["snake", "trail", "treasure"])
def test_speeds_and_frozen_checks_never_change_the_table(game):
    worker = Worker(trained(game, steps=0), 1)
    load_loops(worker.copy.setup)
    for speed, steps in ((50, 3), (20_000, 3000), (LIGHTNING, 500_000)):
        worker.pace(True, speed)
        wait_for(lambda steps=steps: worker.snapshot.steps > steps)
    wait_for(lambda: worker.snapshot.checks)
    run = worker.close()
    assert learned(run) == learned(worker.copy) == learned(trained(game, steps=run.steps))


def test_divergence_goes_back_to_the_last_good_table():
    worker = Worker(trained("snake", steps=5000), LIGHTNING)
    good = learned(worker.copy)
    worker.submit(lambda run: run.q.values.fill(np.nan)).result()
    assert "diverged" in worker.failure
    assert worker.submit(learned).result() == good
    worker.close()


def test_a_crash_in_training_is_put_in_words_and_the_worker_lives(monkeypatch):
    worker = Worker(trained("snake", steps=5000), LIGHTNING)
    with monkeypatch.context() as patch:
        patch.setattr(Run, "advance_briefly", lambda *_: 1 / 0)
        worker.pace(True, LIGHTNING)
        wait_for(lambda: worker.failure)
    assert (worker.running, worker.snapshot.steps) == (False, 5000)
    assert "division by zero" in worker.failure
    worker.pace(True, LIGHTNING)
    wait_for(lambda: worker.snapshot.steps > 5000)
    worker.close()


def test_thinning_keeps_the_early_checks():
    checks = []
    for step in [1, 10, 100, *range(10**6, 10**9, 10**6)]:
        checks = thinned([*checks, Check(step, 0, 0, 0, 0)])
    assert len(checks) == MAX_CHECKS
    assert [check.step for check in checks[:3]] == [1, 10, 100]


def test_a_failure_inside_the_recovery_still_answers_every_job(monkeypatch):
    worker = Worker(trained("snake", steps=500), LIGHTNING)
    good = learned(worker.copy)

    def out_of_memory(run):
        raise MemoryError

    monkeypatch.setattr(Run, "duplicate", out_of_memory)
    assert worker.submit(learned).result(timeout=60) == good
    assert "MemoryError" in worker.failure
    assert learned(worker.close()) == good
