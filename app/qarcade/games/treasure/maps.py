"""Maps as text: a row a line, a letter a tile."""

import numpy as np

from qarcade.core.errors import UserError
from qarcade.core.record import Ints
from qarcade.core.settings import Value
from qarcade.games.game import Maps
from qarcade.games.treasure.island import (
    CLIFF,
    FREE,
    HOLE,
    MAX_SIDE,
    PIRATE,
    ROCK,
    STRIDE,
    TREASURE,
    Island,
    place_of,
    set_size,
    square_at,
)

LETTERS = {FREE: ".", TREASURE: "T", PIRATE: "P", CLIFF: "C", HOLE: "H", ROCK: "#"}
TILES = {letter: tile for tile, letter in LETTERS.items()} | {"S": FREE}
# F and G are the letters of Gymnasium's lakes. The rest is what people put between tiles.
PLAIN_LETTERS = str.maketrans("FG", ".T", " \t,;\"'")


def tidy(text: str) -> str:
    """Check a map as a person typed it, and return it in plain form."""
    lines = enumerate(text.upper().translate(PLAIN_LETTERS).splitlines(), start=1)
    rows = {number: row for number, row in lines if row}
    if not rows:
        raise UserError("the map is empty")
    width = len(next(iter(rows.values())))
    if not (2 <= width <= MAX_SIDE and 2 <= len(rows) <= MAX_SIDE):
        raise UserError(f"the map is {width} by {len(rows)}, but a side must be 2 to {MAX_SIDE}")
    for number, row in rows.items():
        if strangers := [letter for letter in row if letter not in TILES]:
            raise UserError(
                f"line {number}: {strangers[0]!r} is not one of the tiles S T . P # C H"
            )
        if len(row) != width:
            raise UserError(f"line {number}: {len(row)} tiles, but the first row has {width}")
    for letter, name in (("S", "start"), ("T", "treasure")):
        found = [number for number, row in rows.items() for _ in range(row.count(letter))]
        if not found:
            raise UserError(f"the map has no {name} ({letter})")
        if len(found) > 1:
            raise UserError(f"line {found[1]}: a second {name} ({letter})")
    return "\n".join(rows.values())


def measure(layout: str) -> dict[str, Value]:
    rows = layout.splitlines()
    return {"cols": len(rows[0]), "rows": len(rows), "new_maps": False}


def board(island: Island, squares: Ints) -> Ints:
    """The island's `tiles` or `footprints` as rows and columns, without the sea."""
    return squares.reshape(-1, STRIDE)[1 : island.height + 1, 1 : island.width + 1]


def install(island: Island, layout: str | None, map_seed: int) -> None:
    island.map_seed = map_seed
    if layout is None:
        return
    rows = layout.splitlines()
    set_size(island, len(rows[0]), len(rows))
    board(island, island.tiles)[:] = [[TILES[letter] for letter in row] for row in rows]
    letters = "".join(rows)
    island.start = square_at(*divmod(letters.index("S"), len(rows[0])))
    island.chest = square_at(*divmod(letters.index("T"), len(rows[0])))


def read_back(island: Island) -> str:
    letters = np.array([LETTERS[tile] for tile in sorted(LETTERS)])[board(island, island.tiles)]
    letters[place_of(island.start)] = "S"
    return "\n".join("".join(row) for row in letters)


MAPS = Maps(
    settings=("cols", "rows", "pirates", "safe_route", "new_maps"),
    tidy=tidy,
    measure=measure,
    install=install,
    read_back=read_back,
    is_fixed=lambda island: not island.new_maps,
)
