"""Senses for maps that the hunter has never seen: what is around it, and its own footprints."""

from collections.abc import Mapping

import numpy as np

from qarcade.core.compiling import compiled
from qarcade.core.space import Fact, Space
from qarcade.games.game import Senses
from qarcade.games.treasure.island import (
    FREE,
    MOVES,
    TREASURE,
    Island,
    neighbour,
    place_of,
    way_back,
)

SIDE_SIGHTS = ("blocked", "treasure", "new", "way back", "trodden")
BLOCKED, CHEST, NEW, WAY_BACK, TRODDEN = range(5)
CORNERS = ("up_right", "down_right", "down_left", "up_left")


@compiled
def sight(island: Island, square: int) -> int:
    """Pirates, rocks and the sea all look blocked, though nothing stops it from trying them."""
    tile = island.tiles[square]
    if tile == TREASURE:
        return CHEST
    return BLOCKED if tile != FREE else TRODDEN if island.footprints[square] else NEW


@compiled
def sense_tracks(island: Island) -> int:
    here, sides, corners = island.hunter, 0, 0
    for way in (3, 2, 1, 0):
        side = neighbour(here, way)
        seen = sight(island, side)
        if seen == TRODDEN and way == way_back(island):
            seen = WAY_BACK
        sides = sides * 5 + seen
        corner = sight(island, neighbour(side, (way + 1) % 4))
        corners = corners * 3 + (0 if corner == TRODDEN else corner)
    return sides + 5**4 * corners


@compiled
def sense_bearing(island: Island) -> int:
    row, column = place_of(island.hunter)
    chest_row, chest_column = place_of(island.chest)
    bearing = 1 + np.sign(chest_row - row) + 3 * (1 + np.sign(chest_column - column))
    return int(sense_tracks(island) + 5**4 * 3**4 * bearing)


def in_words(facts: Mapping[str, str]) -> str:
    phrases = [", ".join(f"{way} {facts[f'sees_{way}']}" for way in MOVES)]
    for seen in ("treasure", "new"):
        if corners := [name.replace("_", "-") for name in CORNERS if facts[f"sees_{name}"] == seen]:
            phrases.append(f"{seen} {', '.join(corners)}")
    if "chest_row" in facts:
        ways = [facts[name] for name in ("chest_row", "chest_column") if facts[name] != "level"]
        phrases.append(f"chest lies {' and '.join(ways) or 'here'}")
    return "; ".join(phrases)


TRACK_FACTS = (
    *(Fact.among(f"sees_{way}", *SIDE_SIGHTS) for way in MOVES),
    *(Fact.among(f"sees_{corner}", "other", "treasure", "new") for corner in CORNERS),
)
BEARING_FACTS = (
    Fact.among("chest_row", "up", "level", "down"),
    Fact.among("chest_column", "left", "level", "right"),
)
TRACKS = Senses("tracks", Space(TRACK_FACTS, MOVES), sense_tracks, in_words)
BEARING = Senses("bearing", Space(TRACK_FACTS + BEARING_FACTS, MOVES), sense_bearing, in_words)
