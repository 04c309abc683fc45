"""The `compare` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from qarcade.cli.output import aligned, progress_bar, report
from qarcade.cli.request import Request, split_assignment
from qarcade.core.settings import show
from qarcade.games import find_game
from qarcade.games.game import Budget
from qarcade.storage import results
from qarcade.storage.maps import read_optional_map
from qarcade.storage.reading import make_writable_folder
from qarcade.training.comparison import Comparison, variants


def compare(
    game: str,
    vary: str,
    seeds: int,
    steps: str | None,
    episodes: str | None,
    out: Path | None,
    jobs: int | None,
    as_json: bool,
    **given: Any,
) -> None:
    request, (key, listed) = Request(game, **given), split_assignment(vary, "--vary")
    layout = read_optional_map(request.map_file, find_game(game))
    base = (request.preset, request.agent, request.settings, layout, request.seed or 0)
    setups = variants(game, key, [value for value in listed.split(",") if value.strip()], *base)
    if out:
        make_writable_folder(out)
    comparison = Comparison(key, setups, seeds, Budget.given(steps, episodes), jobs)
    with progress_bar("Comparing") as on_progress:
        seconds = comparison.wait(on_progress)

    rows, score = comparison.rows(), comparison.first.game.score_name
    files = results.export_comparison(comparison, out) if out else []
    table = [(key, "training return", f"frozen {score}", "95% interval", "wins")] + [
        (
            show(row.value),
            f"{row.mean_training_return:,.2f}",
            f"{row.mean_score:,.2f}",
            f"{row.ci_low:,.2f} to {row.ci_high:,.2f}",
            f"{row.win_rate:.1%}",
        )
        for row in rows
    ]
    facts = {"rows": [asdict(row) for row in rows], "seconds": seconds, "files": [*map(str, files)]}
    lines = [f"{comparison.title}, {seeds} seeds, {seconds:.1f} s", aligned(table)]
    report(as_json, facts, lines + [f"Wrote {file}" for file in files])
