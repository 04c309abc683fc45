"""Draw in layout units, sharply at any scale."""

from bisect import bisect
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import ArrayLike
from pygame import FRect, Rect, Surface

from qarcade.ui.kit import sprites
from qarcade.ui.kit.sprites import Art, Point, sprite
from qarcade.ui.kit.theme import BODY, FONT_FILES, TEXT, Colour, Themed, shade_of
from qarcade.ui.kit.words import printable

PREMULTIPLIED = pygame.BLEND_PREMULTIPLIED
LINE_SPACING = 1.36
MAX_TEXT = 1500
SMALLEST_TEXT, FILM_STRIP = 11, 32  # pixels


class Canvas:
    def __init__(self, surface: Surface, scale: float) -> None:
        self.surface, self.scale = surface, scale
        self.light = False  # which theme is on
        self.text_zoom = 1.0  # text is this much larger, wherever it fits

    @property
    def area(self) -> FRect:
        return FRect(0, 0, self.surface.width / self.scale, self.surface.height / self.scale)

    def pixels(self, area: FRect) -> Rect:
        left, top = round(area.x * self.scale), round(area.y * self.scale)
        right, bottom = round(area.right * self.scale), round(area.bottom * self.scale)
        return Rect(left, top, max(right - left, 0), max(bottom - top, 0))

    def ink(self, colour: Colour) -> Colour:
        """A colour as it is in the theme that is on."""
        return shade_of(colour, self.light)

    @contextmanager
    def in_dark(self) -> Iterator[None]:
        """For drawing on a game's scene, whose own colours do not follow the theme."""
        light, self.light = self.light, False
        try:
            yield
        finally:
            self.light = light

    @contextmanager
    def clipped(self, area: FRect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(self.pixels(area).clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def fill(self, area: FRect, colour: Colour, radius: float = 0) -> None:
        rect, colour = self.pixels(area), self.ink(colour)
        corner = min(round(radius * self.scale), rect.width // 2, rect.height // 2)
        if corner:
            self._corners(rect, corner, sprite(sprites.disc, (2 * corner, 2 * corner), 0, colour))
        visible = self.surface.get_clip()  # `fill` mishandles rectangles that start off the surface
        self.surface.fill(colour, rect.inflate(0, -2 * corner).clip(visible))
        for top in (rect.top, rect.bottom - corner) if corner else ():
            strip = Rect(rect.x + corner, top, rect.width - 2 * corner, corner)
            self.surface.fill(colour, strip.clip(visible))

    def tint(self, area: FRect, colour: Colour, opacity: float, radius: float = 0) -> None:
        """A see-through fill."""
        rect, colour = self.pixels(area), self.ink(colour)
        # A square one is laid in strips, since films as large as the window would fill the memory.
        height = rect.height if radius else FILM_STRIP
        film = _film((rect.width, height), colour, round(opacity * 255), round(radius * self.scale))
        with self.clipped(area):
            for top in range(rect.top, rect.bottom, max(height, 1)):
                self.surface.blit(film, (rect.x, top), special_flags=PREMULTIPLIED)

    def outline(self, area: FRect, colour: Colour, radius: float, width: float = 2) -> None:
        rect, thick = self.pixels(area), max(1, round(width * self.scale))
        colour = self.ink(colour)
        corner = max(min(round(radius * self.scale), rect.width // 2, rect.height // 2), thick)
        self._corners(
            rect, corner, sprite(sprites.ring, (2 * corner,) * 2, 0, colour, 50 * thick / corner)
        )
        across, down = rect.inflate(-2 * corner, 0), rect.inflate(0, -2 * corner)
        for side in (
            (across.x, rect.y, across.width, thick),
            (across.x, rect.bottom - thick, across.width, thick),
            (rect.x, down.y, thick, down.height),
            (rect.right - thick, down.y, thick, down.height),
        ):
            pygame.draw.rect(self.surface, colour, side)

    def round_off(self, area: FRect, outside: Colour, radius: float) -> None:
        """Give rounded corners to something already drawn."""
        corner, outside = round(radius * self.scale), self.ink(outside)
        self._corners(
            self.pixels(area), corner, sprite(_corner_mask, (2 * corner,) * 2, 0, outside)
        )

    def picture(
        self, art: Art, centre: Point, size: float | Point, *details: Hashable, turn: float = 0
    ) -> None:
        self.pictures(art, [centre], size, *details, turn=turn)

    def pictures(
        self, art: Art, centres: ArrayLike, size: float | Point, *details: Hashable, turn: float = 0
    ) -> None:
        """The same picture in many places."""
        if len(places := np.asarray(centres)):
            width, height = size if isinstance(size, tuple) else (size, size)
            details = tuple(self.ink(d) if isinstance(d, Themed) else d for d in details)
            image = sprite(
                art, (round(width * self.scale), round(height * self.scale)), turn, *details
            )
            corners = np.floor(places * self.scale - np.divide(image.size, 2) + 0.501).tolist()
            self.surface.fblits([(image, corner) for corner in corners], PREMULTIPLIED)

    def dot(self, centre: Point, radius: float, colour: Colour) -> None:
        self.picture(sprites.disc, centre, 2 * radius, colour)

    def line(self, points: ArrayLike, colour: Colour, width: float = 1) -> None:
        path = np.asarray(points, float) * self.scale
        if len(path) > 1:
            extra = max(round(width * self.scale), 1) - 1
            offsets = [
                (0, 0),
                *((d, 0) for d in range(1, extra + 1)),
                *((0, d) for d in range(1, extra + 1)),
            ]
            for offset in offsets:
                pygame.draw.aalines(
                    self.surface, self.ink(colour), False, (path + offset - extra / 3).tolist()
                )

    def dashes(self, start: Point, end: Point, colour: Colour) -> None:
        stops = np.linspace(start, end, 2 * max(1, int(np.hypot(*np.subtract(end, start)) / 9)))
        for a, b in (stops * self.scale).reshape(-1, 2, 2).tolist():
            pygame.draw.line(self.surface, self.ink(colour), a, b, max(1, round(self.scale)))

    def shape(self, points: ArrayLike, colour: Colour) -> None:
        path = (np.asarray(points, float) * self.scale).tolist()
        pygame.draw.polygon(self.surface, self.ink(colour), path)
        pygame.draw.aalines(self.surface, self.ink(colour), True, path)

    def grid(self, area: FRect, colours: Any) -> None:
        """Stretch an array of [row, column, RGBA] over an area, with hard edges."""
        rect = self.pixels(area)
        image = _stretched(colours.astype(np.uint8).tobytes(), colours.shape[1::-1], rect.size)
        self.surface.blit(image, rect, special_flags=PREMULTIPLIED)

    def text(
        self,
        words: str,
        area: FRect,
        size: float = BODY,
        colour: Colour = TEXT,
        bold: bool = False,
        align: str = "midleft",
    ) -> None:
        """One line, cut short with … if it is too wide. `align` names a point of a Rect."""
        rect, words = self.pixels(area), words[:MAX_TEXT]
        points, least = self.points(size), self.points(size / self.text_zoom)
        while points > least and _width(words, points, bold) > rect.width + 1:
            points -= 1
        image = _label(words, points, bold, self.ink(colour), rect.width + 1)
        self.surface.blit(image, image.get_rect(**{align: getattr(rect, align)}))

    def paragraph(
        self, words: str, area: FRect, size: float = BODY, colour: Colour = TEXT, bold: bool = False
    ) -> float:
        """As many lines as fit. Return the height used."""
        least = size / self.text_zoom
        while size > least and self.height_of(words, area.width, size) > area.height + 2:
            size = max(size - 0.5, least)
        lines, step = self.wrap(words, area.width, size, bold), self.line_height(size)
        room = max(1, int(area.height / step + 0.01))
        shown = [*lines[: room - 1], " ".join(lines[room - 1 :])] if len(lines) > room else lines
        for number, line in enumerate(shown):
            self.text(
                line, FRect(area.x, area.y + number * step, area.width, step), size, colour, bold
            )
        return len(shown) * step

    def wrap(
        self, words: str, width: float, size: float = BODY, bold: bool = False
    ) -> tuple[str, ...]:
        return _wrap(words[:MAX_TEXT], self.points(size), bold, int(width * self.scale) - 1)

    def height_of(self, words: str, width: float, size: float = BODY) -> float:
        return len(self.wrap(words, width, size)) * self.line_height(size)

    def line_height(self, size: float = BODY) -> float:
        return size * self.text_zoom * LINE_SPACING

    def width_of(self, words: str, size: float = BODY, bold: bool = False) -> float:
        return (_width(words[:MAX_TEXT], self.points(size), bold) + 1) / self.scale

    def points(self, size: float) -> int:
        """The font's size in pixels."""
        return max(round(size * self.text_zoom * self.scale), SMALLEST_TEXT)

    def _corners(self, rect: Rect, corner: int, image: Surface) -> None:
        for x, from_x in ((rect.left, 0), (rect.right - corner, corner)):
            for y, from_y in ((rect.top, 0), (rect.bottom - corner, corner)):
                self.surface.blit(image, (x, y), (from_x, from_y, corner, corner), PREMULTIPLIED)


def _corner_mask(pen: sprites.Pen, colour: Colour) -> None:
    pen.box(colour, 0, 0, 100, 100)
    pen.oval((0, 0, 0, 0), 50, 50, 50)


@lru_cache(maxsize=24)
def _film(size: tuple[int, int], colour: Colour, alpha: int, radius: int) -> Surface:
    film = Surface(size, pygame.SRCALPHA)
    Canvas(film, 1).fill(FRect(film.get_rect()), colour, radius)
    film.fill((alpha,) * 4, special_flags=pygame.BLEND_RGBA_MULT)
    return film


@lru_cache(maxsize=4)
def _stretched(data: bytes, shape: tuple[int, int], size: tuple[int, int]) -> Surface:
    small = Surface(shape, pygame.SRCALPHA)
    small.blit(pygame.image.frombytes(data, shape, "RGBA"))
    return pygame.transform.scale(small.premul_alpha(), size)


@lru_cache(maxsize=64)
def _font(size: int, bold: bool) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # closing a Gymnasium task quits pygame, fonts and all
    return pygame.Font(FONT_FILES[bold], size)


@lru_cache(maxsize=1024)
def _width(words: str, size: int, bold: bool) -> int:
    return _font(size, bold).size(printable(words))[0]


@lru_cache(maxsize=1024)
def _label(words: str, size: int, bold: bool, colour: Colour, width: int) -> Surface:
    font, words = _font(size, bold), printable(words)
    if font.size(words)[0] > width:
        words = words[: max(_fitting(font, words, width - font.size("…")[0]), 0)].rstrip() + "…"
    return font.render(words if font.size(words)[0] else " ", True, colour)


@lru_cache(maxsize=512)
def _wrap(words: str, size: int, bold: bool, width: int) -> tuple[str, ...]:
    font, lines = _font(size, bold), []
    for rest in map(printable, words.split("\n")):
        while len(rest) > 1 and font.size(rest)[0] > width:
            fits = max(_fitting(font, rest, width), 1)
            end = rest.rfind(" ", 1, fits + 1)
            lines.append(rest[: end if end > 0 else fits])
            rest = rest[len(lines[-1]) :].lstrip()
        lines.append(rest)
    return tuple(lines)


def _fitting(font: pygame.Font, words: str, width: int) -> int:
    """How many characters fit."""
    return bisect(range(1, len(words) + 1), width, key=lambda end: font.size(words[:end])[0])
