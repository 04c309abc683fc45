"""The `solve` command."""

from typing import Any

from qarcade.cli.output import report
from qarcade.cli.request import Request
from qarcade.training import solver


def solve(as_json: bool, **given: Any) -> None:
    setup = Request(**given).run().setup
    best = solver.solve(setup)
    facts = {name: getattr(best, name) for name in ("expected_return", "win_rate", "mean_steps")}
    lines = [
        f"The best possible play of {setup.game.name} {setup.preset.name} returns "
        f"{best.expected_return:,.6g}, wins {best.win_rate:.2%} "
        f"and takes {best.mean_steps:,.1f} steps.",
        f"This is undiscounted and with no step limit{best.caveat and f'; {best.caveat}'}.",
    ]
    report(as_json, facts, lines)
