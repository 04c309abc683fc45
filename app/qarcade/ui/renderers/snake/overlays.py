"""What the snake senses, drawn on its board."""

import numpy as np
from pygame import FRect

from qarcade.games.snake.far_senses import EXITS
from qarcade.games.snake.rules import (
    DOWN,
    LEFT,
    MOVES,
    OFFSET,
    RIGHT,
    STRIDE,
    UP,
    Snake,
    heading_after,
)
from qarcade.games.snake.survey import lane_move
from qarcade.games.snake.turns import TURNS
from qarcade.ui.kit import sprites
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.theme import BAD, GOLD, GOOD, TEXT, rgb
from qarcade.ui.renderers.look import Insight
from qarcade.ui.renderers.snake.renderer import TURN, centres_of, grid_of

FATE_MARKS = {
    "dies": (sprites.cross, BAD),
    "loses tail": (sprites.disc, BAD),
    "splits": (sprites.disc, GOLD),
    "splits briefly": (sprites.disc, GOLD),
    "whole": (sprites.disc, GOOD),
}
APPLE_SIDES = {UP: "above", DOWN: "below", LEFT: "left", RIGHT: "right"}


def senses(canvas: Canvas, area: FRect, insight: Insight) -> str:
    snake, used = insight.world, insight.setup.senses
    grid, facts = grid_of(canvas, area, snake), used.space.read(insight.state)
    far_sighted = used.space.actions in (TURNS, EXITS)
    if far_sighted:
        names = enumerate(used.space.actions)
        seen = {
            insight.setup.to_move(snake, a): (facts[f"{n}_fate"], facts[f"{n}_to_apple"])
            for a, n in names
        }
    else:
        seen = {}
        for move, side in APPLE_SIDES.items():
            danger = facts.get(f"blocked_{side}") or facts[f"danger_{MOVES[move].lower()}"]
            seen[move] = ("dies" * int(danger), facts[f"apple_{side}"])
    head = centres_of(grid, [snake.head])
    for move, (fate, toward_apple) in seen.items():
        stride = centres_of(grid, [snake.head + OFFSET[move]]) - head
        if fate and not snake.over:
            art, colour = FATE_MARKS[fate]
            canvas.pictures(art, head + stride * 1.1, grid.cell * 0.42, colour)
        if toward_apple == "1" and not snake.over:
            canvas.pictures(
                sprites.chevron, head + stride * 1.7, grid.cell * 0.5, TEXT, turn=TURN[move]
            )
    if far_sighted:
        return "Blue keeps the space whole, yellow splits it, orange loses the tail. Arrow: apple."
    return "Crosses: danger. Arrows: which way the apple lies."


def reach(canvas: Canvas, area: FRect, insight: Insight) -> str:
    snake = insight.world
    free = snake.blocked[: (snake.height + 2) * STRIDE].reshape(-1, STRIDE) == 0
    # The board as one long number, so that a flood spreads everywhere at once.
    open_bits = int.from_bytes(np.packbits(free, bitorder="little").tobytes(), "little")
    flood, before = 1 << int(snake.head), 0
    while flood != before:
        before = flood
        flood |= (flood << 1 | flood >> 1 | flood << STRIDE | flood >> STRIDE) & open_bits
    packed = np.frombuffer(flood.to_bytes(free.size // 8, "little"), np.uint8)
    reached = np.unpackbits(packed, bitorder="little").reshape(free.shape) > 0
    kinds = (free * (2 - reached))[1:-1, 1 : snake.width + 1]
    kinds[snake.apple // STRIDE - 1, snake.apple % STRIDE - 1] = 0
    colours = np.array([(0, 0, 0, 0), (*GOOD, 50), (*BAD, 120)])
    canvas.grid(grid_of(canvas, area, snake).area, colours[kinds])
    near, cut_off = (free & reached).sum(), (free & ~reached).sum()
    return f"Blue: {near:,} squares in reach. Orange: {cut_off:,} cut off."


def lanes(canvas: Canvas, area: FRect, insight: Insight) -> str:
    snake = insight.world
    grid = grid_of(canvas, area, snake)
    rows, cols = np.indices((snake.height, snake.width)) + 1
    squares = rows * STRIDE + cols
    row_moves = np.array([lane_move(snake, y * STRIDE, False) for y in (0, 1)])[rows % 2]
    column_moves = np.array([lane_move(snake, x, True) for x in (0, 1)])[cols % 2]
    for move, turn in TURN.items():
        leaving = squares[(row_moves == move) | (column_moves == move)]
        leaving = leaving[(snake.blocked[leaving] | snake.blocked[leaving + OFFSET[move]]) == 0]
        between = (centres_of(grid, leaving) + centres_of(grid, leaving + OFFSET[move])) / 2
        canvas.pictures(sprites.chevron, between, grid.cell * 0.36, rgb("#4E8577"), turn=turn)
    return "Each row and each column runs one way, so each square has two exits."


def point_at(canvas: Canvas, area: FRect, snake: Snake, move: int) -> None:
    grid, way = grid_of(canvas, area, snake), heading_after(snake, move)
    ahead = centres_of(grid, [snake.head + OFFSET[way]])
    canvas.pictures(sprites.arrow, ahead, grid.cell * 0.8, GOLD, turn=TURN[way])
