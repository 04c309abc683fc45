"""The hunter, and what has just happened to it: a step, a slip, a bounce, a gust or a fall."""

import math

import numpy as np
from pygame import FRect

from qarcade.games.treasure import island as tiles
from qarcade.games.treasure.island import MOVES, Island, place_of
from qarcade.games.treasure.rules import FELL, unless_blocked
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.moments import Moment
from qarcade.ui.kit.sprites import Point
from qarcade.ui.kit.theme import BACKGROUND, BAD, SMALL, TEXT, WHITE
from qarcade.ui.renderers.look import Grid
from qarcade.ui.renderers.treasure import art

STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # (row, column) for each move
MOMENTS = {
    tiles.TREASURE: Moment.COINS,
    tiles.PRIZE: Moment.COINS,
    tiles.PIRATE: Moment.PIRATE,
    tiles.CLIFF: Moment.FALL,
    tiles.HOLE: Moment.FALL,
}
ALWAYS_SEEN = 60  # on squares this wide, it needs no disc
TO_THE_EDGE = 0.4  # of a square: how far it gets before it hits something


def beside(grid: Grid, square: int, way: int, distance: float = 1) -> Point:
    row, column = place_of(square)
    return grid.centre(row + STEPS[way][0] * distance, column + STEPS[way][1] * distance)


def moment(island: Island) -> Moment | None:
    met = MOMENTS.get(int(island.tiles[island.stepped_on]))
    if met is None and not island.over and (_bounced(island) or _was_blocked(island)):
        return Moment.BUMP
    return met


def draw_hunter(
    canvas: Canvas, grid: Grid, island: Island, phase: float, lit: bool = False
) -> None:
    """`lit` sets it on a disc, so that it can be found on a busy board."""
    place = grid.centre(*place_of(island.hunter))
    if island.steps and phase < 1:
        route = np.array(_route(grid, island))
        x, y = (np.interp(phase, np.linspace(0, 1, len(route)), axis) for axis in route.T)
        place = (x, y - math.sin(phase * math.pi) * grid.cell * 0.12)
    if lit and grid.cell < ALWAYS_SEEN:
        canvas.dot(place, max(grid.cell * 0.62, 7), WHITE)
        canvas.dot(place, max(grid.cell * 0.62, 7) - 2, BACKGROUND)
    has_sunk = island.over and island.outcome == FELL and phase >= 1
    canvas.picture(art.hunter, place, grid.cell * (0.55 if has_sunk else 1.1))
    if island.steps == 0:
        return
    if _slipped(island) or _bounced(island):  # an arrow shows the move that it meant
        meant = beside(grid, island.came_from, island.last_move, 0.3)
        canvas.picture(art.outlined_arrow, meant, grid.cell * 0.4, BAD, turn=-90 * island.last_move)
    if remark := _remark(island):  # below it, since rewards pop up above
        draw_tag(canvas, remark, (place[0], place[1] + grid.cell * 0.55 + 22), SMALL, grid.area)


def draw_tag(canvas: Canvas, words: str, foot: Point, size: float, near: FRect) -> None:
    tag = FRect(0, 0, canvas.width_of(words, size, True) + size, size * 1.5)
    tag = tag.move_to(midbottom=foot).clamp(near.inflate(48, 48))
    canvas.fill(tag, BACKGROUND, tag.height / 2)
    canvas.text(words, tag, size, TEXT, True, "center")


def _route(grid: Grid, island: Island) -> list[Point]:
    """The corners of the way that the latest move took."""
    route = [grid.centre(*place_of(island.came_from))]
    if _bounced(island) or _was_blocked(island):
        route.append(beside(grid, island.came_from, island.set_off, TO_THE_EDGE))
    elif island.is_windy and island.went != tiles.DOWN:  # first the step, and then the gust
        route.append(beside(grid, island.came_from, island.went))
    return [*route, grid.centre(*place_of(island.stepped_on))]


def _remark(island: Island) -> str:
    if island.stepped_on != island.hunter:
        return "off the cliff, back to the start"
    if island.tiles[island.hunter] == tiles.PIRATE:
        return "robbed!"
    if _slipped(island):
        return f"slipped! meant {MOVES[island.last_move]}"
    return "bounced off the edge" if _bounced(island) else ""


def _slipped(island: Island) -> bool:
    return bool(island.set_off != island.last_move)


def _bounced(island: Island) -> bool:
    return bool(island.went != island.set_off)


def _was_blocked(island: Island) -> bool:
    return bool(unless_blocked(island, island.came_from, island.went) == island.came_from)
