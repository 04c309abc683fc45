"""Pictures and results, written to the saves folder under the next free number."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from qarcade.core.record import Rows
from qarcade.storage.curve import write_curve
from qarcade.storage.reading import naming
from qarcade.storage.results import ResultsFile, claim
from qarcade.training.history import Tape
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.warmup import Report
from qarcade.ui import pictures
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.theme import PANEL
from qarcade.ui.session import Session
from qarcade.ui.shell import Shell

SHARPNESS = 2  # pixels to a unit


def blank_page(ui: Controls, size: tuple[int, int]) -> Controls:
    """Somewhere to draw that looks like the window."""
    surface = pygame.Surface((size[0] * SHARPNESS, size[1] * SHARPNESS), depth=32)
    page = Controls(surface, SHARPNESS, ui.light)
    page.accent_name = ui.accent_name
    page.fill(page.area, PANEL)
    return page


def picture(shell: Shell, stem: str, page: Controls) -> None:
    image = pictures.image_of(page.surface)
    shell.write("the picture", lambda _: _write(shell, stem, ".png", image.save), shell.notify)


def game(shell: Shell, setup: Setup, tape: Tape) -> None:
    def job(report: Report) -> str:
        frames = pictures.frames(setup, tape, on_progress=partial(report, "Drawing the game."))
        animation = pictures.gif(frames)
        return _write(shell, "game", ".gif", lambda path: path.write_bytes(animation))

    shell.write("the game", job, shell.notify)


def results(shell: Shell, session: Session) -> None:
    def gather(run: Run) -> tuple[Rows, int, Rows]:
        return run.curve.copy(), *run.recent_games()

    def job(report: Report) -> str:
        curve, games_before, games = session.worker.submit(gather, wants_copy=False).result()
        file = ResultsFile(shell.folder, session.setup.game)
        file.append(games_before, games)
        curve_path = file.path.with_stem(f"{file.path.stem}_curve")
        write_curve(curve, curve_path)
        return (
            f"Wrote {len(games):,} games to {file.path}, and the whole curve to {curve_path.name}"
        )

    shell.write("the results", job, shell.notify)


def _write(shell: Shell, stem: str, suffix: str, write: Callable[[Path], object]) -> str:
    path = claim(shell.folder, stem, suffix)
    with naming(path):
        write(path)
    return f"Wrote {path}"
