"""Laying a map on the island, reading it back, and saying what is on it."""

from functools import lru_cache

import numpy as np

from qarcade.core.record import Ints
from qarcade.core.settings import Value
from qarcade.games.game import Maps
from qarcade.games.treasure.island import (
    FREE,
    PIRATE,
    STRIDE,
    TREASURE,
    Island,
    place_of,
    set_size,
    square_at,
)
from qarcade.games.treasure.layout import KINDS, Layout
from qarcade.games.treasure.map_text import tidy
from qarcade.games.treasure.rules import destination

TILES = {letter: kind.tile for letter, kind in KINDS.items()}
LETTERS = {tile: letter for letter, tile in TILES.items() if letter != "S"}


def measure(text: str) -> dict[str, Value]:
    layout = Layout.of(text)
    return {"cols": layout.width, "rows": layout.height, "new_maps": False}


def board(island: Island, squares: Ints) -> Ints:
    """The island's `tiles` or `footprints` as rows and columns, without the sea."""
    return squares.reshape(-1, STRIDE)[1 : island.height + 1, 1 : island.width + 1]


def winds(island: Island) -> Ints:
    """The wind in each column."""
    return island.wind[1 : island.width + 1]


def starts_of(island: Island) -> list[int]:
    """The squares where a game may begin. A random map has one."""
    return list(island.starts[: island.start_count].tolist() or [int(island.start)])


def install(island: Island, text: str | None, map_seed: int) -> None:
    island.map_seed = map_seed
    if text is None:
        return
    layout = Layout.of(text)
    set_size(island, layout.width, layout.height)
    board(island, island.tiles)[:] = [[TILES[letter] for letter in row] for row in layout.rows]
    winds(island)[:] = [int(digit) for digit in layout.wind] or 0
    island.is_windy = bool(winds(island).any())
    starts, chests = ([square_at(*place) for place in layout.places(letter)] for letter in "ST")
    island.starts[: len(starts)], island.start_count, island.start = starts, len(starts), starts[0]
    island.chests[: len(chests)], island.chest_count, island.chest = chests, len(chests), chests[0]


def read_back(island: Island) -> str:
    letters = np.array([LETTERS[tile] for tile in sorted(LETTERS)])[board(island, island.tiles)]
    for start in starts_of(island):
        letters[place_of(start)] = "S"
    return str(Layout(tuple("".join(row) for row in letters), "".join(map(str, winds(island)))))


@lru_cache(maxsize=8)
def route_lengths(text: str, past_pirates: bool = False) -> tuple[int, ...]:
    """The fewest moves from each start to a treasure, or 0 where there is no way."""
    island = Island.new()
    install(island, text, 0)
    walkable = np.isin(island.tiles, (FREE, PIRATE) if past_pirates else FREE)
    leads_to: dict[int, list[int]] = {}
    for square in np.flatnonzero(walkable).tolist():
        for way in range(4):
            leads_to.setdefault(int(destination(island, square, way)), []).append(square)
    queue = np.flatnonzero(island.tiles == TREASURE).tolist()
    moves_left = dict.fromkeys(queue, 0)
    for square in queue:  # breadth first, backward from the treasures
        for before in leads_to.get(square, ()):
            if before not in moves_left:
                moves_left[before] = moves_left[square] + 1
                queue.append(before)
    return tuple(moves_left.get(start, 0) for start in starts_of(island))


def describe(text: str) -> str:
    """How a map was read: its size, and the count of each tile by name."""
    layout = Layout.of(text)
    counts = [(len(layout.places(letter)), kind.name) for letter, kind in KINDS.items()]
    parts = [f"{count:,} {name}{'' if count == 1 else 's'}" for count, name in counts if count]
    if layout.wind:
        parts.append("wind")
    size = f"{layout.width}×{layout.height}"
    return f"The map is {size}, with {', '.join(parts[:-1])} and {parts[-1]}."


def warn(text: str) -> str:
    """A sentence if the treasure cannot be reached, and otherwise nothing."""
    lengths = route_lengths(text, past_pirates=True)
    if all(lengths):
        return ""
    where = f"{lengths.count(0)} of the {len(lengths)} starts" if len(lengths) > 1 else "the start"
    return f"The treasure cannot be reached from {where}."


MAPS = Maps(
    settings=("cols", "rows", "pirates", "safe_route", "new_maps"),
    tidy=tidy,
    measure=measure,
    install=install,
    read_back=read_back,
    is_fixed=lambda island: not island.new_maps,
    describe=describe,
    warn=warn,
)
