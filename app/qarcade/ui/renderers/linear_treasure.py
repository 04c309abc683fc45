"""The squares that the scout has in mind, with the deciding patch lit."""

import numpy as np
from pygame import FRect

from qarcade.games.treasure.island import STRIDE, place_of
from qarcade.games.treasure.scout import MARGIN, OFFSETS, SCOUT_SENSES, UNSEEN, facing
from qarcade.ui.kit import sprites
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.theme import TEXT, rgb
from qarcade.ui.renderers.linear import PATCH_TIP, is_a_sum, light_patch
from qarcade.ui.renderers.look import Insight, Key, Overlay, square
from qarcade.ui.renderers.treasure.hunter import beside
from qarcade.ui.renderers.treasure.renderer import grid_of

FOG, VIOLET = rgb("#3A4763"), rgb("#8A2BE2")


def draw(canvas: Canvas, area: FRect, insight: Insight) -> str:
    scout = insight.world
    grid, front = grid_of(canvas, area, scout), facing(scout)
    seen = scout.seen[MARGIN : MARGIN + (scout.height + 2) * STRIDE].reshape(-1, STRIDE)
    is_unseen = seen[1:-1, 1 : scout.width + 1] == UNSEEN
    canvas.grid(grid.area, np.array([(0, 0, 0, 0), (*FOG, 120)])[is_unseen.astype(int)])
    squares = [place_of(scout.hunter + offset) for offset in OFFSETS[front].tolist()]
    caption = light_patch(canvas, grid, insight, squares, VIOLET)
    if not scout.over:
        place = beside(grid, scout.hunter, front, 0.6)
        canvas.picture(sprites.wedge, place, grid.cell * 0.35, FOG, turn=-90 * front)
    return caption


SCOUT_PATCH = Overlay(
    PATCH_TIP,
    draw,
    lambda setup: setup.senses is SCOUT_SENSES and is_a_sum(setup),
    (
        Key(square, VIOLET, "deciding patch"),
        Key(square, FOG, "not seen yet"),
        Key(sprites.wedge, TEXT, "ahead"),
    ),
)
