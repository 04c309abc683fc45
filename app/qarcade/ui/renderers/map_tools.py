"""What the Map tab needs from a game that is played on maps. A map is its text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pygame import FRect

from qarcade.training.setup import Setup
from qarcade.ui.kit.canvas import Canvas

Square = tuple[int, int]  # row and column


class Brush(NamedTuple):
    name: str
    effect: str
    draw: Callable[[Canvas, FRect], None]  # a sample of it
    strokes: bool = True  # whether dragging goes on painting


@dataclass(frozen=True)
class MapTools:
    brushes: Mapping[str, Brush]
    first_brush: str
    several_label: str  # of the switch that `painted` is given
    grid_of: Callable[[Canvas, FRect, Any], tuple[FRect, float]]  # its area, and a square's side
    painted: Callable[[str, Square, str, bool], str]
    resized: Callable[[str, int, int], str]  # to this many `cols` and `rows`
    blank: Callable[[str], str]
    random: Callable[[Setup, str], str]  # another map of the same size
    describe: Callable[[str], str]
    remark: Callable[
        [str], tuple[str, bool]
    ]  # a sentence on its routes, and whether it is bad news
