"""What the Compare screen shows of a comparison: curves or heat maps, and a table."""

import numpy as np
from pygame import FRect

from qarcade.core.record import Floats
from qarcade.core.settings import show
from qarcade.training import comparison_text
from qarcade.training.comparison import Comparison
from qarcade.training.measures import name_of, range_to_show
from qarcade.training.variants import values_of
from qarcade.ui.kit import theme
from qarcade.ui.kit.chart import Chart, Series
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_left, cut_top, inset
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import BLACK, MUTED, RAISED, SERIES, SMALL, TEXT, WHITE
from qarcade.ui.kit.words import brief, minus, spaced

ROW = 26


class Results:
    """The trials that had finished when it was made, by one measure."""

    def __init__(self, comparison: Comparison, measure: str) -> None:
        self.comparison, self.measure, self.finished = comparison, measure, comparison.finished
        self.cautions = spaced(" ".join(comparison_text.cautions(comparison)))
        variants = comparison.variants
        self._name = name_of(measure, variants.first.game)
        self._colours = {cell: SERIES[n % len(SERIES)] for n, cell in enumerate(variants.setups)}
        self.headings, *self.rows = comparison_text.table(comparison, measure)
        self._maps: dict[str, Floats] = {}
        self._series: list[Series] = []
        if variants.is_grid:
            self._maps = {
                "All training games": variants.as_grid(comparison.training(measure)),
                "Frozen, on unseen games": variants.as_grid(comparison.frozen(measure)),
            }
            return
        for cell, band in comparison.curves(measure).items():
            label, colour = spaced(variants.label(cell)), self._colours[cell]
            self._series.append(Series(label, comparison.grid, band.mean, colour, band=band[1:]))

    def draw_figure(self, ui: Controls, area: FRect) -> None:
        if self._maps:
            for place, (title, means) in zip(columns(area, 2, 24), self._maps.items(), strict=True):
                ui.text(f"{title}: mean {self._name}", cut_top(place, 22), SMALL, bold=True)
                self._draw_heat_map(ui, place, means)
            return
        comparison, name = self.comparison, f"Mean {self._name} while training"
        limits = range_to_show([each.y for each in self._series])
        if limits:
            name += " (the first games are off the scale)"
        chart = Chart(self._series, comparison.unit, name, comparison.logarithmic, y_range=limits)
        chart.draw(ui, area, "The first runs are training…")

    def draw_table(self, ui: Controls, area: FRect, scroller: Scroller) -> None:
        keys = len(self.comparison.variants.keys)
        widths = [1.6 if words == "95% interval" else 1.0 for words in self.headings]
        top = cut_top(area, ROW, 0)
        width = top.width - 18  # the scroll bar may take the rest
        places = columns(top.move_to(width=width), widths)
        for place, words in zip(places, self.headings, strict=True):
            ui.text(spaced(words), place, SMALL, MUTED)
        colours = {show(values_of(cell)[0]): colour for cell, colour in self._colours.items()}
        for number, row in scroller.rows(ui, area, len(self.rows), ROW):
            key_colour = TEXT if self._maps else colours[self.rows[number][0]]
            for column, (place, words) in enumerate(zip(places, self.rows[number], strict=True)):
                is_key, words = column < keys, " ".join(map(minus, words.split()))
                colour = key_colour if is_key else TEXT
                ui.text(words, place.move_to(y=row.y), SMALL + 1, colour, is_key)

    def _draw_heat_map(self, ui: Controls, area: FRect, means: Floats) -> None:
        variants = self.comparison.variants
        (down, across), known = variants.axes, means[np.isfinite(means)]
        ui.text(spaced(variants.keys[0]), cut_top(area, 18, 2), SMALL, MUTED)
        side = cut_left(area, max(ui.width_of(show(value), SMALL) for value in down))
        ui.text(spaced(variants.keys[1]), cut_bottom(area, 18, 0), SMALL, MUTED, align="center")
        for place, value in zip(
            columns(cut_bottom(area, 20, 2), len(across), 2), across, strict=True
        ):
            ui.text(show(value), place, SMALL, align="center")
        height = area.height / len(down)
        for value, numbers in zip(down, means, strict=True):
            row = cut_top(area, height, 0)
            ui.text(show(value), side.move_to(y=row.y, height=height), SMALL, align="midright")
            places = columns(inset(row, 0, 1), len(across), 2)
            for place, mean in zip(places, numbers.tolist(), strict=True):
                if np.isnan(mean):
                    ui.fill(place, RAISED, 4)
                    continue
                red, green, blue = theme.heat((mean - known.min()) / (np.ptp(known) or 1)).tolist()
                ui.fill(place, (red, green, blue), 4)
                words = f"{mean:.0%}" if self.measure == "wins" else brief(mean)
                ink = BLACK if red + 2 * green + blue > 520 else WHITE
                ui.text(words, place, SMALL, ink, True, "center")
