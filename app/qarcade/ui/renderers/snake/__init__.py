"""Snake in the window."""

import pygame
from pygame import FRect

from qarcade.games.snake import rules
from qarcade.games.snake.rules import DOWN, LEFT, OFFSET, OPPOSITE, RIGHT, STRIDE, UP, Snake
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.moments import Moment
from qarcade.ui.kit.sprites import Point
from qarcade.ui.renderers.linear_snake import BARE_PATCH
from qarcade.ui.renderers.look import Look
from qarcade.ui.renderers.snake import overlays
from qarcade.ui.renderers.snake.renderer import SnakeRenderer, centres_of, grid_of


def pose(snake: Snake) -> None:
    route = [LEFT] * 5 + [DOWN] * 2 + [RIGHT] * 7 + [UP] * 4 + [RIGHT] * 2
    for move in [UP, UP, *route[:2], DOWN, DOWN, *route[2:]]:
        snake.apple = snake.head + int(OFFSET[move])  # so that it grows on every step
        rules.step(snake, move)
    snake.apple = snake.head + 2 + STRIDE


def spot(canvas: Canvas, area: FRect, snake: Snake) -> Point:
    x, y = centres_of(grid_of(canvas, area, snake), [snake.head])[0]
    return x, y


def moment(snake: Snake) -> Moment | None:
    return Moment.EAT if snake.hunger == 0 and snake.steps and not snake.over else None


SNAKE_LOOK = Look(
    SnakeRenderer,
    keys={
        **dict.fromkeys((pygame.K_UP, pygame.K_w), UP),
        **dict.fromkeys((pygame.K_DOWN, pygame.K_s), DOWN),
        **dict.fromkeys((pygame.K_LEFT, pygame.K_a), LEFT),
        **dict.fromkeys((pygame.K_RIGHT, pygame.K_d), RIGHT),
    },
    how_to_play="Steer with the arrow keys or W A S D.",
    endings={
        "filled": "It filled the whole board!",
        "wall": "Ran into the wall",
        "body": "Ran into itself",
        "starved": "Went too long without an apple",
    },
    overlays={
        "Senses": overlays.NEAR_SENSES,
        "Fates": overlays.FAR_SENSES,
        "Patch": BARE_PATCH,
        "Reach": overlays.REACH,
        "Lanes": overlays.ONE_WAY,
    },
    opening_overlays=("Patch", "Fates", "Senses"),
    spot=spot,
    moment=moment,
    point_at=overlays.point_at,
    watch_speed=10,
    hurry=lambda snake: max(1, (snake.length - 20) / 4),
    play_speed=8,
    follows=lambda before, move: move not in (before, OPPOSITE[before]),
    carry_on=lambda snake: int(snake.heading),
    champions={"bare": 100, "lanes": 1000, "space": 1000, "dqn-space": 1000, "dqn": 30},
    pose_settings={"cols": 15, "rows": 9},
    pose=pose,
)
