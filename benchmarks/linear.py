"""Hand rules on the senses of `bare` and `scout`, to set beside what those learn."""

from qarcade.core.compiling import compiled
from qarcade.core.record import Ints
from qarcade.core.space import Fact
from qarcade.games.snake import bare
from qarcade.games.treasure import scout

LEFT, STRAIGHT, RIGHT = range(3)


def places(facts: tuple[Fact, ...], *names: str) -> tuple[int, ...]:
    return tuple(map([fact.name for fact in facts].index, names))


GAP_AHEAD, GAP_RIGHT, DEPTH, SIDE = places(bare.FACTS, *bare.GAPS, "apple_depth", "apple_side")
NEXT_SQUARE = places(bare.FACTS, "left_1", "ahead_1", "right_1")
BLOCK_AHEAD = places(bare.FACTS, "ahead_1", "ahead_2", "ahead_1_left_1", "ahead_2_left_1")
BLOCK_RIGHT = places(bare.FACTS, "right_1", "right_2", "ahead_1_right_1", "ahead_1_right_2")
# Where the body came into this block, and the way that it then runs: by `at_corner`.
BESIDE_EXIT = places(bare.FACTS, "ahead_1_right_1", "ahead_1_left_1")
RETURNING = (bare.SIGHTS.index("leftward"), bare.SIGHTS.index("backward"))
SIGHTS, AGES = places(scout.FACTS, *scout.NEXT), places(scout.FACTS, *scout.AGES)


@compiled
def snake_by_hand(facts: Ints) -> int:
    """Circle each 2 × 2 block. Leave for an empty one toward the apple, or go back when done."""
    at_corner = facts[GAP_AHEAD] == 0
    if facts[GAP_RIGHT] == 1:  # only at the start: join the right side of the road
        return LEFT if at_corner else RIGHT
    stay, leave = (LEFT, STRAIGHT) if at_corner else (STRAIGHT, RIGHT)
    is_wanted = facts[DEPTH if at_corner else SIDE] == 2
    for square in BLOCK_AHEAD if at_corner else BLOCK_RIGHT:
        is_wanted = is_wanted and facts[square] == bare.EMPTY
    is_blocked = facts[NEXT_SQUARE[stay]] != bare.EMPTY
    heads_home = facts[BESIDE_EXIT[int(at_corner)]] == RETURNING[int(at_corner)]
    return leave if is_wanted or (is_blocked and heads_home) else stay


@compiled
def scout_by_hand(facts: Ints) -> int:
    """The chest; else a new square, toward the compass first; else the one trodden longest ago."""
    for wanted in (scout.CHEST, scout.OPEN):
        for way in (0, 1, 3, 2):
            if facts[SIGHTS[way]] == wanted:
                return way
    for way in range(4):
        if facts[SIGHTS[way]] == scout.TRODDEN and facts[AGES[way]] == 0:
            return way
    return 0
