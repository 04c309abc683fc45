"""A comparison in words and as a table, the same in the terminal, the window and a notebook."""

import math

from qarcade.core.record import Floats
from qarcade.core.settings import show
from qarcade.training.comparison import Comparison
from qarcade.training.measures import name_of
from qarcade.training.variants import values_of


def title(comparison: Comparison) -> str:
    first, keys = comparison.variants.first, comparison.variants.keys
    preset = "" if "preset" in keys else f" {first.preset.name}"
    length = f"{comparison.length:,} {comparison.unit} a run"
    return f"{first.game.title}{preset}: {' and '.join(keys)}, {length}"


def written(number: float | Floats, measure: str) -> str:
    value = float(number)
    if math.isnan(value):
        return "none"
    return f"{value:.1%}" if measure == "wins" else f"{value:,.2f}"


def table(comparison: Comparison, measure: str) -> list[list[str]]:
    """The headings, and then a row for each variant that has a result."""
    rows, frozen = comparison.rows(), comparison.frozen(measure)
    shown = [frozen[row.value] for row in rows]
    name = name_of(measure, comparison.variants.first.game)
    columns = {
        "training return": [written(row.mean_training_return, "return") for row in rows],
        "training steps": [written(row.mean_training_steps, "steps") for row in rows],
        f"frozen {name}": [written(band.mean, measure) for band in shown],
        "95% interval": [
            f"{written(band.low, measure)} to {written(band.high, measure)}" for band in shown
        ],
        "frozen steps": [written(row.mean_steps, "steps") for row in rows],
        "frozen wins": [written(row.win_rate, "wins") for row in rows],
    }
    return [[*comparison.variants.keys, *columns]] + [
        [*map(show, values_of(row.value)), *cells]
        for row, *cells in zip(rows, *columns.values(), strict=True)
    ]


def cautions(comparison: Comparison) -> list[str]:
    """What a reader must know, to draw the right conclusion."""
    variants, found = comparison.variants, []
    if names := variants.other_differences():
        found.append(
            f"Each keeps its own defaults, so these differ too unless held: {', '.join(names)}."
        )
    found += [
        f"With {variants.label(row.value)}, the values diverged in {row.diverged} of "
        f"{row.seeds} runs."
        for row in comparison.rows()
        if row.diverged
    ]
    return found
