"""The rules of the treasure hunt, and of the textbook boards."""

import numpy as np

from qarcade.core.chance import below, reseed, uniform
from qarcade.core.compiling import compiled, natural
from qarcade.games.game import Result
from qarcade.games.treasure.island import (
    CLIFF,
    DOWN,
    FREE,
    HOLE,
    PIRATE,
    PRIZE,
    ROCK,
    SEA,
    STRIDE,
    UP,
    Island,
    distance,
    draw_map,
    nearest,
    neighbour,
    way_back_from,
    wipe_footprints,
)

OUTCOMES = ("found", "robbed", "fell", "timeout", "prize")
FOUND, ROBBED, FELL, TIMEOUT, TOOK_PRIZE = range(5)


@compiled
def reset(island: Island) -> None:
    if island.new_maps or island.width == 0:
        if not island.new_maps:  # one map for all games, which no game's own luck may change
            reseed(island, island.map_seed)
        draw_map(island)
        if not island.new_maps:
            reseed(island, island.seed)
    if island.start_count > 1:
        island.start = island.starts[below(island, island.start_count)]
    wipe_footprints(island)
    place_hunter(island, island.start)
    island.came_from = island.stepped_on = island.start
    island.pirates_met = 0
    island.step_limit = island.patience * island.width * island.height


@compiled
def step(island: Island, move: int) -> Result:
    way = move
    if island.slip_chance > 0 and uniform(island) < island.slip_chance:
        way = (move + 1 + 2 * below(island, 2)) % 4
    reward, terminated = walk(island, way)
    island.score += reward
    if not terminated and island.steps + 1 >= island.step_limit:
        island.outcome = TIMEOUT
        return reward, False, True
    return reward, terminated, False


@compiled
def walk(island: Island, way: int) -> tuple[float, bool]:
    """Make a move that does not slip. Return the reward, and whether that ends the game."""
    here = natural(island.hunter)
    island.set_off = way
    square = neighbour(here, way)
    if island.tiles[square] >= ROCK or island.is_windy:  # otherwise it lands just there
        if island.tiles[square] == SEA and island.bounce:
            way = (way + 2) % 4
        square = destination(island, here, way)
    tile = island.tiles[square]
    island.went, island.came_from, island.stepped_on = way, here, square
    if tile == CLIFF:
        square = nearest_start(island, square)
    been_here = island.footprints[square] > 0
    island.hunter = square
    island.footprints[square] += 1
    if not been_here:
        island.way_in[square], island.trodden[natural(island.trodden_count)] = way, square
        island.trodden_count += 1

    if tile != FREE:
        reward, ends = meet(island, tile)
    elif been_here:  # discourages walking in circles
        backtracks = island.backtrack_reward != 0 and way == way_back_from(island, here)
        extra = island.revisit_reward + (island.backtrack_reward if backtracks else 0.0)
        reward, ends = island.step_reward + extra, False
    else:
        reward, ends = island.step_reward, False
    if island.closer_reward != 0 or island.chest_count > 1:
        distance_before = distance(here, island.chest)
        place_hunter(island, square)
        reward += island.closer_reward * (distance_before - distance(square, island.chest))
    return reward, ends


@compiled
def meet(island: Island, tile: int) -> tuple[float, bool]:
    """The reward for stepping on a tile that is not free, and whether that ends the game."""
    if tile == PIRATE:
        island.pirates_met += 1
        return island.pirate_reward, False  # costly, but the hunt goes on
    if tile == CLIFF:
        return island.cliff_reward, False
    if tile == HOLE:
        island.outcome = FELL
        return island.hole_reward, True
    if tile == PRIZE:
        island.outcome = TOOK_PRIZE
        return island.prize_reward, True
    island.outcome = ROBBED if island.pirates_met else FOUND
    return island.treasure_reward, True


@compiled
def destination(island: Island, here: int, way: int) -> int:
    """Where a move lands. The wind of the column that it leaves blows it over all but rocks."""
    square, wind = here, int(np.int64(island.wind[here % STRIDE]))
    if way == DOWN and wind > 0:
        wind -= 1  # the two cancel, also at the bottom edge
    else:
        square = unless_blocked(island, here, way)
    for _ in range(wind):
        square = unless_blocked(island, square, UP)
    return square


@compiled
def unless_blocked(island: Island, here: int, way: int) -> int:
    square = neighbour(here, way)
    return here if island.tiles[square] >= ROCK else square


@compiled
def nearest_start(island: Island, square: int) -> int:
    if island.start_count > 1:
        return natural(nearest(island.starts, island.start_count, square))
    return natural(island.start)


@compiled
def place_hunter(island: Island, square: int) -> None:
    island.hunter = square
    if island.chest_count > 1:
        island.chest = nearest(island.chests, island.chest_count, square)
