"""Each game's look. A new game is a file here and a line below."""

import numpy as np
import pygame
from numpy.typing import NDArray

from qarcade.core.errors import UserError
from qarcade.games.game import GROWN_UP, Game, World, start_clock
from qarcade.games.gym_task.importing import TaskGame
from qarcade.training.setup import Setup
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.renderers.gym_task import task_look
from qarcade.ui.renderers.look import Look
from qarcade.ui.renderers.snake import SNAKE_LOOK
from qarcade.ui.renderers.trail import TRAIL_LOOK
from qarcade.ui.renderers.treasure import TREASURE_LOOK

LOOKS: dict[str, Look] = {
    "trail": TRAIL_LOOK,
    "treasure": TREASURE_LOOK,
    "snake": SNAKE_LOOK,
}


def look_of(game: Game) -> Look:
    if isinstance(game, TaskGame):
        return task_look(game)
    if game.name not in LOOKS:
        raise UserError(f"{game.name} has no renderer: use train, eval, solve or compare")
    return LOOKS[game.name]


def posed_world(game: str) -> World:
    """A moment from a game. The rules run uncompiled here, so that the menu waits for nothing."""
    setup = Setup.choose(game, settings=LOOKS[game].pose_settings)
    world = setup.new_world()
    start_clock(world, 1, GROWN_UP)
    setup.rules.reset(world)
    LOOKS[game].pose(world)
    return world


def photograph(setup: Setup, world: World, size: tuple[int, int]) -> NDArray[np.uint8]:
    """The world as [row, column, RGB], with no window."""
    canvas = Canvas(pygame.Surface(size, depth=32), 1)
    look_of(setup.game).renderer().draw(canvas, canvas.area, world, 1)
    return np.ascontiguousarray(pygame.surfarray.array3d(canvas.surface).swapaxes(0, 1))
