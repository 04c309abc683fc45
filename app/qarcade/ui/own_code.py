"""A user's code file in the window: asking before it runs, and running it again when saved."""

import itertools
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from qarcade.core.errors import UserError, describe
from qarcade.own.code import Code, read_code
from qarcade.own.starter import Ticks, write_starter
from qarcade.storage.reading import make_writable_folder
from qarcade.storage.saves import stem_for
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.warmup import Report
from qarcade.ui import files
from qarcade.ui.dialogs.basic import Message
from qarcade.ui.dialogs.code import ask_to_run
from qarcade.ui.session import Session
from qarcade.ui.shell import Shell

LOOK_SECONDS = 0.2


class CodeFile:
    """The file that a game screen follows. A mistake in it leaves the last agent as it is."""

    def __init__(self, shell: Shell, session: Session, adopt: Callable[[Run], object]) -> None:
        self.path: Path | None = None
        self.mistake = ""  # in its latest version
        self._shell, self._session, self._adopt = shell, session, adopt
        self._code: Code | None = None
        self._version: object = None
        self._looked_at = 0.0

    def offer(self, path: Path) -> None:
        ask_to_run(self._shell, path, partial(self.run, path))

    def write(self, ticks: Ticks | None = None) -> None:
        """Make a starter file, run it, and open it in the editor."""
        setup, folder = self._session.setup, self._shell.folder
        make_writable_folder(folder)
        endings = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        names = (folder / f"my_{stem_for(setup)}{ending}.py" for ending in endings)
        path = next(name for name in names if not name.exists())
        write_starter(setup.game, path, ticks)
        self.run(path, for_game_moves(setup))
        self.edit()

    def edit(self) -> None:
        if self.path:
            with suppress(OSError):  # the notice says where it is
                open_in_editor(self.path)
            self._shell.notify(f"Edit {self.path}, and save it: the agent then starts again.")

    def run(self, path: Path, base: Setup | None = None) -> None:
        self.path, self._version = path, version_of(path)
        base = base or self._session.setup

        def job(report: Report) -> Run | str:
            try:
                run = Run(base.with_code(read_code(path)))
                run.advance(0)
            except UserError as error:
                return describe(error)
            return run

        self._shell.work(f"Running {path.name}", job, self._finish)

    def tick(self) -> None:
        code, now = self._session.setup.code, time.monotonic()
        if code is not self._code:  # another agent has taken over
            self._code, self.mistake = code, ""
            if (path := code.path if code else None) != self.path:
                self.path, self._version = path, path and version_of(path)
        is_free = all(isinstance(dialog, Message) for dialog in self._shell.dialogs)
        if self.path and is_free and now - self._looked_at > LOOK_SECONDS:
            self._looked_at = now
            if version_of(self.path) not in (None, self._version):
                self._shell.close_dialogs()  # they are about the version before
                self.run(self.path)

    def _finish(self, result: Run | str) -> None:
        if isinstance(result, str):
            self.mistake = result
            self._shell.show(Message("Your code has a mistake", f"{result}\nMend it, and save."))
        else:
            files.prepare(self._shell, result.setup, partial(self._adopt, result))


def for_game_moves(setup: Setup) -> Setup:
    """A plain setup for new senses: this one, unless its actions or its rules are special."""
    preset = setup.preset
    if preset.actions or preset.rules:
        return Setup.choose(setup.game, seed=setup.seed)
    return setup


def version_of(path: Path) -> tuple[int, int] | None:
    """None while an editor is in the middle of replacing it."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_size) if status.st_size else None


def open_in_editor(path: Path) -> None:
    """Never by the file's usual program on Windows or macOS, since that may run it."""
    if editor := os.environ.get("VISUAL"):
        command = shlex.split(editor, posix=os.name == "posix")
    elif sys.platform == "win32":
        with suppress(OSError):
            return os.startfile(path, "edit")
        command = ["notepad"]
    else:
        command = ["open", "-t"] if sys.platform == "darwin" else ["xdg-open"]
    quiet = subprocess.DEVNULL
    subprocess.Popen([*command, path.resolve()], stdin=quiet, stdout=quiet, stderr=quiet)
    return None
