"""Snake in the window."""

import pygame

from qarcade.games.snake import rules
from qarcade.games.snake.far_senses import LANES
from qarcade.games.snake.rules import DOWN, LEFT, OFFSET, OPPOSITE, RIGHT, STRIDE, UP, Snake
from qarcade.ui.renderers.look import Look, Overlay
from qarcade.ui.renderers.snake import overlays
from qarcade.ui.renderers.snake.renderer import SnakeRenderer


def pose(snake: Snake) -> None:
    route = [LEFT] * 5 + [DOWN] * 2 + [RIGHT] * 7 + [UP] * 4 + [RIGHT] * 2
    for move in [UP, UP, *route[:2], DOWN, DOWN, *route[2:]]:
        snake.apple = snake.head + int(OFFSET[move])  # so that it grows on every step
        rules.step(snake, move)
    snake.apple = snake.head + 2 + STRIDE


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
        "Senses": Overlay("Mark what the agent senses.", overlays.senses),
        "Reach": Overlay("Shade the squares that the head can still reach.", overlays.reach),
        "Lanes": Overlay(
            "Show the one-way streets.", overlays.lanes, lambda setup: setup.senses is LANES
        ),
    },
    point_at=overlays.point_at,
    watch_speed=20,
    hurry=lambda snake: 1 + snake.length / 8 * hasattr(snake, "one_way"),  # far senses only
    play_speed=8,
    follows=lambda before, move: move not in (before, OPPOSITE[before]),
    carry_on=lambda snake: int(snake.heading),
    champions={"lanes": 1000, "space": 1000, "dqn-space": 1000, "dqn": 30},
    pose_settings={"cols": 15, "rows": 9},
    pose=pose,
)
