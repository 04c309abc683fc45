"""The squares that the bare snake sees, with the deciding patch lit."""

from pygame import FRect

from qarcade.games.snake.bare import BARE_SENSES, OFFSETS
from qarcade.games.snake.rules import STRIDE
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.renderers.linear import PATCH_LEGEND, PATCH_TIP, is_a_sum, light_patch
from qarcade.ui.renderers.look import Insight, Overlay
from qarcade.ui.renderers.snake.renderer import grid_of


def draw(canvas: Canvas, area: FRect, insight: Insight) -> str:
    snake = insight.world
    squares = dict(enumerate((snake.head + OFFSETS[snake.heading]).tolist()))
    in_view = {
        fact: (square // STRIDE - 1, square % STRIDE - 1) for fact, square in squares.items()
    }
    return light_patch(canvas, grid_of(canvas, area, snake), insight, in_view)


BARE_PATCH = Overlay(
    PATCH_TIP, draw, lambda setup: setup.senses is BARE_SENSES and is_a_sum(setup), PATCH_LEGEND
)
