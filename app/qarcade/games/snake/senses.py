"""The classic snake's senses: where the apple is, and what is next to its head."""

from collections.abc import Mapping

from qarcade.core.compiling import compiled, natural
from qarcade.core.space import Fact, Space
from qarcade.games.game import Senses
from qarcade.games.snake.rules import MOVES, STRIDE, Snake

SIDES = ("below", "above", "left", "right")


@compiled
def sense_byte(snake: Snake) -> int:
    """Eight bits, in the order of the C program snake-rl, so that its tables play here."""
    head, blocked = natural(snake.head - STRIDE) + STRIDE, snake.blocked
    x, y = head % STRIDE, head // STRIDE
    apple_x, apple_y = natural(snake.apple) % STRIDE, natural(snake.apple) // STRIDE
    apple = (apple_y > y) | (apple_y < y) << 1 | (apple_x < x) << 2 | (apple_x > x) << 3
    upright = blocked[head + STRIDE] << 4 | blocked[head - STRIDE] << 5
    return int(apple | upright | blocked[head - 1] << 6 | blocked[head + 1] << 7)


def byte_in_words(facts: Mapping[str, str]) -> str:
    apple = [side for side in SIDES if facts[f"apple_{side}"] == "1"]
    blocked = [side for side in SIDES if facts[f"blocked_{side}"] == "1"]
    return f"apple {' and '.join(apple) or 'here'}; " + (
        f"blocked {', '.join(blocked)}" if blocked else "nothing in the way"
    )


BYTE = Senses(
    "byte",
    Space(tuple(Fact(f"{what}_{side}") for what in ("apple", "blocked") for side in SIDES), MOVES),
    sense_byte,
    byte_in_words,
)
