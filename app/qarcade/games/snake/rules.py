"""The rules of Snake.

A square is one number, `y * STRIDE + x`, with y growing down the screen. The board starts at
x = y = 1, inside a ring of walls, so looking at a neighbour needs no bounds check.
"""

import numpy as np

from qarcade.core.chance import below
from qarcade.core.compiling import compiled, natural
from qarcade.core.record import Ints, array
from qarcade.core.settings import reward, setting
from qarcade.games.game import Result, World

MAX_SIDE = 64
STRIDE = 128
SQUARES = STRIDE * (MAX_SIDE + 2)
RING = MAX_SIDE * MAX_SIDE  # the body is a ring buffer that holds the longest snake

MOVES = ("IDLE", "UP", "DOWN", "LEFT", "RIGHT")
IDLE, UP, DOWN, LEFT, RIGHT = range(5)
OFFSET = np.array([0, -STRIDE, STRIDE, -1, 1])
OPPOSITE = np.array([IDLE, DOWN, UP, RIGHT, LEFT])

OUTCOMES = ("filled", "wall", "body", "starved")
FILLED, WALL, BODY, STARVED = range(4)


class Snake(World):
    cols: int = setting(32, "The board's width, in squares.", 4, MAX_SIDE)
    rows: int = setting(18, "The board's height, in squares.", 4, MAX_SIDE)
    apple_reward: float = reward(10, "The reward for eating an apple.")
    death_reward: float = reward(-10, "The reward for hitting a wall or itself.")
    step_reward: float = reward(0, "The reward for any other step.")
    turn_reward: float = reward(0, "What is added when that step is a turn.")
    closer_reward: float = reward(
        0, "What is added for a step nearer the apple, and taken off for a step away."
    )
    patience: int = setting(2, "Steps allowed without an apple, in board areas.", 1, 20)
    starving_kills: bool = setting(False, "Whether running out of patience counts as a death.")

    width: int  # of the board in play
    height: int
    head: int
    heading: int
    apple: int
    length: int
    hunger: int  # steps since the last apple
    newest: int  # counts up, and gives the head's place in `body`
    blocked: Ints = array(np.uint8, SQUARES)
    body: Ints = array(np.uint16, RING)


@compiled
def segment(snake: Snake, behind_head: int) -> int:
    return int(np.int64(snake.body[(snake.newest - behind_head) & (RING - 1)]))


@compiled
def tail(snake: Snake) -> int:
    return segment(snake, snake.length - 1)


@compiled
def is_wall(snake: Snake, square: int) -> bool:
    return not (1 <= square % STRIDE <= snake.width and 1 <= square // STRIDE <= snake.height)


@compiled
def distance(one: int, other: int) -> int:
    """In moves, if nothing were in the way."""
    return abs(one // STRIDE - other // STRIDE) + abs(one % STRIDE - other % STRIDE)


@compiled
def reset(snake: Snake) -> None:
    start(snake, snake.cols, snake.rows)


@compiled
def start(snake: Snake, width: int, height: int) -> None:
    clear_board(snake, width, height)
    snake.newest = 0
    snake.heading, snake.length, snake.hunger, snake.score = LEFT, 1, 0, 1.0
    move_head(snake, (snake.height // 2 + 1) * STRIDE + snake.width // 2 + 1)
    drop_apple(snake)


@compiled
def step(snake: Snake, move: int) -> Result:
    heading = natural(heading_after(snake, move))
    turned, snake.heading = heading != snake.heading, heading
    ahead = natural(snake.head + OFFSET[heading])

    if ahead == snake.apple:
        move_head(snake, ahead)
        snake.length += 1
        snake.hunger, snake.score = 0, snake.length
        if snake.length == snake.width * snake.height:
            snake.outcome = FILLED
            return snake.apple_reward, True, False
        drop_apple(snake)
        return snake.apple_reward, False, False

    vacated = tail(snake)  # the tail leaves its square before the head arrives
    if snake.blocked[ahead] and ahead != vacated:
        snake.outcome = WALL if is_wall(snake, ahead) else BODY
        return snake.death_reward, True, False
    earned = snake.step_reward + turned * snake.turn_reward
    if snake.closer_reward != 0:
        gain = distance(snake.head, snake.apple) - distance(ahead, snake.apple)
        earned += gain * snake.closer_reward
    snake.blocked[vacated] = 0
    move_head(snake, ahead)

    snake.hunger += 1
    if snake.hunger >= snake.patience * snake.width * snake.height:
        snake.outcome = STARVED
        if snake.starving_kills:
            return snake.death_reward, True, False
        return earned, False, True
    return earned, False, False


@compiled
def heading_after(snake: Snake, move: int) -> int:
    """IDLE and a reversal both carry straight on."""
    return snake.heading if move == IDLE or move == OPPOSITE[natural(snake.heading)] else move


@compiled
def move_head(snake: Snake, square: int) -> None:
    snake.head = square
    snake.newest += 1
    snake.body[snake.newest & (RING - 1)] = square
    snake.blocked[square] = 1


@compiled
def drop_apple(snake: Snake) -> None:
    while True:
        snake.apple = (1 + below(snake, snake.height)) * STRIDE + 1 + below(snake, snake.width)
        if not snake.blocked[snake.apple]:
            return


@compiled
def clear_board(snake: Snake, width: int, height: int) -> None:
    if width == snake.width and height == snake.height:  # only the last snake is in the way
        for behind_head in range(snake.length):
            snake.blocked[segment(snake, behind_head)] = 0
        return
    snake.width, snake.height = width, height
    for square in range(SQUARES):
        snake.blocked[square] = is_wall(snake, square)
