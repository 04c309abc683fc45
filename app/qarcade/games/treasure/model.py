"""A fixed map as probabilities, found by making each possible move with the real rules.

A state is (whether it has met a pirate, row, column).
"""

from qarcade.core.compiling import Kernel, compiled
from qarcade.core.errors import UserError
from qarcade.core.record import Rows
from qarcade.games.model import ENDED, Branch, Model, add_branch
from qarcade.games.treasure.island import FREE, PIRATE, Island, place_of, square_at
from qarcade.games.treasure.rules import FOUND, walk


@compiled
def state_of(island: Island) -> int:
    row, column = place_of(island.hunter)
    return (min(island.pirates_met, 1) * island.height + row) * island.width + column


def list_branches(island: Island, branches: Rows) -> int:
    count, area = 0, island.width * island.height
    for state in range(2 * area):
        square = square_at(state % area // island.width, state % island.width)
        if island.tiles[square] != FREE and island.tiles[square] != PIRATE:
            continue
        for move in range(4):
            for turn in (0, 1, 3):
                island.hunter, island.pirates_met = square, state // area
                reward, ended = walk(island, (move + turn) % 4)
                chance = island.slip_chance / 2 if turn else 1 - island.slip_chance
                target = ENDED if ended else state_of(island)
                won = ended and island.outcome == FOUND
                count = add_branch(branches, count, state * 4 + move, chance, target, reward, won)
    return count


LIST_BRANCHES = Kernel(list_branches)


def model(island: Island) -> Model:
    if island.new_maps:
        raise UserError("no exact optimum: every game is on a new map that the hunter cannot see")
    extras = (island.revisit_reward, island.revisit_reward + island.backtrack_reward)
    # Footprints can be left out only if the best route never meets them.
    if any(extras) and (island.slip_chance or max(*extras, island.step_reward) > 0):
        raise UserError("no exact optimum: these rewards depend on every square visited so far")
    if max(island.step_reward, island.pirate_reward, island.cliff_reward) > 0:
        raise UserError("no exact optimum: with these rewards it pays to walk for ever")
    island.revisit_reward = island.backtrack_reward = 0.0
    shape, start = (1, 2, int(island.height), int(island.width)), int(state_of(island))
    branches = Branch.many(2 * shape[2] * shape[3] * 4 * 3 + 1)
    return Model(shape, 4, [branches[: LIST_BRANCHES(island, branches)]], {start: 1.0})
