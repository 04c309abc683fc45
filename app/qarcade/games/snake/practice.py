"""Practice boards: square ones that grow from 4 × 4 to 20 × 20, before the real one.

On the smallest board a game is over in moments, so the end of a game is soon met often enough to
learn from. The larger ones then test those habits on longer bodies.
"""

import numpy as np

from qarcade.core.compiling import compiled
from qarcade.core.settings import setting
from qarcade.games.snake import rules
from qarcade.games.snake.rules import Snake

SIDES = np.array([4, 6, 8, 10, 14, 20])
LEFT_AT_PERCENT = np.array([5, 14, 23, 36, 60, 100])  # of the practice steps


class Pupil(Snake):
    practice_steps: int = setting(
        0,
        "Steps of training on practice boards, from 4 × 4 up to 20 × 20, before the real one.",
        0,
        10**12,
        stops=(0, 10**5, 10**6, 3 * 10**6, 10**7, 2 * 10**7, 5 * 10**7, 10**8),
    )


@compiled
def choose_board(snake: Pupil) -> None:
    """Start a game on the board that suits the agent's age."""
    width, height = snake.cols, snake.rows
    for stage in range(len(SIDES)):
        if snake.age < snake.practice_steps * LEFT_AT_PERCENT[stage] // 100:
            width = height = int(SIDES[stage])
            break
    snake.practice = (width, height) != (snake.cols, snake.rows)
    rules.start(snake, width, height)


def notice(snake: Pupil) -> str:
    if not snake.practice:
        return ""
    real = f"{snake.cols}×{snake.rows}"
    return f"Practice board, {snake.width}×{snake.height}. The real one is {real}."
