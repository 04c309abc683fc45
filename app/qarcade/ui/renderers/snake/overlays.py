"""What the snake senses, drawn on its board."""

import numpy as np
from pygame import FRect

from qarcade.games.snake.far_senses import LANES, SPACE
from qarcade.games.snake.network_senses import THIRTEEN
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
from qarcade.games.snake.senses import BYTE
from qarcade.games.snake.survey import lane_move
from qarcade.ui.kit import sprites
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.theme import BAD, GOLD, GOOD, TEXT, rgb
from qarcade.ui.renderers.look import Insight, Key, Overlay, square
from qarcade.ui.renderers.snake.renderer import TURN, centres_of, grid_of

DANGER = Key(sprites.cross, BAD, "danger")
TO_APPLE = Key(sprites.chevron, TEXT, "the way to the apple")
SPLITS = Key(sprites.wedge, GOLD, "splits the space")
FATES = {
    "dies": DANGER._replace(meaning="dies"),
    "loses tail": Key(square, BAD, "loses its tail"),
    "splits": SPLITS,
    "splits briefly": SPLITS,
    "whole": Key(sprites.disc, GOOD, "keeps the space whole"),
}
APPLE_SIDES = {UP: "above", DOWN: "below", LEFT: "left", RIGHT: "right"}
LANE = rgb("#4E8577")


def near_senses(canvas: Canvas, area: FRect, insight: Insight) -> str:
    facts = insight.setup.senses.space.read(insight.state)
    for move, side in APPLE_SIDES.items():
        danger = facts.get(f"blocked_{side}") or facts[f"danger_{MOVES[move].lower()}"]
        fate = DANGER if danger != "0" else None
        _mark(canvas, area, insight.world, move, fate, facts[f"apple_{side}"] == "1")
    return "It senses only what is marked."


def far_senses(canvas: Canvas, area: FRect, insight: Insight) -> str:
    snake, space = insight.world, insight.setup.senses.space
    facts = space.read(insight.state)
    for action, name in enumerate(space.actions):
        move, fate = insight.setup.to_move(snake, action), FATES[facts[f"{name}_fate"]]
        _mark(canvas, area, snake, move, fate, facts[f"{name}_to_apple"] == "1")
    return "It is told what each move would do."


def _mark(
    canvas: Canvas, area: FRect, snake: Snake, move: int, fate: Key | None, to_apple: bool
) -> None:
    if snake.over:
        return
    grid = grid_of(canvas, area, snake)
    head = centres_of(grid, [snake.head])
    stride = centres_of(grid, [snake.head + OFFSET[move]]) - head
    if fate:
        canvas.pictures(fate.art, head + stride * 1.1, grid.cell * 0.42, fate.colour)
    if to_apple:
        place = head + stride * 1.7
        canvas.pictures(TO_APPLE.art, place, grid.cell * 0.5, TO_APPLE.colour, turn=TURN[move])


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
    colours = np.array([(0, 0, 0, 0), (*canvas.ink(GOOD), 50), (*canvas.ink(BAD), 90)])
    grid = grid_of(canvas, area, snake)
    canvas.grid(grid.area, colours[kinds])
    cut_rows, cut_cols = np.nonzero(kinds == 2)
    canvas.pictures(sprites.cross, grid.centres(cut_rows, cut_cols), grid.cell * 0.3, BAD)
    near, cut_off = (free & reached).sum(), (free & ~reached).sum()
    return f"{near:,} squares are in reach, and {cut_off:,} cut off."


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
        canvas.pictures(sprites.chevron, between, grid.cell * 0.36, LANE, turn=turn)
    return "Each row and each column runs one way, so each square has two exits."


def point_at(canvas: Canvas, area: FRect, snake: Snake, move: int) -> None:
    grid, way = grid_of(canvas, area, snake), heading_after(snake, move)
    ahead = centres_of(grid, [snake.head + OFFSET[way]])
    canvas.pictures(sprites.arrow, ahead, grid.cell * 0.8, GOLD, turn=TURN[way])


SENSES_TIP = "Mark what the agent senses."
NEAR_SENSES = Overlay(
    SENSES_TIP, near_senses, lambda setup: setup.senses in (BYTE, THIRTEEN), (DANGER, TO_APPLE)
)
FAR_SENSES = Overlay(
    SENSES_TIP,
    far_senses,
    lambda setup: setup.senses in (SPACE, LANES),
    (*dict.fromkeys(FATES.values()), TO_APPLE),
)
REACH = Overlay(
    "Shade the squares that the head can still reach.",
    reach,
    legend=(Key(square, GOOD, "in reach"), Key(sprites.cross, BAD, "cut off")),
)
ONE_WAY = Overlay(
    "Show the one-way streets.",
    lanes,
    lambda setup: setup.senses is LANES,
    (Key(sprites.chevron, LANE, "the way that a lane runs"),),
)
