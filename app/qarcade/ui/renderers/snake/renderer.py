"""Draws a rounded, joined snake on a lawn at night."""

import numpy as np
from pygame import FRect

from qarcade.core.record import Floats, Ints
from qarcade.games.snake.rules import BODY, DOWN, LEFT, RIGHT, RING, STRIDE, UP, WALL, Snake
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.sprites import SHADOW, Pen
from qarcade.ui.kit.theme import WHITE, Colour, mix, rgb
from qarcade.ui.renderers.look import Grid

SURROUND, HEDGE, LAWN, LAWN_LIGHT = map(rgb, ("#101C1C", "#2C4C42", "#152625", "#192C2A"))
HEAD, TAIL, PUPIL = map(rgb, ("#8BEA8E", "#1F9A9B", "#10201E"))
TURN = {UP: 0, LEFT: 90, DOWN: 180, RIGHT: 270}
SHADES, GIRTH = 24, 0.78


def grid_of(canvas: Canvas, area: FRect, snake: Snake) -> Grid:
    return Grid.fit(canvas, area, snake.width, snake.height, 14)


def centres_of(grid: Grid, squares: Ints | list[int]) -> Floats:
    rows, cols = np.divmod(np.asarray(squares, np.int64), STRIDE)
    return grid.centres(rows - 1, cols - 1)


class SnakeRenderer:
    def draw(self, canvas: Canvas, area: FRect, snake: Snake, phase: float) -> None:
        grid = grid_of(canvas, area, snake)
        canvas.fill(area, SURROUND)
        canvas.fill(grid.area.inflate(12, 12), HEDGE, 9)
        chequer = np.indices((snake.height, snake.width)).sum(axis=0) % 2
        canvas.grid(grid.area, np.array([(*LAWN, 255), (*LAWN_LIGHT, 255)])[chequer])
        if snake.length < snake.width * snake.height:
            canvas.pictures(apple, centres_of(grid, [snake.apple]), grid.cell * 1.15)

        crashed = snake.over and snake.outcome in (WALL, BODY)
        path = centres_of(grid, snake.body[(snake.newest - np.arange(snake.length + 1)) % RING])
        if snake.steps == 0 or snake.hunger == 0 or crashed:  # the tail did not move
            path[-1] = path[-2]
        if snake.steps > 0 and not crashed:  # slide both ends from where they were
            nose = path[1] + (path[0] - path[1]) * phase
            path[-1] += (path[-2] - path[-1]) * phase
            path[0] = nose
            if snake.length == 1:
                path[1] = nose
        draw_body(canvas, grid.cell, path)
        canvas.picture(
            head, tuple(path[0]), grid.cell * 1.5, bool(crashed), turn=TURN[snake.heading]
        )


def draw_body(canvas: Canvas, cell: float, path: Floats) -> None:
    """A rounded link joins each two points, from the tail to the head."""
    girth = 2 * round(cell * GIRTH * canvas.scale / 2) / canvas.scale
    girth += round(cell * canvas.scale) % 2 / canvas.scale  # so that it centres on whole pixels
    links = len(path) - 1
    middles, upright = (path[1:] + path[:-1]) / 2, path[1:, 0] == path[:-1, 0]
    shades = np.arange(links) * SHADES // max(links, 12)

    def end_link(at: int) -> None:
        span = FRect(0, 0, *(np.abs(path[at + 1] - path[at]) + girth))
        canvas.fill(span.move_to(center=middles[at]), mix(HEAD, TAIL, shades[at] / SHADES), girth)

    end_link(links - 1)
    for shade in np.unique(shades[1:-1])[::-1].tolist():
        colour, chosen = mix(HEAD, TAIL, shade / SHADES), shades[1:-1] == shade
        for is_upright, size in ((True, (girth, cell + girth)), (False, (cell + girth, girth))):
            canvas.pictures(
                link, middles[1:-1][chosen & (upright[1:-1] == is_upright)], size, colour
            )
    end_link(0)


def link(pen: Pen, colour: Colour) -> None:
    pen.box(colour, 0, 0, 100, 100, 50)


def head(pen: Pen, crashed: bool) -> None:
    if not crashed:
        pen.stroke(rgb("#FF7B8A"), 3.5, (50, 22), (50, 10), (45, 4))
        pen.stroke(rgb("#FF7B8A"), 3.5, (50, 10), (55, 4))
    pen.oval(HEAD, 50, 49, 31, 33)
    for x in (36, 64):
        pen.oval(WHITE, x, 42, 10)
        if crashed:
            pen.stroke(PUPIL, 3.5, (x - 5, 37), (x + 5, 47))
            pen.stroke(PUPIL, 3.5, (x + 5, 37), (x - 5, 47))
        else:
            pen.oval(PUPIL, x, 39, 5.5)


def apple(pen: Pen) -> None:
    pen.oval(SHADOW, 50, 86, 28, 7)
    pen.stroke(rgb("#9A6B43"), 6, (50, 32), (47, 13))
    pen.shape(rgb("#7FD66B"), (52, 24), (60, 9), (78, 8), (70, 22))
    pen.oval(rgb("#F2555A"), 38, 57, 25, 30)
    pen.oval(rgb("#F2555A"), 62, 57, 25, 30)
    pen.oval(rgb("#FFA3A0"), 30, 47, 6, 10)
