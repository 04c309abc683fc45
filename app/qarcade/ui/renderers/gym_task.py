"""A Gymnasium task in the window, through its own picture."""

import time
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pygame
from pygame import FRect, Surface

from qarcade.core.errors import describe
from qarcade.games.gym_task.importing import Camera, TaskGame
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import centred, cut_top, inset
from qarcade.ui.kit.theme import BACKGROUND, LARGE, MUTED, PANEL, SMALL, mix
from qarcade.ui.renderers.look import Look

STEERING = {
    ("up", "north", "main"): ("Up", pygame.K_UP, pygame.K_w),
    ("down", "south", "coast", "nothing"): ("Down", pygame.K_DOWN, pygame.K_s),
    ("left", "west"): ("Left", pygame.K_LEFT, pygame.K_a),
    ("right", "east"): ("Right", pygame.K_RIGHT, pygame.K_d),
}
REAL_TIME = 15  # a task with this many frames a second runs on while a person plays it
DRAWING_SHARE = 0.25  # of the time. A task that is slow to draw skips frames


class TaskRenderer:
    def __init__(self, game: TaskGame) -> None:
        self._game = game
        self._camera: Camera | None = None
        self._excuse = "" if game.camera else 'It has no render mode "rgb_array".'
        self._picture = Surface((0, 0))
        self._shown: object = None
        self._next_at = 0.0

    def draw(self, canvas: Canvas, area: FRect, world: Any, phase: float) -> None:
        canvas.fill(area, mix(BACKGROUND, PANEL, 0.5))
        room = canvas.pixels(area)
        wanted = (world.seed, world.steps, world.last_move, world.earned, room.size)
        if wanted != self._shown and not self._excuse:
            started = time.perf_counter()
            if isinstance(canvas, Controls) and started < self._next_at:
                canvas.animate()
            else:
                self._photograph(world, room)
                self._shown = wanted
                self._next_at = started + (time.perf_counter() - started) / DRAWING_SHARE
        if self._excuse:
            self._draw_observation(canvas, area, world)
        else:
            canvas.surface.blit(self._picture, self._picture.get_rect(center=room.center))

    def _photograph(self, world: Any, room: pygame.Rect) -> None:
        assert self._game.camera
        try:
            self._camera = self._camera or self._game.camera()
            pixels = np.asarray(self._camera(world), np.uint8)[:, :, :3]
            picture = pygame.image.frombytes(pixels.tobytes(), pixels.shape[1::-1], "RGB")
            size = picture.get_rect().fit(room).size
        except Exception as error:  # the task's own code: it can still train without a picture
            self._excuse = f"Its picture failed. {describe(error)}"
            return
        is_coarse = size[0] > 3 * picture.width  # a pixel a square should keep its hard edges
        stretch = pygame.transform.scale if is_coarse else pygame.transform.smoothscale
        self._picture = stretch(picture, size)

    def _draw_observation(self, canvas: Canvas, area: FRect, world: Any) -> None:
        assert self._game.view
        card = centred(inset(area, 16), min(area.width - 32, 460), min(area.height - 32, 190))
        canvas.text(self._game.title, cut_top(card, 30, 6), LARGE, bold=True, align="center")
        with np.printoptions(precision=3, threshold=12, suppress=True):
            lines = [f"Observation: {self._game.view(world)}"]
        if world.steps:
            move = self._game.moves[world.last_move]
            lines.append(f"after {move}, which paid {world.last_reward:.3g}")
        for line in lines:
            canvas.text(" ".join(line.split()), cut_top(card, 24, 0), align="center")
        cut_top(card, 14)
        for line in canvas.wrap(self._excuse, card.width, SMALL)[:4]:
            canvas.text(line, cut_top(card, 18, 0), SMALL, MUTED, align="center")


@lru_cache(maxsize=16)
def task_look(game: TaskGame) -> Look:
    keys: dict[int, int] = {}
    hints = []
    for move, name in enumerate(game.moves[:9]):
        label, *arrows = next((k for names, k in STEERING.items() if name in names), (move + 1,))
        keys |= dict.fromkeys((pygame.K_1 + move, *arrows), move)
        hints.append(f"{label}: {name.replace('_', ' ')}")
    is_real_time = game.frames_a_second >= REAL_TIME
    return Look(
        partial(TaskRenderer, game),
        keys,
        how_to_play=f"Keys. {', '.join(hints)}.",
        endings={"solved": "Won!", "failed": "Over, with no win", "timeout": "Ran out of time"},
        opening_overlays=(),
        spot=lambda canvas, area, world: (area.left + 44, area.bottom - 40),  # clear of the action
        is_wide=False,
        watch_speed=game.frames_a_second,
        play_speed=game.frames_a_second / 3 if is_real_time else 0,
        carry_on=lambda world: max(int(world.last_move), 0),
    )
