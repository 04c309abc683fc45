"""What the hunter knows: its own square, or the eight around it."""

from collections.abc import Mapping

import numpy as np

from qarcade.core.compiling import compiled, natural
from qarcade.core.space import Fact, Space
from qarcade.games.game import Senses
from qarcade.games.treasure.island import MAX_SIDE, MOVES, STRIDE, Island, place_of

AROUND = ("up_left", "up", "up_right", "left", "right", "down_left", "down", "down_right")
SIGHTS = ("free", "treasure", "danger", "blocked")
# Pirates, cliffs and holes all look like danger, and a small prize looks like treasure.
SIGHT_OF_TILE = np.array([0, 1, 2, 2, 2, 1, 3, 3])


@compiled
def sense_square(island: Island) -> int:
    row, column = place_of(natural(island.hunter))
    return row + MAX_SIDE * column


@compiled
def sense_neighbours(island: Island) -> int:
    state = 0
    for down in (1, 0, -1):
        for right in (1, 0, -1):
            if down or right:
                tile = island.tiles[natural(island.hunter + down * STRIDE + right)]
                state = state * 4 + SIGHT_OF_TILE[tile]
    return state


def neighbours_in_words(facts: Mapping[str, str]) -> str:
    seen = {
        sight: [side.replace("_", "-") for side in AROUND if facts[f"tile_{side}"] == sight]
        for sight in SIGHTS[1:]
    }
    phrases = [f"{sight} {', '.join(sides)}" for sight, sides in seen.items() if sides]
    return "; ".join(phrases) or "free on all sides"


SQUARE = Senses(
    "square",
    Space((Fact("row", MAX_SIDE), Fact("column", MAX_SIDE)), MOVES),
    sense_square,
    tied_to=("cols", "rows"),
    ceilings=lambda values: {
        "row": int(values.get("rows", MAX_SIDE)) - 1,
        "column": int(values.get("cols", MAX_SIDE)) - 1,
    },
)
NEIGHBOURS = Senses(
    "neighbours",
    Space(tuple(Fact.among(f"tile_{side}", *SIGHTS) for side in AROUND), MOVES),
    sense_neighbours,
    neighbours_in_words,
)
