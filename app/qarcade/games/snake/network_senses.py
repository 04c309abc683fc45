"""The network's 13 inputs, in the order of h-sinha/rl-snake-game."""

from collections.abc import Mapping

from qarcade.core.compiling import compiled
from qarcade.core.settings import setting
from qarcade.core.space import Fact, Space
from qarcade.games.game import Rules, Senses
from qarcade.games.snake.rules import MOVES, OFFSET, RIGHT, UP, Snake, reset, step
from qarcade.games.snake.senses import sense_byte

WAYS = tuple(move.lower() for move in MOVES[UP:])
APPLE_SIDES = ("left", "right", "below", "above")


class Wary(Snake):
    danger_reach: int = setting(
        4, "How far it looks down a corridor for a dead end. At 0, only a crash is danger.", 0, 20
    )


@compiled
def is_dangerous(snake: Wary, move: int) -> bool:
    """Whether the next square is taken, or begins a corridor that soon ends."""
    behind, square = snake.head, snake.head + OFFSET[move]
    if snake.blocked[square]:
        return True
    for _ in range(snake.danger_reach):
        exits, onward = 0, square
        for way in range(UP, RIGHT + 1):
            if square + OFFSET[way] != behind and not snake.blocked[square + OFFSET[way]]:
                exits, onward = exits + 1, square + OFFSET[way]
        if exits != 1:
            return exits == 0
        behind, square = square, onward
    return False


@compiled
def sense_thirteen(snake: Wary) -> int:
    danger, byte = 0, sense_byte(snake)
    for move in range(UP, RIGHT + 1):
        danger |= is_dangerous(snake, move) << (move - UP)
    apple = byte >> 2 & 3 | (byte & 3) << 2
    return danger | 1 << (3 + snake.heading) | apple << 8 | snake.heading << 12


def in_words(facts: Mapping[str, str]) -> str:
    apple = " and ".join(side for side in APPLE_SIDES if facts[f"apple_{side}"] == "1")
    danger = ", ".join(way for way in WAYS if facts[f"danger_{way}"] == "1")
    heading = MOVES[int(facts["heading"])].lower()
    return f"apple {apple or 'here'}; danger {danger or 'nowhere'}; heading {heading}"


FACTS = (
    *(Fact(f"{what}_{way}") for what in ("danger", "heading") for way in WAYS),
    *(Fact(f"apple_{side}") for side in APPLE_SIDES),
    Fact("heading", len(MOVES)),
)
THIRTEEN = Senses("thirteen", Space(FACTS, MOVES), sense_thirteen, in_words)
WARY_RULES = Rules(Wary, reset, step)
