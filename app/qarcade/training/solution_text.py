"""A solution for people: grids for a map, and otherwise a table, as text or for a notebook."""

from html import escape
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from qarcade.core.record import Ints
from qarcade.games.model import NO_LIMIT

if TYPE_CHECKING:
    from qarcade.training.solution import Solution

ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}
MAX_ROWS_SHOWN = 500


class Sheet(NamedTuple):
    title: str
    rows: list[list[str]]  # the first is the header


def as_lines(solution: "Solution") -> list[str]:
    lines = summary(solution)
    for title, rows in sheets(solution):
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines += ["", title, *("  ".join(map(str.rjust, row, widths)) for row in rows)]
    return lines


def as_html(solution: "Solution") -> str:
    parts = [f"<p>{'<br>'.join(map(escape, summary(solution)))}</p>"]
    for title, (header, *rows) in sheets(solution):
        body = "".join(_html_row("td", row) for row in rows)
        table = f"<table>{_html_row('th', header)}{body}</table>"
        parts.append(f"<b>{escape(title)}</b>")
        parts.append(f'<div style="max-height: 30em; overflow: auto">{table}</div>')
    return "\n".join(parts)


def summary(solution: "Solution") -> list[str]:
    setup, limit, sweeps = solution.setup, solution.model.step_limit, solution.sweeps
    cut = "" if limit == NO_LIMIT else f", and with games cut after {limit:,} steps"
    when = "" if sweeps is None else f" after {sweeps:,} sweep{'' if sweeps == 1 else 's'}"
    worth = f"{solution.start_value:,.6g}"
    if np.isinf(solution.start_value):
        worth = "minus infinity, as its costs may never end"
    return [
        f"The best possible play of {setup.game.name} {setup.preset.name} returns "
        f"{solution.expected_return:,.6g}, wins {solution.win_rate:.2%} "
        f"and takes {solution.mean_steps:,.1f} steps.",
        f"That is undiscounted{cut}. {solution.caveat}".strip(),
        f"With γ = {solution.gamma:g} and no step limit, the start is worth {worth}{when}.",
    ]


def sheets(solution: "Solution") -> list[Sheet]:
    named, star = solution.named, "*" if solution.sweeps is None else ""
    if len(named.q) <= MAX_ROWS_SHOWN:
        table = _table(solution, f"Q{star} for each state", np.arange(len(named.q)))
    else:
        starts = np.flatnonzero(np.isin(named.state, list(solution.model.start)))
        title = f"Q{star} at the start, of {len(named.q):,} states in all"
        table = _table(solution, title, starts[:MAX_ROWS_SHOWN])
    if not solution.model.grid:
        return [table]
    values = [_number(value) for value in named.q.max(axis=1)]
    signs = [ARROWS.get(name.lower(), name) for name in solution.actions]
    moves = ["any" if all(each) else "".join(np.compress(each, signs)) for each in named.policy]
    return [_grid(solution, f"V{star}", values), _grid(solution, "Policy", moves), table]


def _table(solution: "Solution", title: str, shown: Ints) -> Sheet:
    named = solution.named
    rows = [[*named.facts, *solution.actions, "value", "policy"]]
    for n in shown:
        numbers = map(_number, [*named.q[n], named.q[n].max()])
        chosen = " or ".join(np.compress(named.policy[n], solution.actions))
        rows.append([*(str(column[n]) for column in named.facts.values()), *numbers, chosen])
    return Sheet(title, rows)


def _grid(solution: "Solution", title: str, cells: list[str]) -> Sheet:
    """Squares where no game goes on keep their letters."""
    letters, width = solution.model.grid, len(solution.model.grid[0])
    rows = [[str(number), *row] for number, row in enumerate(letters)]
    for state, cell in zip(solution.named.state.tolist(), cells, strict=True):
        rows[state // width][1 + state % width] = cell
    return Sheet(title, [["", *map(str, range(width))], *rows])


def _number(value: float) -> str:
    return f"{round(value, 4) + 0.0:.4f}"  # adding 0.0 turns −0.0 into 0.0


def _html_row(tag: str, cells: list[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
