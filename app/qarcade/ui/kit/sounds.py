"""Short, quiet sounds, worked out from a few notes each."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import pygame

from qarcade.core.record import Floats

RATE, VOLUME = 22_050, 0.16


class Note(NamedTuple):
    start: float  # seconds
    length: float
    pitch: float  # Hz
    bend: float = 1  # the pitch is multiplied by this along the way
    noise: float = 0  # the share that is a rustle, and not a tone
    loudness: float = 1


def run_of(pitches: tuple[float, ...], gap: float, length: float) -> list[Note]:
    return [Note(number * gap, length, pitch) for number, pitch in enumerate(pitches)]


TUNES = {
    "eat": [Note(0, 0.04, 300, noise=0.6), Note(0.02, 0.1, 480, bend=1.8)],
    "coins": run_of((1319, 1760, 1568, 2093, 2637), 0.055, 0.22),
    "pirate": [Note(0, 0.16, 147, 0.9, 0.3), Note(0.14, 0.28, 110, 0.8, 0.3)],
    "wagon": [Note(0, 0.05, 190, 0.7, 0.35, 0.5), Note(0.07, 0.05, 150, 0.7, 0.35, 0.4)],
    "hunt": [Note(0, 0.14, 700, 0.35, 0.4, 0.5)],
    "rest": [Note(0, 0.18, 392, loudness=0.3), Note(0.08, 0.2, 494, loudness=0.3)],
    "hurt": [Note(0, 0.16, 260, 0.55, 0.25)],
    "bump": [Note(0, 0.07, 130, 0.7, 0.15, 0.7)],
    "fall": [Note(0, 0.4, 800, 0.2, loudness=0.7), Note(0.34, 0.2, 90, noise=0.8)],
    "death": run_of((330, 277, 220, 165), 0.11, 0.26),
    "win": run_of((523, 659, 784, 1047), 0.09, 0.3),
    "best": run_of((784, 784, 1047, 1319, 1568, 2093), 0.1, 0.36),
}


def wave_of(notes: list[Note]) -> Floats:
    """Samples between −VOLUME and VOLUME."""
    wave = np.zeros(round(RATE * max(note.start + note.length for note in notes)) + 2)
    for note in notes:
        along = np.linspace(0, 1, round(RATE * note.length))
        angle = 2 * np.pi * np.cumsum(note.pitch * note.bend**along) / RATE
        tone = 0.8 * np.sin(angle) + 0.2 * np.sin(3 * angle)
        rustle = np.random.default_rng(0).uniform(-1, 1, len(along))
        swell = np.minimum(along * note.length / 0.004, 1) * (1 - along) ** 2  # no click at an end
        part = note.loudness * swell * ((1 - note.noise) * tone + note.noise * rustle)
        wave[round(RATE * note.start) :][: len(part)] += part
    return VOLUME * wave / max(float(np.abs(wave).max()), 1)


class Speaker:
    def play(self, name: str) -> None:
        if self._has_device:
            _sound(name).play()

    @cached_property
    def _has_device(self) -> bool:
        try:
            pygame.mixer.init(RATE, size=-16, channels=1, buffer=512, allowedchanges=0)
        except pygame.error:
            return False
        return True


@cache
def _sound(name: str) -> pygame.mixer.Sound:
    return pygame.mixer.Sound(buffer=(wave_of(TUNES[name]) * 32_767).astype(np.int16).tobytes())
