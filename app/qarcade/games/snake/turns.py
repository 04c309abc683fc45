"""Steering by turns, as seen from the snake's own head."""

import numpy as np

from qarcade.core.compiling import compiled
from qarcade.games.game import Actions
from qarcade.games.snake.rules import DOWN, LEFT, RIGHT, UP, Snake

TURNS = ("left", "straight", "right")
AFTER_TURN = np.array(  # [heading, turn]
    [[0, 0, 0], [LEFT, UP, RIGHT], [RIGHT, DOWN, LEFT], [DOWN, LEFT, UP], [UP, RIGHT, DOWN]]
)


@compiled
def turn(snake: Snake, action: int) -> int:
    return int(AFTER_TURN[snake.heading, action])


TURNING = Actions(TURNS, turn)
