"""Smooth pictures: drawn large on a 100 × 100 grid, shrunk, and remembered."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import pairwise

import pygame
from pygame import Surface

Point = tuple[float, float]
Ink = tuple[int, ...]  # ink replaces what is under it, so only black may be see-through
SHADOW = (0, 0, 0, 60)


class Pen:
    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self._across, self._down = surface.width / 100, surface.height / 100

    def oval(self, ink: Ink, x: float, y: float, across: float, down: float | None = None) -> None:
        down = across if down is None else down
        pygame.draw.ellipse(
            self.surface, ink, self._rect(x - across, y - down, 2 * across, 2 * down)
        )

    def box(self, ink: Ink, x: float, y: float, w: float, h: float, radius: float = 0) -> None:
        corner = round(radius * min(self._across, self._down))
        pygame.draw.rect(self.surface, ink, self._rect(x, y, w, h), border_radius=corner)

    def shape(self, ink: Ink, *points: Point) -> None:
        pygame.draw.polygon(self.surface, ink, self._points(points))

    def stroke(self, ink: Ink, width: float, *points: Point) -> None:
        """A line with round ends and joints."""
        radius, path = width * self._across / 2, [pygame.Vector2(p) for p in self._points(points)]
        for start, end in pairwise(path):
            side = (end - start).normalize().rotate(90) * radius
            corners = [start + side, end + side, end - side, start - side]
            pygame.draw.polygon(self.surface, ink, corners)
        for point in path:
            pygame.draw.circle(self.surface, ink, point, radius)

    def _rect(self, x: float, y: float, w: float, h: float) -> pygame.Rect:
        left, top = round(x * self._across), round(y * self._down)
        return pygame.Rect(left, top, round(w * self._across), round(h * self._down))

    def _points(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self._across, y * self._down) for x, y in points]


Art = Callable[..., None]  # takes a pen, and perhaps more


@lru_cache(maxsize=1024)
def sprite(art: Art, size: tuple[int, int], turn: float = 0, *details: Hashable) -> Surface:
    """Its alpha is premultiplied. `turn` is in degrees, anticlockwise."""
    width, height = max(size[0], 1), max(size[1], 1)
    zoom = 4 if max(size) < 120 else 2
    large = Surface((width * zoom, height * zoom), pygame.SRCALPHA)
    art(Pen(large), *details)
    if turn:
        turned = pygame.transform.rotate(large, turn)
        large = turned.subsurface(
            large.get_rect(center=turned.get_rect().center).clip(turned.get_rect())
        )
    return pygame.transform.smoothscale(large, (width, height))


def disc(pen: Pen, ink: Ink) -> None:
    pen.oval(ink, 50, 50, 50)


def ring(pen: Pen, ink: Ink, width: float) -> None:
    pen.oval(ink, 50, 50, 50)
    pen.oval((0, 0, 0, 0), 50, 50, 50 - width)


def arrow(pen: Pen, ink: Ink) -> None:
    """Points up."""
    pen.shape(ink, (50, 8), (88, 52), (62, 52), (62, 92), (38, 92), (38, 52), (12, 52))


def wedge(pen: Pen, ink: Ink) -> None:
    pen.shape(ink, (50, 22), (92, 78), (8, 78))


def chevron(pen: Pen, ink: Ink) -> None:
    pen.stroke(ink, 14, (18, 66), (50, 34), (82, 66))


def cross(pen: Pen, ink: Ink) -> None:
    pen.stroke(ink, 18, (20, 20), (80, 80))
    pen.stroke(ink, 18, (80, 20), (20, 80))


def star(pen: Pen, ink: Ink) -> None:
    spokes = [pygame.Vector2(0, -22 if i % 2 else -50).rotate(36 * i) for i in range(10)]
    pen.shape(ink, *((50 + spoke.x, 53 + spoke.y) for spoke in spokes))


def coin(pen: Pen, ink: Ink) -> None:
    rim = tuple(channel * 2 // 3 for channel in ink)
    pen.oval(rim, 50, 50, 50)
    pen.oval(ink, 50, 50, 40)
    pen.box(rim, 44, 28, 12, 44, 5)
