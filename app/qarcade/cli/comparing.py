"""The `compare` command."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from qarcade.cli.output import aligned, progress_bar, report
from qarcade.cli.request import Request, split_assignment, warn_of_map
from qarcade.core.errors import UserError
from qarcade.core.settings import show
from qarcade.games.game import Budget
from qarcade.storage.comparison_report import ComparisonReport
from qarcade.storage.reading import make_writable_folder
from qarcade.training import comparison_text, variants
from qarcade.training.comparison import Comparison
from qarcade.training.measures import check_measure, name_of


def compare(
    game: str,
    vary: tuple[str, ...],
    seeds: int,
    steps: str | None,
    episodes: str | None,
    out: Path | None,
    jobs: int | None,
    as_json: bool,
    measure: str,
    **given: Any,
) -> None:
    request, measure = Request(game, **given), check_measure(measure)
    asked = request.choices
    held = asked.preset, asked.agent, asked.settings
    chosen = variants.vary(asked.found_game(), _varied(vary), *held, **asked.world())
    warn_of_map(chosen.first)
    if out:
        make_writable_folder(out)
    comparison = ComparisonReport(chosen, seeds, Budget.given(steps, episodes), jobs)
    with progress_bar("Comparing") as on_progress:
        seconds = comparison.wait(on_progress)

    files = comparison.export(out, measure) if out else []
    facts = {
        "keys": list(chosen.keys),
        "rows": [asdict(row) for row in comparison.rows()],
        "also_differ": chosen.other_differences(),
        "seconds": seconds,
        "files": [str(file) for file in files],
    }
    lines = [
        f"{comparison_text.title(comparison)}, {seeds} seeds, {seconds:.1f} s",
        request.how_the_map_was_read(chosen.first),
        aligned(comparison_text.table(comparison, measure)),
        _heat_map(comparison, measure) if chosen.is_grid else "",
        *comparison_text.cautions(comparison),
        *(f"Wrote {file}" for file in files),
    ]
    report(as_json, facts, lines)


def _varied(options: Sequence[str]) -> dict[str, list[str]]:
    varied: dict[str, list[str]] = {}
    for option in options:
        key, listed = split_assignment(option, "--vary")
        if key in varied:
            raise UserError(f"{key} is varied twice: list all its values in one --vary")
        varied[key] = variants.split_values(listed)
    return varied


def _heat_map(comparison: Comparison, measure: str) -> str:
    """The frozen means as a grid, each behind a bar that is longer for a larger one."""
    chosen = comparison.variants
    means, (down, across) = chosen.as_grid(comparison.frozen(measure)), chosen.axes
    lengths = 1 + (4 * (means - means.min()) / (means.max() - means.min() or 1)).round().astype(int)
    table = [[" \\ ".join(chosen.keys), *map(show, across)]]
    for value, row, bars in zip(down, means, lengths, strict=True):
        cells = [
            f"{'#' * bar:<5} {comparison_text.written(mean, measure)}"
            for mean, bar in zip(row, bars, strict=True)
        ]
        table.append([show(value), *cells])
    return f"\nFrozen {name_of(measure, chosen.first.game)}:\n{aligned(table)}"
