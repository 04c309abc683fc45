"""A game as an animation, and the window. Only these need pygame."""

import base64
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from qarcade.core.paths import default_saves
from qarcade.storage import backups
from qarcade.storage.reading import expanded, followed, make_writable_folder, naming
from qarcade.training.run import Run
from qarcade.training.setup import SEED

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


@dataclass(frozen=True)
class Animation:
    steps: int
    gif: bytes = field(repr=False)

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.gif).decode()
        return f'<img src="data:image/gif;base64,{data}" alt="A game of {self.steps:,} steps">'

    def save(self, path: str | os.PathLike[str]) -> Path:
        file = expanded(path)
        make_writable_folder(file.parent)
        with naming(file):
            backups.replace(followed(file), [self.gif])
        return file


def animation(run: Run, seed: int, on_progress: Callable[[float], object]) -> Animation:
    from qarcade.ui import pictures

    tape = pictures.frozen_game(run.setup, run.q, int(SEED.parse(seed)))
    frames = pictures.frames(run.setup, tape, on_progress=on_progress)
    return Animation(len(tape.moves), pictures.gif(frames))


def open_window(run: Run) -> None:
    from qarcade.ui.window import launch

    launch(default_saves(), run, False, None)
