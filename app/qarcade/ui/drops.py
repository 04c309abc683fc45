"""What happens to files that are dropped on the window."""

from functools import partial
from pathlib import Path

from qarcade.ui import files
from qarcade.ui.screens.game import open_run
from qarcade.ui.shell import Shell


def receive(shell: Shell, paths: list[Path]) -> None:
    path = paths[0]
    if not shell.screens[-1].drop(path):
        files.load(shell, path, None, partial(open_run, shell))
