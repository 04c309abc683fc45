"""What every screen stands in: a stack of screens, a stack of dialogs, and passing notices."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pygame import Event

from qarcade.training.warmup import Report
from qarcade.ui.dialogs.basic import Dialog, Message, Progress
from qarcade.ui.kit.controls import Controls
from qarcade.ui.preferences import Preferences
from qarcade.ui.session import Session

T = TypeVar("T")
NOTICE_SECONDS, LETTERS_A_SECOND = 4, 25


class Screen:
    accent = "arcade"
    arrows_move_focus = False  # even before Tab is pressed

    def draw(self, ui: Controls) -> None:
        raise NotImplementedError

    def key(self, event: Event) -> None:
        """A key was pressed, and no dialog took it."""

    def drop(self, path: Path) -> bool:
        """A file was dropped. Return True if it was used up here."""
        return False

    def recover(self) -> bool:
        """Drawing met a user's mistake. Return True if it can go on, and need not be closed."""
        return False

    def shown(self) -> None:
        """It has come to the front."""

    def hidden(self) -> None:
        """It has been covered or closed."""

    def closed(self) -> None:
        """It will not be shown again."""


class Shell:
    def __init__(self, folder: Path) -> None:
        self.folder, self.preferences = folder, Preferences(folder)
        self.sessions: dict[str, Session] = {}
        self.save_paths: dict[str, str] = {}  # by game, from `-s`
        self.saved_as: dict[str, Path] = {}  # where each thing was last saved or loaded from
        self.screens: list[Screen] = []
        self.dialogs: list[Dialog] = []
        self._notice = ("", 0.0)

    @property
    def dialog(self) -> Dialog | None:
        """The one in front."""
        return self.dialogs[-1] if self.dialogs else None

    @property
    def notice(self) -> str:
        words, until = self._notice
        return words if time.monotonic() < until else ""

    def notify(self, words: str) -> None:
        self._notice = (words, time.monotonic() + NOTICE_SECONDS + len(words) / LETTERS_A_SECOND)

    def push(self, screen: Screen) -> None:
        if self.screens:
            self.screens[-1].hidden()
        self.screens.append(screen)
        screen.shown()

    def pop(self) -> None:
        if len(self.screens) > 1:
            gone = self.screens.pop()
            gone.hidden()
            gone.closed()
            self.screens[-1].shown()

    def go_home(self) -> None:
        while len(self.screens) > 1:
            self.pop()

    def show(self, dialog: Dialog) -> None:
        dialog.stack = self.dialogs
        self.dialogs.append(dialog)

    def close_dialogs(self) -> None:
        for dialog in list(self.dialogs):
            dialog.cancel()

    def complain(self, words: str, title: str = "That did not work") -> None:
        begins_with_word = words.partition(" ")[0].rstrip(",").isalpha()  # and not a file's name
        self.show(Message(title, words[:1].upper() + words[1:] if begins_with_word else words))

    def work(self, title: str, job: Callable[[Report], T], then: Callable[[T], object]) -> None:
        """Do a slow job behind a progress dialog, and go on with its result unless cancelled."""
        self.show(Progress(title, job, then))

    def write(self, what: str, job: Callable[[Report], T], then: Callable[[T], object]) -> None:
        """Like `work`, but it cannot be cancelled, and the window stays open until it is done."""
        self.show(Progress(f"Saving {what}", job, then, holds_window_open=True))
