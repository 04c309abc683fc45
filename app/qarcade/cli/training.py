"""The `train` command."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qarcade.cli.output import progress_bar, report
from qarcade.cli.request import Request
from qarcade.core.errors import UserError
from qarcade.games.game import Budget
from qarcade.storage import autosave, saves
from qarcade.storage.results import ResultsFile
from qarcade.training.history import recent_score
from qarcade.training.run import Run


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

    with _catching_stop() as stopped:
        try:
            took = _spend(run, budget or setup.budget, log, stopped)
            saves.save(run, file) if save else autosave.write(run, file)
        except UserError as error:
            if not run.q.is_sound():
                raise
            try:
                autosave.write(run, spare)
            except UserError:
                raise error from None
            raise UserError(f"{error}; the agent is kept in {spare}") from error

    steps_done, episodes_done = run.steps - steps_before, run.episodes - episodes_before
    facts = {
        "steps": steps_done,
        "episodes": episodes_done,
        "seconds": took,
        "file": str(file),
        "results": log and str(log.path),
        "interrupted": stopped.is_set(),
    }
    lines = [
        f"{'Stopped' if stopped.is_set() else 'Trained'} {setup.title}: {steps_done:,} steps and "
        f"{episodes_done:,} games in {took:.2f} s ({steps_done / max(took, 1e-9):,.0f} steps/s).",
        f"Mean {setup.game.score_name} lately {recent_score(run.curve):,.1f}, "
        f"best {run.tally.best_score:,.6g}." * (run.episodes > 0),
        f"{'Saved' if save else 'Autosaved'} to {file}",
        f"Results are in {log.path}" if log else "",
    ]
    report(as_json, facts, lines)


def _spend(run: Run, budget: Budget, log: ResultsFile | None, stopped: threading.Event) -> float:
    """Return the seconds spent on training alone."""
    took, logged = 0.0, run.episodes
    with progress_bar(f"Training {run.setup.title}") as show:
        resumed = time.perf_counter()
        for share in run.spend(budget):
            took += time.perf_counter() - resumed
            if log:
                log.append(*run.recent_games(logged))
                logged = run.episodes
            show(share)
            if stopped.is_set():
                break
            resumed = time.perf_counter()
    return took


@contextmanager
def _catching_stop() -> Iterator[threading.Event]:
    """Ctrl-C only sets a flag, so that training stops between slices and the save is whole."""
    stopped = threading.Event()
    kinds = (signal.SIGINT, signal.SIGTERM)
    usual = [signal.signal(kind, lambda *_: stopped.set()) for kind in kinds]
    try:
        yield stopped
    finally:
        for kind, handler in zip(kinds, usual, strict=True):
            signal.signal(kind, handler)
