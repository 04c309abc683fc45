"""Would a move cut the free squares in two?

The body is one connected line, so a look at the eight squares around is enough.
"""

import numpy as np

from qarcade.core.compiling import compiled
from qarcade.games.snake.rules import STRIDE
from qarcade.games.snake.survey.board import Surveyor, gone_by, is_open, touches_wall

CLOCKWISE = np.array([-STRIDE, 1 - STRIDE, 1, STRIDE + 1, STRIDE, STRIDE - 1, -1, -STRIDE - 1])


@compiled
def splits(snake: Surveyor, square: int) -> bool:
    return stays_split(snake, square, 0)


@compiled
def splits_for_long(snake: Surveyor, square: int) -> bool:
    """Long is half as many steps as there are free squares."""
    return stays_split(snake, square, (snake.width * snake.height - snake.length) // 2)


@compiled
def stays_split(snake: Surveyor, square: int, wait: int) -> bool:
    """Whether the free squares around this one will still be in several runs after `wait` steps."""
    gone = gone_by(snake, wait)
    free = 0
    for i in range(8):
        free |= int(snake.entered[square + CLOCKWISE[i]] <= gone) << i
    free |= free << 8
    ends = free & ~(free >> 1 & free >> 2) & 0b01010101  # where a run of free neighbours ends
    if has_several(ends) and touches_wall(snake, square) and snake.last_at_wall <= gone:
        ends &= ends - 1  # one fewer, as a first touch of the wall closes no loop
    return has_several(ends)


@compiled
def has_several(bits: int) -> bool:
    return bits & (bits - 1) != 0


@compiled
def snugness(snake: Surveyor, square: int) -> int:
    """How many of the eight squares around are wall or body."""
    taken = 0
    for i in range(8):
        taken += not is_open(snake, square + CLOCKWISE[i])
    return taken
