"""A comparison as a figure for a report."""

from matplotlib.figure import Figure

from qarcade.core.settings import show
from qarcade.training.comparison import Comparison

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")  # Okabe & Ito's
DASHES = ("-", "--", "-.", ":")  # so that it also reads in black and white


def draw(comparison: Comparison) -> Figure:
    figure = Figure(figsize=(9, 4), layout="constrained")
    training, frozen = figure.subplots(1, 2, width_ratios=(3, 1.3))
    rows, score = comparison.rows(), comparison.first.game.score_name
    for i, (row, band) in enumerate(zip(rows, comparison.curves().values(), strict=True)):
        colour, label = COLOURS[i % len(COLOURS)], comparison.label(row.value)
        training.plot(comparison.grid, band.mean, DASHES[i % 4], color=colour, label=label)
        training.fill_between(comparison.grid, band.low, band.high, color=colour, alpha=0.2, lw=0)
        frozen.errorbar(
            i, row.mean_score, row.ci_high - row.mean_score, fmt="o", color=colour, capsize=4
        )
    seeds = min(row.seeds for row in rows)
    figure.suptitle(f"{comparison.title} (mean of {seeds} seeds, with 95% intervals)")
    training.set(title="While training", xlabel=comparison.unit, ylabel=f"mean {score}")
    training.set_xscale("log" if comparison.logarithmic else "linear")
    training.legend(frameon=False)
    frozen.set(title="Frozen, on unseen games", xlabel=comparison.key, xlim=(-0.5, len(rows) - 0.5))
    frozen.set_xticks(range(len(rows)), [show(row.value) for row in rows], rotation=20)
    for axes in (training, frozen):
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.2)
    return figure
