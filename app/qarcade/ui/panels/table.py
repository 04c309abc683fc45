"""The Table tab. Sorting happens in the background, and only the rows in view are ever read."""

import time
from concurrent.futures import Future
from functools import partial

import numpy as np
from pygame import FRect

from qarcade.agents.agent import QFunction
from qarcade.agents.table import Table
from qarcade.core.record import Floats, Ints
from qarcade.games.game import Senses
from qarcade.training.run import Run
from qarcade.ui.background import in_background
from qarcade.ui.kit import sprites
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_right, cut_top, inset
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import BAD, CHIP, GOOD, LINE, MUTED, RAISED, SMALL, TEXT, mix
from qarcade.ui.kit.words import brief

STATE, VISITS = -2, -1  # other columns are actions
ROW, CELL = 36, 54


class TablePanel:
    def __init__(self) -> None:
        self._column, self._descending = VISITS, True
        self._scroller = Scroller()
        self._states: Ints = np.zeros(0, np.int64)
        self._visits: Ints = np.zeros(0, np.int64)
        self._sorting: Future[tuple[Ints, Ints]] | None = None
        self._sorted: object = None
        self._senses: Senses | None = None
        self._began = self._sort_due = 0.0

    def draw(self, ui: Controls, area: FRect, run: Run, state: int) -> None:
        senses, q = run.setup.senses, run.q
        self._keep_sorted(ui, run)
        footer = cut_bottom(area, CHIP, 4)
        find = partial(self._scroll_to, state)
        ui.button(
            cut_right(footer, 130), "Find current row", "Scroll to the state on the board.", find
        )
        source = "states so far" if isinstance(q, Table) else "states in its replay memory"
        ui.text(f"{len(self._states):,} {source}", footer, SMALL, MUTED)

        width = area.width - 18
        self._draw_headings(ui, FRect(cut_top(area, 24, 2)).move_to(width=width), senses)
        pinned = cut_top(area, ROW, 6).move_to(width=width)
        self._draw_row(ui, pinned, senses, state, q.look_up(state), "now", True)
        ui.fill(FRect(area.x, area.y - 4, width, 1), LINE)
        places = dict(self._scroller.rows(ui, area, len(self._states), ROW))
        states, visits = self._states[list(places)], self._visits[list(places)]
        if isinstance(q, Table):  # fresher than those that were sorted by
            visits = q.visits[q.rows_of(states)].sum(axis=1)
        rows = zip(places.values(), states.tolist(), q.look_up(states), visits, strict=True)
        for place, shown, values, count in rows:
            place.width = width
            self._draw_row(ui, place, senses, shown, values, brief(count), shown == state)

    def _keep_sorted(self, ui: Controls, run: Run) -> None:
        now = time.monotonic()
        if run.setup.senses is not self._senses:
            self._senses, self._states, self._sorting = run.setup.senses, self._states[:0], None
            self._column, self._sort_due = VISITS, 0
        if self._sorting and self._sorting.done():
            (self._states, self._visits), self._sorting = self._sorting.result(), None
            self._sort_due = now + max(0.5, 10 * (now - self._began))
        wanted = (id(run.q), run.steps, self._column, self._descending)
        if self._sorting is None and wanted != self._sorted and now >= self._sort_due:
            # A network works out values in shared room, so the other thread gets a copy.
            q = run.q if isinstance(run.q, Table) else run.q.duplicate()
            self._sorting = in_background(partial(in_order, q, self._column, self._descending))
            self._sorted, self._began = wanted, now
        if self._sorting:
            ui.animate()

    def _sort_by(self, column: int, _: object) -> None:
        self._descending = not self._descending if column == self._column else column != STATE
        self._column, self._sort_due, self._sorting, self._scroller.first = column, 0, None, 0

    def _scroll_to(self, state: int) -> None:
        if len(found := np.flatnonzero(self._states == state)):
            self._scroller.first = int(found[0]) - 2

    def _draw_headings(self, ui: Controls, row: FRect, senses: Senses) -> None:
        names = {VISITS: "visits", **dict(reversed(list(enumerate(senses.space.actions))))}
        places = {column: cut_right(row, CELL, 3) for column in names} | {STATE: inset(row, 12, 0)}
        for column, place in places.items():
            name, chosen = names.get(column, "state").lower(), column == self._column
            ui.text(
                name,
                place.inflate(8, 0),
                12,
                ui.accent if chosen else MUTED,
                True,
                "midleft" if column == STATE else "center",
            )
            ui.region(
                place,
                f"Sort by {name}.",
                name=f"sort {name}",
                on_press=partial(self._sort_by, column),
            )
            if chosen:
                tip = (place.x + 16 if column == STATE else place.centerx, place.bottom - 1)
                ui.picture(sprites.wedge, tip, 9, ui.accent, turn=180 * self._descending)

    def _draw_row(
        self,
        ui: Controls,
        row: FRect,
        senses: Senses,
        state: int,
        values: Floats,
        visits: str,
        current: bool,
    ) -> None:
        if current:
            ui.outline(row, ui.accent, 6, 1.5)
        ui.text(
            visits, cut_right(row, CELL, 3), 12, ui.accent if current else MUTED, align="center"
        )
        numbers = values.tolist()
        low, high = min(numbers), max(numbers)
        for value in reversed(numbers):
            cell = inset(cut_right(row, CELL, 3), 0, 5)
            rank = (value - low) / (high - low or 1)
            strength = 0 if value == 0 else 0.15 + 0.4 * (rank if value > 0 else 1 - rank)
            ui.fill(cell, mix(RAISED, GOOD if value > 0 else BAD, round(strength, 1)), 5)
            ui.text(brief(value), cell, 12, TEXT, value == high != low, "center")
        words, row = senses.describe(state), inset(row, 8, 1.5)
        ui.region(row, words)
        if len(ui.wrap(words, row.width, 12)) > 1:
            ui.paragraph(words, row, 12)
        else:
            ui.text(words, row, 12)


def in_order(q: QFunction, column: int, descending: bool) -> tuple[Ints, Ints]:
    states, visits = q.experience()
    keys = {STATE: states, VISITS: visits}[column] if column < 0 else q.look_up(states)[:, column]
    order = np.argsort(-keys if descending else keys, kind="stable")
    return states[order], visits[order]
