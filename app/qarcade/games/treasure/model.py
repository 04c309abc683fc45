"""A fixed map as probabilities, found by making each possible move with the real rules.

A state is a square, counted along the rows.
"""

import numpy as np

from qarcade.core.compiling import Kernel, compiled
from qarcade.core.errors import UserError
from qarcade.core.record import Rows
from qarcade.games.model import ENDED, Branch, Model, add_branch
from qarcade.games.treasure.island import FREE, PIRATE, Island, place_of, square_at
from qarcade.games.treasure.layout import Layout
from qarcade.games.treasure.maps import read_back, starts_of
from qarcade.games.treasure.rules import FOUND, place_hunter, walk

TURNS = (0, 1, 3)  # as meant, or slipping to the right or the left
FOOTPRINTS_MATTER = "these rewards depend on every square visited so far"


@compiled
def state_at(island: Island, square: int) -> int:
    row, column = place_of(square)
    return row * island.width + column


@compiled
def chance_of(island: Island, turn: int) -> float:
    return island.slip_chance / 2 if turn else 1 - island.slip_chance


def ways_of(island: Island, move: int) -> list[int]:
    """The ways that a move can set off, in the order of its branches."""
    return [(move + turn) % 4 for turn in TURNS if chance_of(island, turn) > 0]


def list_branches(island: Island, branches: Rows) -> int:
    count = 0
    for state in range(island.width * island.height):
        square = square_at(state // island.width, state % island.width)
        if island.tiles[square] != FREE and island.tiles[square] != PIRATE:
            continue
        for move in range(4):
            for turn in TURNS:
                if chance_of(island, turn) == 0:
                    continue
                place_hunter(island, square)
                island.pirates_met = 0
                reward, ended = walk(island, (move + turn) % 4)
                target = ENDED if ended else state_at(island, island.hunter)
                won, chance = ended and island.outcome == FOUND, chance_of(island, turn)
                branches[count].spoils = island.pirates_met > 0
                count = add_branch(branches, count, state * 4 + move, chance, target, reward, won)
    return count


LIST_BRANCHES = Kernel(list_branches)


def model(island: Island) -> Model:
    if island.new_maps:
        raise UserError("no exact optimum: every game is on a new map that the hunter cannot see")
    # Footprints can be left out only if the best route never meets them.
    extras = (island.revisit_reward, island.revisit_reward + island.backtrack_reward)
    others = (island.step_reward, island.pirate_reward, island.cliff_reward)
    has_footprints = any(extras)
    if has_footprints and (island.slip_chance or max(*extras, *others) > 0):
        raise UserError(f"no exact optimum: {FOOTPRINTS_MATTER}")
    island.revisit_reward = island.backtrack_reward = 0.0
    height, width = int(island.height), int(island.width)
    starts = [int(state_at(island, square)) for square in starts_of(island)]
    rows, columns = np.ogrid[:height, :width]
    branches = Branch.many(height * width * 4 * len(TURNS) + 1)
    count = LIST_BRANCHES.for_size(len(branches))(island, branches)
    return Model(
        (1, height, width),
        4,
        [branches[:count]],
        dict.fromkeys(starts, 1 / len(starts)),
        caveat="Revisits are not counted: the best route makes none." if has_footprints else "",
        step_limit=int(island.step_limit),
        facts={"row": rows, "column": columns},
        grid=Layout.of(read_back(island)).rows,
        if_endless=FOOTPRINTS_MATTER if has_footprints else "",
    )
