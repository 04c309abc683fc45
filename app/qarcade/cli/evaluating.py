"""The `eval` command."""

from dataclasses import asdict
from typing import Any

from qarcade.cli.output import progress_bar, report
from qarcade.cli.request import Request, say_if_slow
from qarcade.core.settings import show
from qarcade.storage.choices import changed_rules
from qarcade.training import evaluation
from qarcade.training.setup import Setup


def evaluate(episodes: str | None, as_json: bool, **given: Any) -> None:
    request = Request(**given)
    run = request.run()
    setup = run.setup
    with progress_bar(f"Testing {setup.title}") as on_progress:
        result = evaluation.evaluate(setup, run.q, episodes, request.seed or 0, on_progress)
    say_if_slow(setup)
    endings = ", ".join(f"{name} {count:,}" for name, count in result.outcomes.items() if count)
    who = request.load.name if request.load else "An untrained agent"
    lines = [
        f"{who} played {result.episodes:,} games of {setup.title}, frozen.",
        rules_in_words(setup),
        request.how_the_map_was_read(setup),
        f"Mean {setup.game.score_name} {result.mean_score:,.2f}, best {result.max_score:,.6g}. "
        f"Mean return {result.mean_return:,.2f} (standard deviation {result.std_return:,.2f}), "
        f"in {result.mean_steps:,.1f} steps.",
        f"Wins {result.win_rate:.2%}. Endings: {endings}.",
    ]
    report(as_json, {**asdict(result), "changed": changed_rules(setup)}, lines)


def rules_in_words(setup: Setup) -> str:
    """Nothing if they are the preset's own."""
    changed = [
        f"{name}={show(value) if isinstance(value, float) else value}"[:60]
        for name, value in changed_rules(setup).items()
    ]
    return f"These are not the preset's own rules: {', '.join(changed)}." if changed else ""
