"""A game as pictures, with no window."""

import io
from collections.abc import Callable, Sequence

import numpy as np
import pygame
from PIL import Image

from qarcade.agents.agent import QFunction
from qarcade.core.chance import Stream
from qarcade.core.errors import UserError
from qarcade.training.episode import Episode
from qarcade.training.history import Tape
from qarcade.training.player import FrozenPlayer
from qarcade.training.setup import Setup
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.renderers import look_of

FRAME_MS, ENDING_MS = 80, 1500
SIZE = (560, 336)


def frozen_game(setup: Setup, q: QFunction, seed: int = 0) -> Tape:
    """One greedy game that training never saw."""
    player = FrozenPlayer(setup, q, Stream.SHOWCASE, seed)
    while not player.episodes:
        player.advance_briefly(episodes=1)
    tape = player.history.latest_game()
    if tape is None:
        raise UserError("the game ended before its first move")
    return tape


def frames(
    setup: Setup,
    tape: Tape,
    size: tuple[int, int] = SIZE,
    most: int = 300,
    on_progress: Callable[[float], object] | None = None,
) -> list[Image.Image]:
    """From the start to the end. A long game is shown at evenly spaced steps."""
    episode, renderer = Episode(setup, tape.seed, tape.age), look_of(setup.game).renderer()
    canvas, pictures = Canvas(pygame.Surface(size, depth=32), 1), []
    stops = np.linspace(0, len(tape.moves), min(len(tape.moves) + 1, most)).round().astype(int)
    for stop in stops.tolist():
        if not episode.world.over:
            episode.follow(tape.moves[episode.world.steps : stop])
        renderer.draw(canvas, canvas.area, episode.world, 1)
        pictures.append(image_of(canvas.surface))
        if on_progress:
            on_progress(len(pictures) / len(stops))
    return pictures


def image_of(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def with_one_palette(pictures: Sequence[Image.Image]) -> list[Image.Image]:
    """That lets a GIF leave out whatever stands still."""
    samples = [np.asarray(pictures[at]) for at in (0, len(pictures) // 2, -1)]
    palette = Image.fromarray(np.vstack(samples)).quantize(255, Image.Quantize.MAXCOVERAGE, 1)
    return [picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures]


def gif(pictures: Sequence[Image.Image], frame_ms: int = FRAME_MS) -> bytes:
    """It loops, and rests on the ending."""
    first, *rest = with_one_palette(pictures)
    file, durations = io.BytesIO(), [frame_ms] * len(rest) + [ENDING_MS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()
