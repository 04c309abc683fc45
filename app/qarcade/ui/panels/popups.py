"""What floats up from the player: each reward, and a die for a random move."""

import time
from collections import deque
from typing import NamedTuple

from pygame import FRect

from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_left, inset
from qarcade.ui.kit.moments import Moment
from qarcade.ui.kit.sprites import Pen, Point
from qarcade.ui.kit.theme import BACKGROUND, BAD, BLACK, GOLD, GOOD, LARGE, Colour
from qarcade.ui.kit.words import brief

SECONDS, RISE = 1.2, 34
ROUTINE = (None, Moment.WAGON, Moment.HUNT, Moment.REST, Moment.HURT, Moment.BUMP)


class Popup(NamedTuple):
    born: float
    spot: Point
    reward: float
    explored: bool


class Popups:
    """A step of note lingers. A routine one, such as each step's −1, gives way to the next."""

    def __init__(self) -> None:
        self.notable: deque[Popup] = deque(maxlen=4)
        self.routine: Popup | None = None

    def clear(self) -> None:
        self.notable.clear()
        self.routine = None

    def add(self, spot: Point, reward: float, explored: bool, moment: Moment | None) -> None:
        popup = Popup(time.monotonic(), spot, reward, explored)
        if moment not in ROUTINE:
            self.notable.append(popup)
            self.routine = None
        else:
            self.routine = popup

    def draw(self, ui: Controls, area: FRect) -> None:
        now = time.monotonic()
        while self.notable and now - self.notable[0].born > SECONDS:
            self.notable.popleft()
        if self.routine and now - self.routine.born > SECONDS:
            self.routine = None
        if self.routine:
            ui.animate()
            _draw_label(ui, area, self.routine, 0, 12)
        for popup in self.notable:
            ui.animate()
            _draw_label(ui, area, popup, RISE * ((now - popup.born) / SECONDS) ** 0.5, LARGE - 2)


def _draw_label(ui: Controls, area: FRect, popup: Popup, risen: float, size: float) -> None:
    sign = "+" if popup.reward > 0 else ""
    number = sign + brief(popup.reward) if popup.reward else ""
    words = number or ("random" if popup.explored else "")
    if not words:
        return
    height = size + 8
    die_room = height - 4 if popup.explored else 0
    pill = FRect(0, 0, ui.width_of(words, size, True) + die_room + 12, height)
    pill.midbottom = (popup.spot[0], popup.spot[1] - 46 + height / 2 - risen)
    pill.clamp_ip(inset(area, 3))
    ui.fill(pill, GOLD if popup.explored else BACKGROUND, height / 2)
    pill = inset(pill, 6, 0)
    colour = GOOD if popup.reward > 0 else BAD
    if popup.explored:
        ui.picture(die, cut_left(pill, die_room - 3, 3).center, size, BACKGROUND)
    ui.text(words, pill, size, BACKGROUND if popup.explored else colour, True)


def die(pen: Pen, colour: Colour) -> None:
    pen.box(colour, 0, 0, 100, 100, 22)
    for place in (26, 50, 74):
        pen.oval((*BLACK, 0), place, place, 11)
