"""The island: its settings, its tiles, and how a random one is drawn.

A square is one number, `(row + 1) * stride + column + 1`. A ring of sea surrounds the board, so
looking at a neighbour needs no bounds check.
"""

import numpy as np

from qarcade.core.chance import below, uniform
from qarcade.core.compiling import compiled, natural
from qarcade.core.record import Ints, array
from qarcade.core.settings import reward, setting
from qarcade.games.game import World

MAX_SIDE = 64
SQUARES = (MAX_SIDE + 2) ** 2
FREE, TREASURE, PIRATE, CLIFF, HOLE, ROCK, SEA = range(7)

MOVES = ("up", "right", "down", "left")  # clockwise, so that turning is adding
UP, RIGHT, DOWN, LEFT = range(4)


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
    bounce: bool = setting(True, "Whether a move off the board goes the opposite way, or nowhere.")
    slip_chance: float = setting(0.0, "The chance that a move goes to one side instead.")
    patience: int = setting(4, "Steps allowed in a game, in board areas.", 1, 200)

    width: int  # of the map in play, and 0 until there is one
    height: int
    stride: int
    map_seed: int
    start: int
    chest: int
    hunter: int
    came_from: int
    stepped_on: int  # differs from `hunter` only after a fall off a cliff
    went: int  # the way it really went, which after a slip or a bounce is not the move
    pirates_met: int
    tiles: Ints = array(np.uint8, SQUARES)
    footprints: Ints = array(np.int32, SQUARES)  # visits in this game
    way_in: Ints = array(np.uint8, SQUARES)  # the way it was going on its first visit
    frontier: Ints = array(np.int16, SQUARES)  # the route search's queue


@compiled
def square_at(island: Island, row: int, column: int) -> int:
    return (row + 1) * island.stride + column + 1


@compiled
def place_of(island: Island, square: int) -> tuple[int, int]:
    """A square's (row, column)."""
    row, column = divmod(natural(square), natural(island.stride))
    return row - 1, column - 1


@compiled
def neighbour(island: Island, square: int, way: int) -> int:
    distance = 1 if way & 1 else island.stride
    return natural(square + distance * (2 * ((way == RIGHT) | (way == DOWN)) - 1))


@compiled
def way_back(island: Island) -> int:
    """The way to where the first footprints on the hunter's square came from, or -1."""
    return -1 if island.hunter == island.start else (int(island.way_in[island.hunter]) + 2) % 4


@compiled
def flood_with_sea(island: Island, width: int, height: int) -> None:
    island.width, island.height, island.stride = width, height, width + 2
    for square in range(island.stride * (height + 2)):
        island.tiles[square] = SEA


@compiled
def wipe_footprints(island: Island) -> None:
    for square in range(island.stride * (island.height + 2)):
        island.footprints[square] = 0


@compiled
def draw_map(island: Island) -> None:
    flood_with_sea(island, island.cols, island.rows)
    while True:
        for row in range(island.height):
            for column in range(island.width):
                tile = PIRATE if uniform(island) < island.pirates else FREE
                island.tiles[square_at(island, row, column)] = tile
        island.start = island.chest = random_square(island)
        while island.chest == island.start:
            island.chest = random_square(island)
        island.tiles[island.start], island.tiles[island.chest] = FREE, TREASURE
        if not island.safe_route or safe_route_length(island) > 0:
            return


@compiled
def random_square(island: Island) -> int:
    return square_at(island, below(island, island.height), below(island, island.width))


@compiled
def safe_route_length(island: Island) -> int:
    """The fewest moves from start to treasure on free squares, or 0. Uses up the footprints."""
    wipe_footprints(island)
    moves_to, queue = island.footprints, island.frontier
    queue[0], moves_to[island.start] = island.start, 1
    taken, queued = 0, 1
    while taken < queued:
        square = int(queue[taken])
        taken += 1
        for way in range(4):
            near = neighbour(island, square, way)
            if near == island.chest:
                return int(moves_to[square])
            if island.tiles[near] == FREE and moves_to[near] == 0:
                queue[queued], moves_to[near] = near, moves_to[square] + 1
                queued += 1
    return 0
