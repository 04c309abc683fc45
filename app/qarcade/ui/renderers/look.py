"""How a game appears in the window, and what its drawing is given."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from pygame import FRect

from qarcade.agents.agent import QFunction
from qarcade.core.record import Floats
from qarcade.core.settings import Value
from qarcade.core.space import State
from qarcade.training.changes import Changes
from qarcade.training.loop import LastStep
from qarcade.training.setup import Setup
from qarcade.training.solver import Solution
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.moments import Moment
from qarcade.ui.kit.sprites import Art, Pen, Point
from qarcade.ui.kit.theme import Colour
from qarcade.ui.renderers.map_tools import MapTools


class Renderer(Protocol):
    def draw(self, canvas: Canvas, area: FRect, world: Any, phase: float) -> None:
        """`phase` runs from 0 to 1 while the latest move is being shown."""


def no_optimum() -> str:
    return "The optimum is not worked out here."


def any_setup(setup: Setup) -> bool:
    return True


class Insight(NamedTuple):
    """What an overlay or a view may draw from."""

    setup: Setup
    world: Any
    state: State
    q: QFunction
    optimum: Callable[[], Solution | str] = no_optimum  # or the reason that there is none
    last: LastStep | None = None  # the step that led here, if it has just been learned from
    changed: Changes | None = None  # the states that this step's update reached
    phase: float = 1  # of the latest move, for overlays that draw the player again on top


class Key(NamedTuple):
    """One entry of a legend."""

    art: Art  # a sprite that takes a colour
    colour: Colour
    meaning: str


def square(pen: Pen, colour: Colour) -> None:
    """The key for a shaded area."""
    pen.box(colour, 0, 0, 100, 100, 20)


class Overlay(NamedTuple):
    tip: str
    draw: Callable[[Canvas, FRect, Insight], str]  # returns its caption
    suits: Callable[[Setup], bool] = any_setup
    legend: tuple[Key, ...] = ()


@dataclass(frozen=True)
class Look:
    renderer: Callable[[], Renderer]
    keys: Mapping[int, int]  # key → move
    how_to_play: str
    endings: Mapping[str, str] = field(default_factory=dict)  # outcome → a sentence
    overlays: Mapping[str, Overlay] = field(default_factory=dict)
    opening_overlays: tuple[str, ...] = ("Senses",)  # the first that suits is on at the start
    spot: Callable[[Canvas, FRect, Any], Point] | None = None  # where the player is
    moment: Callable[[Any], Moment | None] = lambda world: None  # what the latest move was
    move_notes: Callable[[Any, int], str] | None = None  # a move's costs and odds
    point_at: Callable[[Canvas, FRect, Any, int], None] | None = None  # marks a hinted move
    map_tools: MapTools | None = None  # for the editor
    is_wide: bool = True  # two boards fit best one above the other
    watch_speed: float = 8  # steps a second that are pleasant to watch
    hurry: Callable[[Any], float] = lambda world: 1  # multiplies that, in games that last long
    # A game that runs by itself while a person plays has a speed, and may refuse a queued move.
    play_speed: float = 0
    follows: Callable[[int, int], bool] = lambda before, move: True
    carry_on: Callable[[Any], int] = lambda world: 0
    champions: Mapping[str, float] = field(default_factory=dict)  # preset → steps a second
    pose_settings: Mapping[str, Value] = field(default_factory=dict)
    pose: Callable[[Any], None] = lambda world: None  # plays a new world on, for the menu's picture


class Grid(NamedTuple):
    """Square cells, each a whole number of pixels, centred in an area."""

    area: FRect
    cell: float

    @classmethod
    def fit(cls, canvas: Canvas, area: FRect, cols: int, rows: int, margin: float) -> "Grid":
        room = min((area.width - 2 * margin) / cols, (area.height - 2 * margin) / rows, 110)
        cell = max(1, math.floor(room * canvas.scale)) / canvas.scale
        board = FRect(0, 0, cols * cell, rows * cell).move_to(center=area.center)
        left, top = canvas.pixels(board).topleft
        return cls(board.move_to(topleft=(left / canvas.scale, top / canvas.scale)), cell)

    def centres(self, rows: ArrayLike, cols: ArrayLike) -> Floats:
        return np.asarray((np.column_stack([cols, rows]) + 0.5) * self.cell + self.area.topleft)

    def centre(self, row: float, col: float) -> Point:
        return self.area.x + (col + 0.5) * self.cell, self.area.y + (row + 0.5) * self.cell

    def box(self, row: float, col: float, side: float = 1) -> FRect:
        return FRect(0, 0, side * self.cell, side * self.cell).move_to(center=self.centre(row, col))

    def under(self, point: Point) -> tuple[int, int] | None:
        if not self.area.collidepoint(point):
            return None
        return int((point[1] - self.area.y) // self.cell), int(
            (point[0] - self.area.x) // self.cell
        )
