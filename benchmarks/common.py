"""What the benchmarks share."""

import time
from collections.abc import Iterable, Sequence
from itertools import chain

from qarcade.games.game import Budget
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.warmup import load_loops


def train(run: Run, budget: Budget | None = None) -> float:
    """Train as the command line does, with history. Return the seconds, compiling aside."""
    load_loops(run.setup)
    began = time.perf_counter()
    for _ in run.spend(budget or run.setup.budget):
        pass
    return time.perf_counter() - began


def steps_per_second(setup: Setup, budget: Budget) -> float:
    run = Run(setup)
    seconds = train(run, budget)
    return run.steps / seconds


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Markdown, printed a row at a time, since rows can be slow to come."""
    lines = []
    for cells in chain([headings, ["---"] * len(headings)], rows):
        lines.append(f"| {' | '.join(cells)} |")
        print(lines[-1], flush=True)
    print()
    return "\n".join(lines)


def rate(value: float) -> str:
    return (
        f"{value / 1e6:.3g}M"
        if value >= 1e6
        else f"{value / 1e3:.3g}k"
        if value >= 1e3
        else f"{value:.0f}"
    )
