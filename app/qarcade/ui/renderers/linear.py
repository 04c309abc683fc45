"""A look inside a sum of small tables: what each adds, and which of them decided."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
from pygame import FRect

from qarcade.agents.linear_tables import SUM_OF_TABLES, SumOfTables, groups_of
from qarcade.core.record import Floats
from qarcade.training.setup import Setup
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.layout import centred, columns, cut_left, cut_top, inset
from qarcade.ui.kit.theme import BACKGROUND, GOLD, LINE, MUTED, SMALL, TEXT, Colour
from qarcade.ui.kit.words import minus, spaced
from qarcade.ui.renderers.look import Grid, Insight, Key, Overlay, square

LOWEST_ROW = 15
PATCH_TIP = "Shade the squares that it sees, and frame the patch that does most for its best move."


class Terms(NamedTuple):
    """Q(s, ·), taken apart."""

    names: list[str]
    added: Floats  # [small table, action]
    total: Floats  # [action]
    best: int
    runner_up: int

    @property
    def leads(self) -> Floats:
        """How much more each table adds to the best move than to the next best."""
        return self.added[:, self.best] - self.added[:, self.runner_up]

    @property
    def decider(self) -> int | None:
        """The table that does most to put the best move first. None if two moves tie."""
        is_tie = self.total[self.best] == self.total[self.runner_up]
        return None if is_tie else int(self.leads.argmax())


def terms_of(insight: Insight) -> Terms:
    q = cast(SumOfTables, insight.q)
    names = [spaced(name) for name, _ in groups_of(insight.setup.senses.space)]
    added, total = np.nan_to_num(q.terms(insight.state)), np.nan_to_num(q.look_up(insight.state))
    order = np.argsort(-total, kind="stable").tolist()
    return Terms(names, added, total, order[0], order[min(1, len(order) - 1)])


def is_a_sum(setup: Setup) -> bool:
    return setup.agent.representation is SUM_OF_TABLES


def signed(value: float) -> str:
    return minus(f"{value:+,.0f}" if abs(value) >= 1000 else f"{value:+.2f}")


def verdict(terms: Terms, setup: Setup, table: int | None) -> str:
    if table is None:
        return "The best moves tie, so no table decides."
    best, other = (
        spaced(setup.senses.space.actions[a]).lower() for a in (terms.best, terms.runner_up)
    )
    if terms.leads[table] <= 0:
        return f"No patch favours {best} over {other}."
    return f"“{terms.names[table]}” favours {best} over {other} by {terms.leads[table]:.3g}."


def light_patch(
    canvas: Canvas, grid: Grid, insight: Insight, squares: Sequence[tuple[int, int]], ink: Colour
) -> str:
    """Of the tables that look at squares, light the one that does most for the best move.

    `squares` has the (row, column) that each of the first facts is about.
    """
    terms, groups = terms_of(insight), groups_of(insight.setup.senses.space)
    patches = [table for table, (_, facts) in enumerate(groups) if min(facts) < len(squares)]
    patch = None if terms.decider is None else max(patches, key=lambda table: terms.leads[table])
    lit = () if patch is None or terms.leads[patch] <= 0 else groups[patch][1]
    for fact, (row, column) in enumerate(squares):
        box = grid.box(row, column, 0.92)
        if insight.world.over or not grid.area.collidepoint(box.center):
            continue
        canvas.tint(box, ink, 0.2 if fact in lit else 0.07, grid.cell / 6)
        if fact in lit:
            canvas.outline(box, ink, grid.cell / 6, max(1.5, grid.cell / 20))
    return verdict(terms, insight.setup, patch)


def draw_tables(canvas: Canvas, area: FRect, insight: Insight) -> str:
    terms, space = terms_of(insight), insight.setup.senses.space
    card = centred(area, min(area.width - 20, 440), area.height - 20)
    canvas.tint(card, BACKGROUND, 0.95, 10)
    card = inset(card, 16, 8)
    room = max(1, int(card.height // LOWEST_ROW) - 2)
    strongest = np.argsort(-np.abs(terms.leads), kind="stable").tolist()
    shown = sorted(strongest if len(strongest) <= room else strongest[: room - 1])
    actions = sorted(np.argsort(-terms.total, kind="stable")[:6].tolist())
    height = min(26, card.height / (min(len(strongest), room) + 2))

    def line(name: str, cells: list[str], is_lit: bool, best: int | None) -> None:
        row = cut_top(card, height, 0)
        if is_lit:
            canvas.outline(row.inflate(12, 0), GOLD, 5, 1.5)
        canvas.text(name, cut_left(row, 110), SMALL, GOLD if is_lit else TEXT, is_lit)
        for action, cell, place in zip(actions, cells, columns(row, len(actions)), strict=True):
            is_best = action == best
            canvas.text(cell, place, SMALL, TEXT if is_best else MUTED, is_best, "midright")

    def numbers(name: str, values: Floats, is_lit: bool = False) -> None:
        favourite = int(values.argmax()) if values.max() > values.min() else None
        line(name, [signed(values[action]) for action in actions], is_lit, favourite)

    line("small table", [spaced(space.actions[action]).lower() for action in actions], False, None)
    for table in shown:
        numbers(terms.names[table], terms.added[table], table == terms.decider)
    if others := strongest[len(shown) :]:
        numbers(f"{len(others)} others", terms.added[others].sum(axis=0))
    canvas.fill(FRect(card.x, card.y, card.width, 1), LINE)
    numbers("sum: Q(s,a)", terms.total)
    return verdict(terms, insight.setup, terms.decider)


TABLES_OVERLAY = Overlay(
    "List what each small table adds to each move.",
    draw_tables,
    is_a_sum,
    (Key(square, GOLD, "decided; bold is each table's favourite"),),
)
