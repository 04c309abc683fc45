"""The window asks before it runs anybody's code."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qarcade.own.code import Code, read_code
from qarcade.storage.own_code import NeedsCodeError
from qarcade.ui.dialogs.basic import Message
from qarcade.ui.dialogs.browser import Browser
from qarcade.ui.shell import Shell

WARNING = "It is a Python program, and can do all that you can. Run only files that you trust."


def ask_to_run(shell: Shell, path: Path, run: Callable[[], object]) -> None:
    shell.show(Message(f"Run {path.name}?", WARNING, "Run it", run))


def ask_for_code(shell: Shell, error: NeedsCodeError, retry: Callable[[Code], object]) -> None:
    """For a saved agent whose senses were the user's own."""

    def run(path: Path) -> None:
        shell.work(f"Running {path.name}", lambda report: read_code(path), retry)

    def use(path: Path) -> None:
        ask_to_run(shell, path, partial(run, path))

    def browse() -> None:
        shell.show(Browser(shell, f"Find {error.file_name}", (".py",), use))

    words = f"It sees through the state function of {error.file_name}. A save never holds code."
    shell.show(Message("This agent needs its code", words, "Find the file", browse))
