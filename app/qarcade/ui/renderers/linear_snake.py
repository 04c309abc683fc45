"""The squares that the bare snake sees, with the deciding patch lit."""

import numpy as np
from pygame import FRect

from qarcade.games.snake.bare import BARE_SENSES, OFFSETS
from qarcade.games.snake.rules import STRIDE
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.theme import GOLD, PANEL, mix
from qarcade.ui.renderers.linear import PATCH_TIP, is_a_sum, light_patch
from qarcade.ui.renderers.look import Insight, Key, Overlay, square
from qarcade.ui.renderers.snake.renderer import grid_of


def draw(canvas: Canvas, area: FRect, insight: Insight) -> str:
    snake = insight.world
    rows, columns = np.divmod(snake.head + OFFSETS[snake.heading], STRIDE)
    squares = list(zip(rows - 1, columns - 1, strict=True))
    return light_patch(canvas, grid_of(canvas, area, snake), insight, squares, GOLD)


BARE_PATCH = Overlay(
    PATCH_TIP,
    draw,
    lambda setup: setup.senses is BARE_SENSES and is_a_sum(setup),
    (Key(square, GOLD, "deciding patch"), Key(square, mix(PANEL, GOLD, 0.25), "in view")),
)
