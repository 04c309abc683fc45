"""The rules of the treasure hunt, and of the textbook boards."""

from qarcade.core.chance import below, reseed, uniform
from qarcade.core.compiling import compiled, natural
from qarcade.games.game import Result
from qarcade.games.treasure.island import (
    CLIFF,
    HOLE,
    PIRATE,
    ROCK,
    SEA,
    TREASURE,
    Island,
    draw_map,
    neighbour,
    way_back,
    wipe_footprints,
)

OUTCOMES = ("found", "robbed", "fell", "timeout")
FOUND, ROBBED, FELL, TIMEOUT = range(4)


@compiled
def reset(island: Island) -> None:
    if island.new_maps or island.width == 0:
        if not island.new_maps:  # one map for all games, which no game's own luck may change
            reseed(island, island.map_seed)
        draw_map(island)
        if not island.new_maps:
            reseed(island, island.seed)
    wipe_footprints(island)
    island.hunter = island.came_from = island.stepped_on = island.start
    island.pirates_met = 0


@compiled
def step(island: Island, move: int) -> Result:
    way = move
    if island.slip_chance > 0 and uniform(island) < island.slip_chance:
        way = (move + 1 + 2 * below(island, 2)) % 4
    reward, terminated = walk(island, way)
    island.score += reward
    if not terminated and island.steps + 1 >= island.patience * island.width * island.height:
        island.outcome = TIMEOUT
        return reward, False, True
    return reward, terminated, False


@compiled
def walk(island: Island, way: int) -> tuple[float, bool]:
    """Go one square. Return the reward, and whether that ends the game."""
    here, tiles = natural(island.hunter), island.tiles
    square = neighbour(here, way)
    if tiles[square] >= ROCK:
        if tiles[square] == SEA and island.bounce:
            way = (way + 2) % 4
        square = here if tiles[neighbour(here, way)] >= ROCK else neighbour(here, way)
    tile, backtracks = tiles[square], island.backtrack_reward != 0 and way == way_back(island)
    island.went, island.came_from, island.stepped_on = way, here, square
    if tile == CLIFF:
        square = natural(island.start)
    been_here = island.footprints[square] > 0
    island.hunter = square
    island.footprints[square] += 1
    if not been_here:
        island.way_in[square], island.trodden[natural(island.trodden_count)] = way, square
        island.trodden_count += 1

    if tile == TREASURE:
        island.outcome = ROBBED if island.pirates_met else FOUND
        return island.treasure_reward, True
    if tile == HOLE:
        island.outcome = FELL
        return island.hole_reward, True
    if tile == CLIFF:
        return island.cliff_reward, False
    if tile == PIRATE:
        island.pirates_met += 1
        return island.pirate_reward, False  # costly, but the hunt goes on
    if been_here:  # discourages walking in circles
        extra = island.revisit_reward + (island.backtrack_reward if backtracks else 0.0)
        return island.step_reward + extra, False
    return island.step_reward, False
