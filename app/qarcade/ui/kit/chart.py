"""A live chart with labelled axes and values under the mouse."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike
from pygame import FRect

from qarcade.core.record import Floats
from qarcade.ui.kit import sprites
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_left, cut_top, inset
from qarcade.ui.kit.sprites import Art
from qarcade.ui.kit.theme import (
    BACKGROUND,
    FAINT,
    GOLD,
    LINE,
    MUTED,
    PANEL,
    SMALL,
    TEXT,
    Colour,
    mix,
)
from qarcade.ui.kit.words import brief, count, minus

TICK_SIZE = 12
# With several lines, each carries a mark, so that colour is not the only sign.
MARKS = (sprites.wedge, sprites.cross, sprites.star, sprites.chevron, sprites.arrow, sprites.disc)
MARK_SPACING = 110
ROUND_LEVELS = np.unique(np.outer([-3, -1, 0, 1, 3], 10.0 ** np.arange(13)))


@dataclass
class Series:
    name: str
    x: Floats
    y: Floats
    colour: Colour
    dots: bool = False
    band: tuple[Floats, Floats] | None = None
    is_faint: bool = False  # a thin line behind the others


@dataclass
class Chart:
    series: list[Series]
    x_name: str
    y_name: str
    logarithmic: bool = False
    show: Callable[[float], str] = brief
    y_range: tuple[float, float] | None = None
    level: tuple[str, float] | None = None  # a named line across
    marks: Sequence[tuple[float, str]] = field(default_factory=list)  # named lines down
    x_from: float = 0  # where a linear axis begins

    def draw(self, ui: Controls, area: FRect, empty: str, keep_clear: float = 0) -> None:
        """`keep_clear` is room that the legend leaves free at the top right."""
        area = area.copy()
        shown = [each for each in self.series if len(each.x) and np.isfinite(each.y).all()]
        legend = cut_top(area, 18, 10).move_to(width=area.width - keep_clear)
        self._plot = plot = FRect(area.x + 52, area.y, area.width - 60, area.height - 20)
        self._knee: float = 0
        if shown:
            self._fit(shown)
        self._legend(ui, legend, shown)
        if not shown:
            ui.text(empty, area, SMALL, MUTED, align="center")
            return
        self._axes(ui)
        with ui.clipped(plot.inflate(8, 8)):
            for each in shown:
                if each.band and len(each.x) > 1:
                    edges = [self._at(each.x, edge) for edge in each.band]
                    ui.shape(np.vstack([edges[0], edges[1][::-1]]), mix(PANEL, each.colour, 0.2))
            self._notes(ui)
            for each in sorted(shown, key=lambda each: not each.dots):
                points = self._at(each.x, each.y)
                if each.dots or len(points) == 1:
                    ui.pictures(sprites.disc, points, 5, each.colour)
                else:
                    ui.line(points, each.colour, 1 if each.is_faint else 1.8)
                    self._draw_marks(ui, each, points)
        if ui.hovering(plot):
            self._hover(ui, shown)

    def _mark_of(self, series: Series) -> Art | None:
        lines = [each for each in self.series if not each.dots and not each.is_faint]
        marks = (mark for each, mark in zip(lines, cycle(MARKS)) if each is series)
        return next(marks, None) if len(lines) > 1 else None

    def _draw_marks(self, ui: Controls, series: Series, points: Floats) -> None:
        if mark := self._mark_of(series):
            first = points[0, 0] + MARK_SPACING * (MARKS.index(mark) + 1) / len(MARKS)
            across = np.arange(first, points[-1, 0], MARK_SPACING)
            ui.pictures(
                mark, np.column_stack([across, np.interp(across, *points.T)]), 11, series.colour
            )

    def _fit(self, shown: list[Series]) -> None:
        xs = np.concatenate([each.x for each in shown])
        ys = np.concatenate([*(each.y for each in shown), [self.level[1]] if self.level else []])
        start = max(xs.min(), 1) if self.logarithmic else self.x_from
        least_end = start * 10 if self.logarithmic else start + 10
        self._xs = self._stretch([start, max(xs.max(), least_end)])
        low, high = self.y_range or (ys.min(), ys.max())
        # A few dreadful first games must not flatten all the rest, so large losses are squeezed.
        is_lopsided = self.y_range is None and low < -6 * max(abs(high), 1)
        self._knee = max(abs(high) / 2, 1) if is_lopsided else 0
        low, high = self._squeeze([low, high])
        margin = (high - low) * 0.06 if high - low > 1e-6 else 1
        self._ys: tuple[float, float] = self.y_range or (low - margin, high + margin)

    def _stretch(self, x: ArrayLike) -> Floats:
        values = np.asarray(x, float)
        return np.log10(np.maximum(values, 1)) if self.logarithmic else values

    def _squeeze(self, y: ArrayLike) -> Floats:
        values = np.asarray(y, float)
        return np.arcsinh(values / self._knee) if self._knee else values

    def _at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        across = np.interp(self._stretch(x), self._xs, (self._plot.left, self._plot.right))
        down = np.interp(self._squeeze(y), self._ys, (self._plot.bottom, self._plot.top))
        return np.column_stack([across, down])

    def _axes(self, ui: Controls) -> None:
        plot, (start, end), free_from = self._plot, self._xs, -math.inf
        levels = ticks(*self._ys, min(int(plot.height / 24), 9))
        if self._knee:
            squeezed = self._squeeze(ROUND_LEVELS)
            levels = ROUND_LEVELS[(self._ys[0] <= squeezed) & (squeezed <= self._ys[1])]
            levels = levels[(levels == 0) | (np.abs(levels) >= self._knee)]  # these crowd 0 out
        heights = self._at(0 * levels, levels)[:, 1].tolist()
        for words, y in zip(labels(levels, self.show)[::-1], heights[::-1], strict=True):
            if y >= free_from:
                free_from, label = y + 19, FRect(plot.x - 60, y - 8, 54, 16)
                ui.fill(FRect(plot.x, y, plot.width, 1), LINE)
                ui.text(words, label, TICK_SIZE, MUTED, align="midright")
        name = self.x_name + (", log scale" if self.logarithmic else "")
        label = FRect(plot.x - 2, plot.bottom + 4, ui.width_of(name, TICK_SIZE), 16)
        ui.text(name, label, TICK_SIZE, TEXT)
        if self.logarithmic:
            stops: Floats = 10.0 ** np.arange(math.ceil(start), end + 1e-9)
        else:
            stops = ticks(start, end, min(int(plot.width / 90), 9))
            stops = stops[stops == stops.round()]  # games and steps are whole
        for words, (x, _) in zip(labels(stops, brief), self._at(stops, 0 * stops), strict=True):
            ui.fill(FRect(x, plot.bottom, 1, 4), FAINT)
            place = FRect(0, 0, ui.width_of(words, TICK_SIZE), 16).move_to(midtop=(x, label.y))
            place.right = min(place.right, plot.right + 14)
            if place.x > label.right + 8:
                ui.text(words, place, TICK_SIZE, MUTED)
                label = place

    def _legend(self, ui: Controls, row: FRect, shown: list[Series]) -> None:
        name = self.y_name + (", losses squeezed" if self._knee else "")
        title = cut_left(row, ui.width_of(name, SMALL, True), 16)
        ui.text(name, title, SMALL, bold=True)
        if self._knee:
            ui.region(title, "This axis is not linear: large losses get less room than small ones.")
        for each in shown:
            key = cut_left(row, 14, 5)
            if row.width < 30:
                return
            ui.fill(inset(key, 4, 6) if each.dots else inset(key, 0, 8), each.colour, 3)
            if mark := self._mark_of(each):
                ui.picture(mark, key.center, 11, each.colour)
            width = min(ui.width_of(each.name, SMALL), row.width)
            ui.text(each.name, cut_left(row, width, 14), SMALL, MUTED)

    def _notes(self, ui: Controls) -> None:
        plot, free_until = self._plot, self._plot.right + 8
        if self.level:
            y = self._at([0], [self.level[1]])[0, 1]
            ui.dashes((plot.x, y), (plot.right, y), GOLD)
            label = f"{self.level[0]} {self.show(self.level[1])}"
            ui.text(
                label, FRect(plot.x + 4, min(y + 3, plot.bottom - 16), 220, 15), TICK_SIZE, GOLD
            )
        for at, words in self.marks[:-13:-1]:
            if at < self.x_from:
                continue
            x, width = self._at([at], [0])[0, 0], min(ui.width_of(words, TICK_SIZE), 170)
            ui.dashes((x, plot.top), (x, plot.bottom), MUTED)
            if plot.x + width < x < free_until:
                ui.text(words, FRect(x - width - 4, plot.bottom - 17, width, 16), TICK_SIZE, MUTED)
                free_until = x - width - 8

    def _hover(self, ui: Controls, shown: list[Series]) -> None:
        lines: list[tuple[str, Colour]] = []
        for each in shown:
            points = self._at(each.x, each.y)
            nearest = int(np.abs(points[:, 0] - ui.mouse[0]).argmin())
            if not lines:
                lines.append((f"{count(each.x[nearest])} {self.x_name}", MUTED))
            ui.picture(sprites.ring, tuple(points[nearest]), 11, each.colour, 20)
            lines.append((f"{each.name}: {self.show(each.y[nearest])}", each.colour))
        near = [w for at, w in self.marks if abs(self._at([at], [0])[0, 0] - ui.mouse[0]) < 6]
        lines += [(words[:60], MUTED) for words in near[-2:]]
        box = FRect(
            0, 0, max(ui.width_of(words, SMALL) for words, _ in lines) + 18, 18 * len(lines) + 10
        )
        on_left = ui.mouse[0] > self._plot.centerx
        box.topleft = (
            ui.mouse[0] - box.width - 14 if on_left else ui.mouse[0] + 14,
            self._plot.top,
        )
        ui.fill(box, BACKGROUND, 6)
        box = inset(box, 8, 5)
        for words, colour in lines:
            ui.text(words, cut_top(box, 18, 0), SMALL, colour)


def labels(values: Floats, show: Callable[[float], str]) -> list[str]:
    """Ticks in the usual short form or, if that would repeat or round one, written out."""
    words, gaps = [show(value) for value in values.tolist()], np.diff(values)
    are_close = len(gaps) > 0 and gaps.max() < 0.02 * np.abs(values).max()
    if not are_close and len(set(words)) == len(words):
        return words
    decimals = next((n for n in range(9) if np.allclose(gaps.round(n), gaps, atol=0)), 9)
    return [minus(f"{value + 0.0:,.{decimals}f}") for value in values.tolist()]


def ticks(low: float, high: float, most: int) -> Floats:
    """Round numbers between two others."""
    rough = max(high - low, 1e-9) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 2.5, 5, 10) if factor * power >= rough)
    return np.arange(math.ceil(low / step), math.floor(high / step + 1e-9) + 1) * step
