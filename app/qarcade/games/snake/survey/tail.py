"""Could the tail be reached from a square?

A flood fill marks the squares in its reach. It starts afresh only when a move may have cut some
off, and otherwise adds what the tail has just opened.
"""

import numpy as np

from qarcade.core.compiling import compiled, natural
from qarcade.games.snake import rules
from qarcade.games.snake.survey.board import Surveyor, bit_of, row_of


@compiled
def sees_tail(snake: Surveyor, square: int) -> bool:
    """Whether the head, moved to this open square, has a free way to the tail."""
    if snake.one_way:
        return True
    return bool(snake.apple_in_reach) if square == snake.apple else is_marked(snake, square)


@compiled
def mark_reach_of_tail(snake: Surveyor, afresh: bool) -> None:
    if afresh:
        for y in range(snake.height + 2):
            snake.in_reach[y] = 0
    flood_from(snake, rules.tail(snake))
    snake.apple_in_reach = is_marked(snake, snake.apple)  # for an apple, the tail stays put
    flood_from(snake, rules.segment(snake, max(snake.length - 2, 0)))


@compiled
def is_marked(snake: Surveyor, square: int) -> bool:
    return bool(snake.in_reach[row_of(square)] & bit_of(square))


@compiled
def flood_from(snake: Surveyor, square: int) -> None:
    """Fill along a row, and then go on in the rows above and below wherever that touches them."""
    rows, waiting = snake.queue, 1
    rows[0], snake.to_fill[row_of(square)] = row_of(square), bit_of(square)
    while waiting > 0:
        waiting -= 1
        y = int(np.int64(rows[natural(waiting)]))
        filled = fill_row(snake.to_fill[y], snake.open_squares[y] & ~snake.in_reach[y])
        snake.in_reach[y] |= filled
        snake.to_fill[y] = 0
        for near in (natural(y - 1), y + 1):
            touched = filled & snake.open_squares[near] & ~snake.in_reach[near]
            if touched and not snake.to_fill[near]:
                rows[natural(waiting)] = near
                waiting += 1
            snake.to_fill[near] |= touched


@compiled
def fill_row(seeds: int, room: int) -> int:
    """Spread the seeds' bits both ways through the room's, doubling the stride each time."""
    if not room & (seeds << 1 | seeds >> 1):
        return seeds
    left = right = seeds
    room_left = room_right = room
    for stride in (1, 2, 4, 8, 16, 32):
        left |= room_left & left >> stride
        right |= room_right & right << stride
        room_left &= room_left >> stride
        room_right &= room_right << stride
    return left | right
