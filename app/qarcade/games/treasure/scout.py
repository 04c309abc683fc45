"""The scout: it sees the eight squares around it, has a compass, and remembers.

Its view is turned so that the compass points ahead, or ahead and to the right. So one lesson
serves for all four sides. A place is (squares ahead, squares to the right).
"""

from collections.abc import Mapping

import numpy as np

from qarcade.core.compiling import compiled, compiled_with, natural
from qarcade.core.record import Ints, array
from qarcade.core.space import Fact, WideSpace
from qarcade.games.game import Actions, Budget, Preset, Result, Rules, Senses
from qarcade.games.nearby import Place, block, name_of, named_groups
from qarcade.games.treasure import rules
from qarcade.games.treasure.island import (
    DOWN,
    FREE,
    LEFT,
    OFFSET,
    RIGHT,
    SQUARES,
    STRIDE,
    TREASURE,
    UP,
    Island,
    neighbour,
    place_of,
)

WAYS = ("ahead", "right", "back", "left")
PLACES = [(ahead, right) for ahead in range(-2, 3) for right in range(-2, 3) if ahead or right]
PLACE_COUNT = len(PLACES)
SIGHTS = ("unseen", "blocked", "free", "trodden", "treasure")
UNSEEN, BLOCKED, OPEN, TRODDEN, CHEST = range(5)
LOST_AFTER = np.array([1, 3, 6, 12, 24])  # steps in a row on trodden squares
FURTHEST = 3
FACTS = (
    *(Fact.among(name_of(place), *SIGHTS) for place in PLACES),
    # Of the free squares next to it, how many it last stood on earlier than on this one, or never.
    *(Fact(f"fresher_than_{way}", 4) for way in WAYS),
    Fact.among("compass", "ahead", "ahead_right"),
    # Once the compass has read level with the chest, it knows how far off that line is. 0 before.
    Fact("line_ahead", FURTHEST + 1),
    Fact("line_right", FURTHEST + 1),
    Fact("lost", len(LOST_AFTER) + 1),
)


def toward(way: int, *places: Place) -> list[str]:
    """The names of places ahead, once they are turned to lie that way."""
    for _ in range(way):
        places = tuple((-right, ahead) for ahead, right in places)
    return list(map(name_of, places))


NEXT = [toward(way, (1, 0))[0] for way in range(4)]
AGES = [f"fresher_than_{way}" for way in WAYS]
LINES = ["compass", "line_ahead", "line_right"]
TABLES = {
    "next squares": [*NEXT, *AGES, "compass"],
    "lost": [*NEXT, *AGES, "lost"],
    "compass": ["compass", "lost"],
    "bearing": [*NEXT, *LINES],
}
for way, word in enumerate(WAYS):
    TABLES[f"near {word}"] = [*toward(way, (1, -1), (1, 0), (1, 1), (2, 0)), AGES[way], "compass"]
    TABLES[f"wide {word}"] = toward(way, *block(1, 0))
    TABLES[f"corner {word}"] = [*toward(way, (1, 0), (1, 1), (0, 1)), *LINES]

MARGIN = 2 * STRIDE  # `seen` reaches this far past the sea, so a look needs no bounds check
OFFSETS = np.array(  # [facing, place]
    [
        [ahead * OFFSET[facing] + right * OFFSET[(facing + 1) % 4] for ahead, right in PLACES]
        for facing in range(4)
    ]
)
UNKNOWN = -1


class Scout(Island):
    seen: Ints = array(np.uint8, SQUARES + 2 * MARGIN)
    last_here: Ints = array(np.int32, SQUARES)  # the value of `clock`, or 0 if it never was
    clock: int
    lost: int  # steps since it last stood on a new square
    chest_row: int  # UNKNOWN until the compass has read level
    chest_column: int
    facts: Ints = array(np.int32, len(FACTS))


@compiled
def start_afresh(scout: Scout) -> None:
    rules.reset(scout)
    scout.seen[: (scout.height + 2) * STRIDE + 2 * MARGIN] = UNSEEN
    for row in range(scout.height + 2):
        scout.last_here[row * STRIDE : row * STRIDE + scout.width + 2] = 0
    scout.clock, scout.lost, scout.chest_row, scout.chest_column = 0, 0, UNKNOWN, UNKNOWN
    look_around(scout)


