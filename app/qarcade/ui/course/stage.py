"""The part of a lesson's screen where the real thing runs."""

from collections.abc import Sequence

from pygame import Event, FRect

from qarcade.ui.course.conditions import Numbers
from qarcade.ui.course.lesson import Entrant, Page
from qarcade.ui.kit.controls import Controls


class Stage:
    """It stands still until it is started, so that it cannot give a prediction away."""

    def __init__(self, page: Page, entrants: Sequence[Entrant]) -> None:
        self.page, self.entrants = page, entrants
        self.started = False
        self.numbers: Numbers | None = None  # what happened, once it is over

    def start(self) -> None:
        self.started = True

    def tick(self) -> None:
        """Called before each frame. It may raise a UserError."""

    def draw(self, ui: Controls, area: FRect) -> None:
        raise NotImplementedError

    def key(self, event: Event) -> None:
        """A key was pressed after the start."""

    def close(self) -> None:
        """It will not be shown again."""
