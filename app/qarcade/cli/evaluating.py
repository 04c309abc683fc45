"""The `eval` command."""

from dataclasses import asdict
from typing import Any

from qarcade.cli.output import progress_bar, report
from qarcade.cli.request import Request
from qarcade.training import evaluation


def evaluate(episodes: str | None, as_json: bool, **given: Any) -> None:
    request = Request(**given)
    run = request.run()
    setup = run.setup
    with progress_bar(f"Testing {setup.title}") as on_progress:
        result = evaluation.evaluate(setup, run.q, episodes, request.seed or 0, on_progress)
    endings = ", ".join(f"{name} {count:,}" for name, count in result.outcomes.items() if count)
    who = request.load.name if request.load else "An untrained agent"
    lines = [
        f"{who} played {result.episodes:,} games of {setup.title}, frozen.",
        f"Mean {setup.game.score_name} {result.mean_score:,.2f}, best {result.max_score:,.6g}. "
        f"Mean return {result.mean_return:,.2f}, in {result.mean_steps:,.1f} steps.",
        f"Wins {result.win_rate:.2%}. Endings: {endings}.",
    ]
    report(as_json, asdict(result), lines)
