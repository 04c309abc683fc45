"""A comparison as a figure for a report."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from qarcade.core.settings import show
from qarcade.training import comparison_text
from qarcade.training.comparison import Comparison
from qarcade.training.measures import Band, name_of, range_to_show
from qarcade.training.variants import Cell, Variants

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")  # Okabe & Ito's
DASHES = ("-", "--", "-.", ":")  # so that it also reads in black and white
TRAINING, FROZEN = "All training games", "Frozen, on unseen games"


class Picture(Figure):
    """A figure that shows itself in a notebook, with no pyplot and so no window of its own."""

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png")
        return file.getvalue()


def draw(comparison: Comparison, measure: str) -> Picture:
    """Curves and intervals or, for a grid, heat maps."""
    figure, variants = Picture(figsize=(11, 4.2), layout="constrained"), comparison.variants
    name = name_of(measure, variants.first.game)
    results = {TRAINING: comparison.training(measure), FROZEN: comparison.frozen(measure)}
    seeds = min(row.seeds for row in comparison.rows())
    if variants.is_grid:
        for axes, (title, bands) in zip(figure.subplots(1, 2), results.items(), strict=True):
            _heat_map(axes, variants, bands, measure)
            axes.set_title(f"{title}: mean {name}")
        note = f"mean of {seeds} seeds"
    else:
        left, *others = figure.subplots(1, 3, width_ratios=(3, 1.2, 1.2))
        _curves(left, comparison, measure)
        left.set_ylabel(f"mean {name}")
        for axes, (title, bands) in zip(others, results.items(), strict=True):
            _intervals(axes, variants, bands)
            axes.set_title(title)
        for axes in (left, *others):
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(alpha=0.2)
        note = f"mean of {seeds} seeds, with 95% intervals"
    figure.suptitle(f"{comparison_text.title(comparison)} ({note})", parse_math=False)
    return figure


def write_on_cell(axes: Axes, row: int, column: int, text: str, size: float) -> None:
    """On a heat map, in white where it is dark."""
    image = axes.images[0]
    share = image.norm(np.ma.masked_invalid(np.asarray(image.get_array())))
    colour = "white" if np.ma.filled(share, 1)[row, column] < 0.6 else "black"
    axes.text(column, row, text, ha="center", va="center", color=colour, size=size)


def _literal(text: str) -> str:
    """Between dollar signs, matplotlib would read a user's words as mathematics."""
    return text.replace("$", r"\$")


def _curves(axes: Axes, comparison: Comparison, measure: str) -> None:
    curves = comparison.curves(measure)
    for i, (cell, band) in enumerate(curves.items()):
        colour, label = COLOURS[i % len(COLOURS)], _literal(comparison.variants.label(cell))
        axes.plot(comparison.grid, band.mean, DASHES[i % len(DASHES)], color=colour, label=label)
        axes.fill_between(comparison.grid, band.low, band.high, color=colour, alpha=0.2, lw=0)
    axes.set(title="While training", xlabel=comparison.unit)
    if limits := range_to_show([band.mean for band in curves.values()]):
        axes.set(ylim=limits, title="While training (the first games are off the scale)")
    if comparison.logarithmic:
        axes.set(xscale="log", xlabel=f"{comparison.unit}, log scale")
    axes.legend(frameon=False)


def _intervals(axes: Axes, variants: Variants, bands: dict[Cell, Band]) -> None:
    for i, band in enumerate(bands.values()):
        colour = COLOURS[i % len(COLOURS)]
        axes.errorbar(i, band.mean, band.high - band.mean, fmt="o", color=colour, capsize=4)
    labels = [_literal(show(cell)) for cell in bands if not isinstance(cell, tuple)]
    axes.set(xlabel=_literal(variants.keys[0]), xlim=(-0.5, len(bands) - 0.5))
    axes.set_xticks(range(len(bands)), labels, rotation=20)


def _heat_map(axes: Axes, variants: Variants, bands: dict[Cell, Band], measure: str) -> None:
    means = variants.as_grid(bands)
    axes.imshow(means, cmap="viridis", aspect="auto")
    size = min(10, 48 / means.shape[1])
    for (row, column), mean in np.ndenumerate(means):
        write_on_cell(axes, row, column, comparison_text.written(float(mean), measure), size)
    for axis, key, values in zip(
        (axes.yaxis, axes.xaxis), variants.keys, variants.axes, strict=True
    ):
        axis.set_ticks(range(len(values)), [_literal(show(value)) for value in values])
        axis.set_label_text(_literal(key))
