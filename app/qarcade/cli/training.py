"""The `train` command."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from qarcade.cli.output import note, progress_bar, report
from qarcade.cli.request import Request, say_if_slow
from qarcade.core.compiling import SMALL_JOB
from qarcade.core.errors import CodeError, UserError, describe
from qarcade.games.game import Budget
from qarcade.storage import atomic, autosave, saves
from qarcade.storage.results import ResultsFile
from qarcade.training.history import recent_score
from qarcade.training.run import Run

CHECKPOINT_SECONDS = 60
# Ctrl-C, `kill`, and closing the terminal on Unix and on Windows.
STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


def train(
    steps: str | None,
    episodes: str | None,
    seconds: str | None,
    results: Path | None,
    save: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    budget, request = Budget.given(steps, episodes, seconds), Request(**given)
    run = request.run()
    setup, spare = run.setup, autosave.new_path(request.folder, run.setup)
    file = saves.destination(save or spare, setup)  # find a bad path before the work, not after
    log = ResultsFile(results, setup.game) if results else None
    run.advance(0)
    steps_before, episodes_before = run.steps, run.episodes

    budget = budget or setup.budget
    if budget.steps is None or budget.steps > SMALL_JOB:
        run.prepare()  # before signals are caught, so that Ctrl-C need not wait for a compile

    say_if_slow(setup)

    with _catching_stop() as stopped:
        try:
            took = _spend(run, budget, log, spare, stopped)
            if save:
                saves.save(run, file)
                if spare.exists():  # the checkpoint
                    atomic.remove(spare)
            else:
                autosave.write(run, spare)
        except Exception as error:
            _rescue(run, spare, error)
            raise

    steps_done, episodes_done = run.steps - steps_before, run.episodes - episodes_before
    facts = {
        "steps": steps_done,
        "episodes": episodes_done,
        "seconds": took,
        "file": str(file),
        "results": log and str(log.path),
        "interrupted": stopped.is_set(),
    }
    lately = (
        f"Mean {setup.game.score_name} lately {recent_score(run.curve):,.1f}, "
        f"best {run.tally.best_score:,.6g}."
    )
    lines = [
        f"{'Stopped' if stopped.is_set() else 'Trained'} {setup.title}: {steps_done:,} steps and "
        f"{episodes_done:,} games in {took:.2f} s ({steps_done / max(took, 1e-9):,.0f} steps/s).",
        request.how_the_map_was_read(setup),
        lately if run.episodes else "",
        f"{'Saved' if save else 'Autosaved'} to {file}",
        f"Results are in {log.path}" if log else "",
    ]
    report(as_json, facts, lines)


def _spend(
    run: Run, budget: Budget, log: ResultsFile | None, checkpoint: Path, stopped: threading.Event
) -> float:
    """Return the seconds spent on training alone."""
    took, logged, checkpoint_due = 0.0, run.episodes, time.monotonic() + CHECKPOINT_SECONDS
    with progress_bar(f"Training {run.setup.title}") as show:
        resumed = time.perf_counter()
        for share in run.spend(budget):
            took += time.perf_counter() - resumed
            if log:
                log.append(*run.recent_games(logged))
                logged = run.episodes
            if stopped.is_set():
                break
            if time.monotonic() >= checkpoint_due:
                _keep_checkpoint(run, checkpoint)
                checkpoint_due = time.monotonic() + CHECKPOINT_SECONDS
            show(share)
            resumed = time.perf_counter()
    return took


def _keep_checkpoint(run: Run, path: Path) -> None:
    is_first = not path.exists()
    try:
        autosave.write(run, path)
    except UserError as error:
        if not run.q.is_sound():
            raise
        note(f"no checkpoint could be kept: {error}")
    else:
        if is_first:
            note(f"a checkpoint is kept every minute in {path}")


def _rescue(run: Run, spare: Path, error: Exception) -> None:
    """Keep what was learned before a failure, and raise with the place if that works."""
    if run.steps and run.q.is_sound():
        with suppress(UserError):
            autosave.write(run, spare)
    if spare.exists() and isinstance(error, CodeError):
        lines = [*str(error).splitlines()[:11], f"The agent is kept in {spare}"]
        raise CodeError("\n".join(lines)) from error
    if spare.exists():
        raise UserError(f"{describe(error)}; the agent is kept in {spare}") from error


@contextmanager
def _catching_stop() -> Iterator[threading.Event]:
    """A signal only sets a flag, so that training stops between slices and the save is whole."""
    stopped = threading.Event()
    kinds = [getattr(signal, name) for name in STOP_SIGNALS if hasattr(signal, name)]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        kinds.remove(signal.SIGHUP)  # `nohup` asks it to go on without a terminal
    usual = [signal.signal(kind, lambda *_: stopped.set()) for kind in kinds]
    try:
        yield stopped
    finally:
        for kind, handler in zip(kinds, usual, strict=True):
            signal.signal(kind, handler)
