"""Snake as a user's code sees it. Squares are (x, y), from (0, 0) at the top left."""

from typing import NamedTuple

from qarcade.core.compiling import compiled, compiled_with
from qarcade.games.snake.rules import MAX_SIDE, RING, STRIDE, Snake
from qarcade.games.ticks import Starter, Tick

Square = tuple[int, int]
CORNER = STRIDE + 1  # the square at (0, 0)
STEP_OF_HEADING = ((0, 0), (0, -1), (0, 1), (-1, 0), (1, 0))


@compiled
def square_behind_head(snake: Snake, behind: int) -> Square:
    square = snake.body[(snake.newest - behind) & (RING - 1)] + 0  # + 0 widens it
    return square % STRIDE - 1, square // STRIDE - 1


class SnakeView(NamedTuple):
    world: Snake

    @property
    @compiled
    def head(self) -> Square:
        square = self.world.head
        return square % STRIDE - 1, square // STRIDE - 1

    @property
    @compiled
    def apple(self) -> Square:
        square = self.world.apple
        return square % STRIDE - 1, square // STRIDE - 1

    @property
    @compiled
    def tail(self) -> Square:
        return square_behind_head(self.world, self.world.length - 1)

    @property
    @compiled_with(_nrt=True)
    def body(self) -> list[Square]:
        """Head first."""
        return [square_behind_head(self.world, behind) for behind in range(self.world.length)]

    @property
    @compiled
    def heading(self) -> Square:
        return STEP_OF_HEADING[self.world.heading]

    @property
    @compiled
    def length(self) -> int:
        return self.world.length

    @property
    @compiled
    def hunger(self) -> int:
        """Steps since the last apple."""
        return self.world.hunger

    @property
    @compiled
    def cols(self) -> int:
        return self.world.width

    @property
    @compiled
    def rows(self) -> int:
        return self.world.height

    @compiled
    def is_blocked(self, x: int, y: int) -> bool:
        """Whether there is wall or body."""
        if 0 <= x < MAX_SIDE and 0 <= y < MAX_SIDE:  # beyond the board, it is all wall
            return self.world.blocked[y * STRIDE + x + CORNER] != 0  # type: ignore[no-any-return]
        return True


HEAD, APPLE, TAIL = (
    "x, y = game.head",
    "apple_x, apple_y = game.apple",
    "tail_x, tail_y = game.tail",
)


def danger(name: str, squares: int) -> dict[str, str]:
    places = (f"x, y - {squares}", f"x, y + {squares}", f"x - {squares}, y", f"x + {squares}, y")
    ways = zip(("up", "down", "left", "right"), places, strict=True)
    return {f"{name}_{way}": f"game.is_blocked({place})" for way, place in ways}


def direction(name: str) -> dict[str, str]:
    return {
        f"{name}_up": f"{name}_y < y",
        f"{name}_down": f"{name}_y > y",
        f"{name}_left": f"{name}_x < x",
        f"{name}_right": f"{name}_x > x",
    }


STARTER = Starter(
    view="head, tail, apple and heading as (x, y); length, hunger, cols and rows; body, head "
    "first; and is_blocked(x, y), for wall or body",
    reward="return default - settings.cost  # every step costs a little",
    ticks=(
        Tick(
            "danger",
            "Danger near",
            "Whether each square beside its head is wall or body.",
            danger("danger", 1),
            lambda values, step: 16,
            (HEAD,),
            first=1,
        ),
        Tick(
            "far",
            "Danger far",
            "The same, two squares away.",
            danger("far", 2),
            lambda values, step: 16,
            (HEAD,),
        ),
        Tick(
            "apple",
            "Apple",
            "Which way the apple lies.",
            direction("apple"),
            lambda values, step: 8,
            (HEAD, APPLE),
            first=1,
        ),
        Tick(
            "heading",
            "Heading",
            "Which way it is going.",
            {"heading": "game.heading"},
            lambda values, step: 4,
        ),
        Tick(
            "tail",
            "Tail",
            "Which way the end of its tail lies.",
            direction("tail"),
            lambda values, step: 9,
            (HEAD, TAIL),
        ),
        Tick(
            "length",
            "Length",
            "How long it is.",
            {"length": "game.length // {step} * {step}"},
            lambda values, step: int(values["cols"]) * int(values["rows"]) // step + 1,
            steps=(1, 5, 20, 50),
        ),
    ),
)