@compiled
def step_and_note(scout: Scout, move: int) -> Result:
    result = rules.step(scout, move)
    look_around(scout)
    return result


@compiled
def look_around(scout: Scout) -> None:
    """Note what it sees from here. Pirates, rocks and the sea all look blocked."""
    here = natural(scout.hunter)
    scout.lost = scout.lost + 1 if scout.last_here[here] else 0
    scout.clock += 1
    scout.last_here[here] = scout.clock
    for down in (-STRIDE, 0, STRIDE):
        for right in (-1, 0, 1):
            square = natural(here + down + right)
            if scout.tiles[square] == FREE:
                scout.seen[MARGIN + square] = TRODDEN if scout.last_here[square] else OPEN
            else:
                scout.seen[MARGIN + square] = CHEST if scout.tiles[square] == TREASURE else BLOCKED

    row, column = place_of(here)
    down, right = compass(scout)
    if down == 0:
        scout.chest_row = row
    if right == 0:
        scout.chest_column = column


@compiled
def compass(scout: Scout) -> tuple[int, int]:
    """Whether the chest lies down (1) or up (−1), and right or left. It tells no distance."""
    row, column = place_of(natural(scout.hunter))
    chest_row, chest_column = place_of(natural(scout.chest))
    return int(np.sign(chest_row - row)), int(np.sign(chest_column - column))


@compiled
def facing(scout: Scout) -> int:
    down, right = compass(scout)
    if down < 0 and right >= 0:
        return UP
    if right > 0:
        return RIGHT
    return DOWN if down > 0 else LEFT


@compiled
def to_move(scout: Scout, action: int) -> int:
    return (facing(scout) + action) % 4


@compiled_with(_nrt=True)  # which numba asks of a function that returns an array
def sense(scout: Scout) -> Ints:
    facts, here, front = scout.facts, natural(scout.hunter), facing(scout)
    for i in range(PLACE_COUNT):
        facts[i] = scout.seen[natural(MARGIN + here + OFFSETS[front, i])]
    for action in range(4):
        stood, fresher = scout.last_here[neighbour(here, front + action)], 0
        for way in range(4):
            other = neighbour(here, way)
            fresher += int(scout.tiles[other] == FREE and scout.last_here[other] < stood)
        facts[PLACE_COUNT + action] = fresher

    row, column = place_of(here)
    down, right = compass(scout)
    rows_off = 0 if scout.chest_row == UNKNOWN else abs(scout.chest_row - row)
    columns_off = 0 if scout.chest_column == UNKNOWN else abs(scout.chest_column - column)
    is_upright, lost = front in (UP, DOWN), 0
    for steps in LOST_AFTER:
        lost += int(scout.lost >= steps)
    others = (
        int(down != 0 and right != 0),
        min(rows_off if is_upright else columns_off, FURTHEST),
        min(columns_off if is_upright else rows_off, FURTHEST),
        lost,
    )
    for i, digit in enumerate(others):
        facts[PLACE_COUNT + 4 + i] = digit
    return facts


def in_words(facts: Mapping[str, str]) -> str:
    sides = ", ".join(f"{way} {facts[name]}" for way, name in zip(WAYS, NEXT, strict=True))
    return f"chest lies {facts['compass'].replace('_', ' and ')}; {sides}"


SCOUT_SENSES = Senses("scout", WideSpace(FACTS, WAYS, named_groups(FACTS, TABLES)), sense, in_words)

SCOUT = Preset(
    "scout",
    "Remembers what it has seen, and learns to search new maps by itself.",
    SCOUT_SENSES,
    Budget(steps=20_000_000),
    opening_speed=20_000,
    settings={
        **{"new_maps": True, "alpha": 0.3, "alpha_halflife": 3000, "gamma": 1, "trace_decay": 0.7},
        **{"epsilon": 0.01, "epsilon_decay": 0.9999999},
    },
    agent="linear",
    test_episodes=10_000,
    actions=Actions(WAYS, to_move),
    rules=Rules(Scout, start_afresh, step_and_note),
)
