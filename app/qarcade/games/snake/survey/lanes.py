"""One-way lanes. Rows and columns alternate, the starting row runs left, and the rim is a loop."""

from qarcade.core.compiling import compiled
from qarcade.games.snake.rules import DOWN, LEFT, RIGHT, STRIDE, UP
from qarcade.games.snake.survey.board import Surveyor

EVERY_COLUMN = -1  # as bits
ODD_COLUMNS = 0x5555_5555_5555_5555


@compiled
def lane_move(snake: Surveyor, square: int, vertical: bool) -> int:
    start_row = snake.height // 2 + 1
    if vertical:
        return UP if (square + start_row) & 1 else DOWN
    return RIGHT if (square // STRIDE + start_row) & 1 else LEFT


@compiled
def is_allowed(snake: Surveyor, square: int, move: int) -> bool:
    return not snake.one_way or move == lane_move(snake, square, move <= DOWN)


@compiled
def lay_lanes(snake: Surveyor, one_way: bool) -> None:
    """Note the allowed moves as bits. With no lanes, that is all of them."""
    snake.one_way = one_way
    snake.goes_up, snake.goes_down = columns_for(snake, UP), columns_for(snake, DOWN)
    for y in range(1, snake.height + 1):
        snake.goes_left[y] = EVERY_COLUMN if is_allowed(snake, y * STRIDE, LEFT) else 0
        snake.goes_right[y] = EVERY_COLUMN if is_allowed(snake, y * STRIDE, RIGHT) else 0


@compiled
def columns_for(snake: Surveyor, move: int) -> int:
    odd = ODD_COLUMNS if is_allowed(snake, 1, move) else 0
    even = ~ODD_COLUMNS if is_allowed(snake, 2, move) else 0
    return odd | even
