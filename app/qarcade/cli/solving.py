"""The `solve` command."""

import math
from typing import Any

import numpy as np

from qarcade.cli.output import progress_bar, report
from qarcade.cli.request import Request
from qarcade.storage import saves
from qarcade.training import solution_text, solver
from qarcade.training.optimum import optimal_run
from qarcade.training.solution import Solution

MAX_STATES_IN_JSON = 100_000


def solve(as_json: bool, save: str | None = None, sweeps: int | None = None, **given: Any) -> None:
    request = Request(**given)
    setup = request.run().setup
    with progress_bar(f"Solving {setup.game.name}") as show:
        solution = solver.solve(setup, sweeps=sweeps, on_progress=show)
    file, lines = None, solution_text.as_lines(solution)
    if save:
        run = optimal_run(solution)
        file = saves.destination(save, run.setup)
        saves.save(run, file)
        lines += ["", f"Saved these values to {file}, as a table of {run.setup.title}."]
    facts = {
        "expected_return": solution.expected_return,
        "win_rate": solution.win_rate,
        "mean_steps": solution.mean_steps,
        "gamma": solution.gamma,
        "start_value": _finite(solution.start_value),
        "sweeps": solution.sweeps,
        "file": file and str(file),
        "states": _states(solution) if as_json else None,
    }
    report(as_json, facts, [request.how_the_map_was_read(setup), "\n".join(lines)])


def _states(solution: Solution) -> list[dict[str, Any]] | None:
    named = solution.named
    if len(named.q) > MAX_STATES_IN_JSON:
        return None
    return [
        {
            "state": {name: int(column[n]) for name, column in named.facts.items()},
            "value": _finite(max(q)),
            "q": dict(zip(solution.actions, map(_finite, q), strict=True)),
            "policy": np.compress(named.policy[n], solution.actions).tolist(),
        }
        for n, q in enumerate(named.q.tolist())
    ]


def _finite(value: float) -> float | None:
    """JSON has no infinity."""
    return value if math.isfinite(value) else None
