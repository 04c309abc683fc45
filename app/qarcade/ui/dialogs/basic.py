"""Messages, questions, short lists and progress."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pygame
from pygame import Event, FRect

from qarcade.training.warmup import Report
from qarcade.ui.background import in_background
from qarcade.ui.kit.controls import Action, Controls
from qarcade.ui.kit.keys import ENTER
from qarcade.ui.kit.layout import centred, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import (
    BLACK,
    BUTTON,
    HOVER,
    LARGE,
    LINE,
    MUTED,
    PANEL,
    RADIUS,
    RAISED,
    SMALL,
    TEXT,
)

MARGIN = 24
CHROME = 2 * MARGIN + 40 + BUTTON + 16  # the height of all but a dialog's own contents


class Dialog:
    title = ""
    is_busy = holds_window_open = False
    stack: list["Dialog"]  # the dialogs on show, from the shell

    def draw(self, ui: Controls) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        """Enter."""

    def cancel(self) -> None:
        """Esc."""
        self.close()

    def close(self) -> None:
        if self in self.stack:
            self.stack.remove(self)

    def tick(self) -> None:
        """Called on every frame, even behind another dialog."""

    def key(self, event: Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.cancel()
        elif event.key in ENTER:
            self.accept()

    def frame(self, ui: Controls, width: float, height: float) -> tuple[FRect, FRect]:
        """Draw the card around contents of this height. Return their area, and the button row."""
        ui.tint(ui.area, BLACK, 0.6)
        card = centred(ui.area, width, min(height + CHROME, ui.area.height - 32))
        ui.fill(card.inflate(2, 2), LINE, RADIUS + 1)
        ui.fill(card, PANEL, RADIUS)
        body = inset(card, MARGIN)
        ui.text(self.title, cut_top(body, 28, 12), LARGE, bold=True)
        return body, cut_bottom(body, BUTTON, 16)

    def answers(self, ui: Controls, row: FRect, yes: str = "", no: str = "Cancel") -> None:
        if yes:
            width = max(110, ui.width_of(yes, bold=True) + 36)
            ui.button(cut_right(row, width), yes, f"{yes} (Enter).", self.accept, "main")
        if no:
            ui.button(cut_right(row, 110), no, "Close this, and change nothing (Esc).", self.cancel)


class Message(Dialog):
    """With an action, it is a question."""

    def __init__(
        self, title: str, words: str, yes: str = "OK", action: Action | None = None
    ) -> None:
        self.title, self.words, self._yes, self._action = title, words, yes, action

    def draw(self, ui: Controls) -> None:
        body, row = self.frame(ui, 560, ui.height_of(self.words, 560 - 2 * MARGIN) + 2)
        ui.paragraph(self.words, body)
        self.answers(ui, row, self._yes, "Cancel" if self._action else "")

    def accept(self) -> None:
        self.close()
        if self._action:
            self._action()


class Prompt(Dialog):
    def __init__(
        self, title: str, words: str, text: str, use: Callable[[str], object], yes: str = "Set"
    ) -> None:
        self.title, self._words, self._text, self._use = title, words, text, use
        self._yes = yes

    def draw(self, ui: Controls) -> None:
        height = ui.height_of(self._words, 520 - 2 * MARGIN) + 2
        body, row = self.frame(ui, 520, height + BUTTON + 12)
        ui.paragraph(self._words, cut_top(body, height, 12), colour=MUTED)
        self._text = ui.entry(body, "value", self._text)
        self.answers(ui, row, self._yes)

    def accept(self) -> None:
        self._use(self._text)  # if it is refused, the dialog stays for another try
        self.close()


class Picker(Dialog):
    def __init__(
        self, title: str, choices: Mapping[str, str], chosen: str, use: Callable[[str], object]
    ) -> None:
        self.title, self._choices, self._chosen, self._use = title, [*choices.items()], chosen, use
        self._scroller = Scroller()

    def draw(self, ui: Controls) -> None:
        body, row = self.frame(ui, 720, 58 * min(len(self._choices), 9) + 1)
        for number, area in self._scroller.rows(ui, body, len(self._choices), 58):
            (name, meaning), area = self._choices[number], inset(area, 0, 3)
            ui.fill(area, HOVER if ui.hovering(area) else RAISED, 8)
            ui.region(area, meaning, name=name, on_press=partial(self._pick, name))
            area = inset(area, 14, 6)
            if name == self._chosen:
                ui.text("in use", area.move_to(height=21), SMALL, ui.accent, align="midright")
            ui.text(
                name,
                cut_top(area, 21, 0),
                colour=ui.accent if name == self._chosen else TEXT,
                bold=True,
            )
            ui.text(meaning, area, SMALL, MUTED)
        self.answers(ui, row)

    def _pick(self, name: str, _: object) -> None:
        self.close()
        self._use(name)


class CancelledError(Exception):
    """Ends a job that nobody waits for any more."""


class Progress(Dialog):
    """Quick jobs finish before it shows. A cancelled job ends at its next report."""

    is_busy = True

    def __init__(
        self,
        title: str,
        job: Callable[[Report], Any],
        then: Callable[[Any], object],
        holds_window_open: bool = False,
    ) -> None:
        self.title, self._then, self.holds_window_open = title, then, holds_window_open
        self._words, self._share, self._started = "", 0.0, time.monotonic()
        self._is_cancelled = False
        self._future = in_background(lambda: job(self._report))

    def tick(self) -> None:
        if self._future.done():
            self.close()
            self._then(self._future.result())

    def cancel(self) -> None:
        if not self.holds_window_open:
            self._is_cancelled = True
            self.close()

    def draw(self, ui: Controls) -> None:
        ui.animate()
        waited = time.monotonic() - self._started
        if waited < 0.4 and not self._words:
            return
        body, row = self.frame(ui, 560, 22)
        ui.text(self._words or "One moment…", body, SMALL + 1, MUTED)
        if not self.holds_window_open:
            self.answers(ui, row)
        ui.text(f"{waited:.0f} s", cut_right(row, 44), SMALL, MUTED, align="center")
        bar = inset(row, 0, 15)
        ui.fill(bar, HOVER, 4)
        ui.fill(cut_left(bar, bar.width * self._share, 0), ui.accent, 4)
        width = min(50, bar.width)
        sweep = (bar.width - width) * abs(waited % 2 - 1)
        ui.fill(FRect(bar.x + sweep, bar.y, width, bar.height), ui.accent, 4)

    def _report(self, words: str, share: float) -> None:
        if self._is_cancelled:
            raise CancelledError
        self._words, self._share = words, share
