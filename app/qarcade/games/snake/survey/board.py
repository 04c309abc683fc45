"""The survey's record, and which squares are open.

The tail's square counts as open, since the tail leaves before the head arrives.

A bitboard holds a set of squares as one number for each row, with a bit for each column, so that a
search can take a whole row at a time.
"""

import numpy as np

from qarcade.core.compiling import compiled, natural
from qarcade.core.record import Ints, array
from qarcade.core.settings import reward, setting
from qarcade.games.snake import rules
from qarcade.games.snake.rules import MAX_SIDE, OFFSET, RING, SQUARES, STRIDE, Snake

NEVER = 2**31 - 1
ROWS = MAX_SIDE + 2
BIT = np.zeros(STRIDE, np.int64)  # by x. The walls have none.
BIT[1 : MAX_SIDE + 1] = np.int64(1) << np.arange(MAX_SIDE, dtype=np.int64)


class Surveyor(Snake):
    split_reward: float = reward(0, "What is added for cutting the free squares in two for long.")
    practice_side: int = setting(12, "The side of the board that it practises on first.", 4, 64)
    practice_steps: int = setting(
        0,
        "Steps of training on the practice board, before the real one.",
        0,
        10**12,
        stops=(0, 10**5, 10**6, 3 * 10**6, 10**7, 3 * 10**7, 10**8),
    )

    entered: Ints = array(np.int32, SQUARES)  # the value of `newest` when the head came here
    last_at_wall: int  # the same, when the head last touched a wall
    open_squares: Ints = array(np.int64, ROWS)  # a bitboard
    queue: Ints = array(np.uint16, RING + 1)  # for whichever search is running

    # lanes.py: the bits from which each move is allowed
    one_way: bool
    goes_up: int
    goes_down: int
    goes_left: Ints = array(np.int64, ROWS)
    goes_right: Ints = array(np.int64, ROWS)

    # tail.py
    in_reach: Ints = array(np.int64, ROWS)  # a bitboard
    to_fill: Ints = array(np.int64, ROWS)
    apple_in_reach: bool

    # apple.py
    has_way: bool
    steps_on_course: int
    is_mapped: bool  # whether `distance` holds, or else `wave`
    wave: Ints = array(np.int64, 2, ROWS)  # bitboards
    latest_wave: int
    distance: Ints = array(np.int64, SQUARES)
    distance_at_apple: int
    distance_at_head: int


@compiled
def row_of(square: int) -> int:
    return natural(square) // STRIDE


@compiled
def bit_of(square: int) -> int:
    return int(BIT[natural(square) % STRIDE])


@compiled
def lay_out(snake: Surveyor) -> None:
    """For a new game."""
    whole_row = BIT[: snake.width + 1].sum()
    for y in range(snake.height + 2):
        snake.open_squares[y] = whole_row if 1 <= y <= snake.height else 0
        for square in range(y * STRIDE, y * STRIDE + snake.width + 2):
            snake.entered[square] = NEVER if snake.blocked[square] else 0
    snake.last_at_wall = 0


@compiled
def note_move(snake: Surveyor) -> None:
    head = snake.head
    snake.entered[head] = snake.newest
    if touches_wall(snake, head):
        snake.last_at_wall = snake.newest
    opened = rules.tail(snake) if snake.length > 1 else head - OFFSET[snake.heading]
    snake.open_squares[row_of(opened)] |= bit_of(opened)
    snake.open_squares[row_of(head)] &= ~bit_of(head)


@compiled
def gone_by(snake: Surveyor, wait: int) -> int:
    """Squares entered up to this time are free after the next move and `wait` more."""
    return min(snake.newest - snake.length + 1 + wait, snake.newest - 1)


@compiled
def is_open(snake: Surveyor, square: int) -> bool:
    return bool(snake.entered[square] <= gone_by(snake, 0))


@compiled
def touches_wall(snake: Surveyor, square: int) -> bool:
    x, y = square % STRIDE, square // STRIDE
    return x == 1 or y == 1 or x == snake.width or y == snake.height
