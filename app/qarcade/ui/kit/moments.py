"""The moments of a game that get a sound and a small animation."""

import time
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from qarcade.ui.kit import sprites
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.sprites import Art, Point
from qarcade.ui.kit.theme import BAD, GOLD, GOOD, WHITE, Colour, rgb


class Moment(Enum):
    """Each has the sound of the same name."""

    EAT = auto()
    COINS = auto()
    PIRATE = auto()
    WAGON = auto()
    HUNT = auto()
    REST = auto()
    HURT = auto()
    BUMP = auto()
    FALL = auto()
    DEATH = auto()
    WIN = auto()
    BEST = auto()


class Burst(NamedTuple):
    """Small pictures that fly out from a point, and shrink."""

    art: Art
    colour: Colour
    pieces: int
    size: float
    reach: float
    seconds: float
    drop: float = 0  # how far they have fallen by the end


BURSTS = {
    Moment.EAT: Burst(sprites.disc, rgb("#FF7B7B"), 8, 8, 32, 0.35),
    Moment.COINS: Burst(sprites.coin, GOLD, 12, 20, 80, 0.8, drop=40),
    Moment.PIRATE: Burst(sprites.coin, GOLD, 6, 15, 46, 0.6, drop=50),
    Moment.WAGON: Burst(sprites.disc, rgb("#D9C59A"), 5, 10, 30, 0.4, drop=-8),
    Moment.HUNT: Burst(sprites.wedge, rgb("#9BD77C"), 5, 11, 36, 0.4, drop=12),
    Moment.REST: Burst(sprites.star, GOOD, 4, 12, 26, 0.6, drop=-30),
    Moment.HURT: Burst(sprites.cross, BAD, 5, 13, 42, 0.45),
    Moment.BUMP: Burst(sprites.star, WHITE, 4, 10, 24, 0.25),
    Moment.FALL: Burst(sprites.disc, rgb("#9ADCF0"), 12, 10, 48, 0.6, drop=30),
    Moment.DEATH: Burst(sprites.cross, BAD, 10, 15, 64, 0.6),
    Moment.WIN: Burst(sprites.star, GOLD, 14, 20, 110, 0.9, drop=30),
    Moment.BEST: Burst(sprites.star, GOLD, 28, 24, 280, 1.4, drop=70),
}


class Effects:
    """The bursts that are under way on one board."""

    def __init__(self) -> None:
        self._under_way: list[tuple[Burst, Point, float]] = []

    def start(self, ui: Controls, moment: Moment, spot: Point, audible: bool = True) -> None:
        self._under_way.append((BURSTS[moment], spot, time.monotonic()))
        if audible:
            ui.play(moment.name.lower())

    def draw(self, ui: Controls) -> None:
        now = time.monotonic()
        self._under_way = [each for each in self._under_way if now - each[2] < each[0].seconds]
        for burst, spot, began in self._under_way:
            share, numbers = (now - began) / burst.seconds, np.arange(burst.pieces)
            angles = numbers * 2.4  # the golden angle spreads any number of pieces evenly
            flown = burst.reach * np.sqrt((numbers + 3) / (burst.pieces + 2) * share)
            places = np.column_stack([np.cos(angles), np.sin(angles)]) * flown[:, None]
            places += (spot[0], spot[1] + burst.drop * share**2)
            ui.pictures(burst.art, places, round(burst.size * (1 - share**3)) + 1, burst.colour)
            ui.animate()
