"""Random treasure maps with every kind of obstacle, and random edits to them."""

import random

from qarcade.games.treasure.maps import route_lengths

OBSTACLES = "HC#P"


def random_map(chance: random.Random, least_side: int = 4, most_side: int = 64) -> str:
    """Up to two squares in five are obstacles, and there is a safe route."""
    rows, cols = (chance.randint(least_side, most_side) for _ in range(2))
    while True:
        share, mix = chance.uniform(0.05, 0.4), [chance.random() for _ in OBSTACLES]
        tiles = [
            chance.choices(OBSTACLES, mix)[0] if chance.random() < share else "."
            for _ in range(rows * cols)
        ]
        start, chest = chance.sample(range(len(tiles)), 2)
        tiles[start], tiles[chest] = "S", "T"
        text = "\n".join("".join(tiles[at : at + cols]) for at in range(0, len(tiles), cols))
        if all(route_lengths(text)):
            return text


def edited(text: str, chance: random.Random) -> str:
    """Add obstacles, clear some, or move the start or the chest. There is still a safe route."""
    while True:
        tiles, brush = list(text), chance.choice("HC#P..ST")
        squares = [at for at, tile in enumerate(tiles) if tile not in "ST\n"]
        if brush in "ST":
            tiles[tiles.index(brush)] = "."
        for at in chance.sample(squares, 1 if brush in "ST" else 1 + len(squares) // 10):
            tiles[at] = brush
        if all(route_lengths("".join(tiles))):
            return "".join(tiles)
