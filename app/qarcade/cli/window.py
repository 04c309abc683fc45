"""Open the window, or say why it cannot open."""

import os
from typing import Any

from qarcade.cli.request import Request
from qarcade.core.errors import UserError
from qarcade.storage import saves

MEND_PYGAME = (
    "Q-Arcade needs pygame-ce, and plain pygame is in its way. Mend it with: "
    "pip uninstall -y pygame pygame-ce, and then: pip install pygame-ce"
)


def open_window(game: str | None, human: bool, save: str | None, **given: Any) -> None:
    request = Request(game, **given)
    wants_game = request != Request(None, saves_folder=request.saves_folder)
    run = request.run() if wants_game else None
    if run and save:
        saves.destination(save, run.setup)

    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        import pygame
    except ImportError as error:
        raise UserError(f"{MEND_PYGAME} ({error})") from error
    if not getattr(pygame, "IS_CE", False):
        raise UserError(MEND_PYGAME)
    from qarcade.ui.window import launch

    launch(request.folder, run, human, save)
