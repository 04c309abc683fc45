"""The island: its settings, its tiles, and how a random one is drawn.

A square is one number, `(row + 1) * STRIDE + column + 1`. A ring of sea surrounds the board, so
looking at a neighbour needs no bounds check.
"""

import numpy as np

from qarcade.core.chance import DRAW_RANGE, below, two_draws
from qarcade.core.compiling import compiled, natural
from qarcade.core.record import Ints, array
from qarcade.core.settings import reward, setting
from qarcade.games.game import World

MAX_SIDE = 64
STRIDE = 128
SQUARES = STRIDE * (MAX_SIDE + 2)
FREE, TREASURE, PIRATE, CLIFF, HOLE, PRIZE, ROCK, SEA = range(8)  # from ROCK on, they block

MOVES = ("up", "right", "down", "left")  # clockwise, so that turning is adding
UP, RIGHT, DOWN, LEFT = range(4)
OFFSET = np.array([-STRIDE, 1, STRIDE, -1])


class Island(World):
    cols: int = setting(10, "A random map's width, in squares.", 2, MAX_SIDE)
    rows: int = setting(10, "A random map's height, in squares.", 2, MAX_SIDE)
    pirates: float = setting(0.35, "The share of a random map's squares with a pirate.", 0, 0.5)
    safe_route: bool = setting(True, "Whether random maps must have a pirate-free route.")
    new_maps: bool = setting(False, "Whether every game is on a new random map.")
    treasure_reward: float = reward(100, "The reward for finding the treasure.")
    pirate_reward: float = reward(-50, "The reward for meeting a pirate.")
    step_reward: float = reward(-1, "The reward for stepping on a free square.")
    revisit_reward: float = reward(0, "What is added when it has stood on that square before.")
    backtrack_reward: float = reward(0, "What is also added for going back the way it first came.")
    cliff_reward: float = reward(-100, "The reward for falling off a cliff, back to the start.")
    hole_reward: float = reward(0, "The reward for falling into a hole, which ends the game.")
    prize_reward: float = reward(10, "The reward for taking a small prize, which ends the game.")
    closer_reward: float = reward(
        0, "What is added for a step nearer the chest, and taken off for a step away."
    )
    bounce: bool = setting(True, "Whether a move off the board goes the opposite way, or nowhere.")
    slip_chance: float = setting(0.0, "The chance that a move goes to one side instead.")
    patience: int = setting(4, "Steps allowed in a game, in board areas.", 1, 200)

    width: int  # of the map in play, and 0 until there is one
    height: int
    map_seed: int
    start_count: int  # of a given map, which may have several
    chest_count: int
    is_windy: bool
    step_limit: int
    start: int  # of this game
    chest: int  # the nearest one
    hunter: int
    came_from: int
    stepped_on: int  # differs from `hunter` only after a fall off a cliff
    set_off: int  # the way it set off, which after a slip is not the move
    went: int  # the way it really went, which after a bounce is the opposite one
    pirates_met: int
    tiles: Ints = array(np.uint8, SQUARES)
    footprints: Ints = array(np.int32, SQUARES)  # visits in this game
    way_in: Ints = array(np.uint8, SQUARES)  # the way it was going on its first visit
    trodden: Ints = array(np.uint16, MAX_SIDE**2 + 1)  # the squares with footprints, in order
    trodden_count: int
    starts: Ints = array(np.uint16, MAX_SIDE**2)
    chests: Ints = array(np.uint16, MAX_SIDE**2)
    wind: Ints = array(np.uint8, STRIDE)  # the squares that each column blows a move upward


@compiled
def square_at(row: int, column: int) -> int:
    return natural((row + 1) * STRIDE + column + 1)


@compiled
def place_of(square: int) -> tuple[int, int]:
    """A square's (row, column)."""
    return square // STRIDE - 1, square % STRIDE - 1


@compiled
def neighbour(square: int, way: int) -> int:
    return natural(square + OFFSET[way & 3])


@compiled
def distance(one: int, other: int) -> int:
    """In moves, if nothing were in the way."""
    return abs(one // STRIDE - other // STRIDE) + abs(one % STRIDE - other % STRIDE)


@compiled
def nearest(squares: Ints, count: int, to: int) -> int:
    """Among the first `count` squares."""
    best = int(np.int64(squares[0]))
    for n in range(1, count):
        square = int(np.int64(squares[n]))
        if distance(square, to) < distance(best, to):
            best = square
    return best


@compiled
def way_back(island: Island) -> int:
    """From the hunter's square."""
    return way_back_from(island, natural(island.hunter))


@compiled
def way_back_from(island: Island, square: int) -> int:
    """The way to where the hunter first entered a square from, or -1 at the start."""
    return -1 if square == island.start else (int(island.way_in[square]) + 2) % 4


@compiled
def set_size(island: Island, width: int, height: int) -> None:
    """A board of a new size is all sea, until its tiles are laid."""
    if width != island.width or height != island.height:
        island.width, island.height = width, height
        island.tiles[:] = SEA


@compiled
def wipe_footprints(island: Island) -> None:
    """All but those on the start."""
    for n in range(island.trodden_count):
        island.footprints[island.trodden[n]] = 0
    island.footprints[island.start], island.trodden[0], island.trodden_count = 1, island.start, 1


@compiled
def draw_map(island: Island) -> None:
    set_size(island, island.cols, island.rows)
    odds = int(island.pirates * DRAW_RANGE)
    while True:
        for row in range(island.height):
            for column in range(0, island.width, 2):
                one, other = two_draws(island)
                island.tiles[square_at(row, column)] = PIRATE * (one < odds)
                island.tiles[square_at(row, column + 1)] = PIRATE * (other < odds)
            island.tiles[square_at(row, island.width)] = SEA  # an odd width overshoots
        island.start = island.chest = random_square(island)
        while island.chest == island.start:
            island.chest = random_square(island)
        island.tiles[island.start], island.tiles[island.chest] = FREE, TREASURE
        if not island.safe_route or safe_route_length(island) > 0:
            return


@compiled
def random_square(island: Island) -> int:
    return square_at(below(island, island.height), below(island, island.width))


@compiled
def safe_route_length(island: Island) -> int:
    """The fewest moves from start to treasure on free squares, or 0. Uses up the footprints."""
    wipe_footprints(island)
    moves_to, queue = island.footprints, island.trodden
    taken, queued = 0, 1
    while taken < queued and moves_to[island.chest] == 0:
        square = int(np.int64(queue[natural(taken)]))
        taken += 1
        for way in range(4):
            near = neighbour(square, way)
            # Sums in place of an `if`, which the processor could not predict.
            reached = (island.tiles[near] <= TREASURE) & (moves_to[near] == 0)
            moves_to[near] += reached * (moves_to[square] + 1)
            queue[natural(queued)] = near
            queued += int(reached)
    island.trodden_count = queued
    return max(int(moves_to[island.chest]) - 1, 0)
