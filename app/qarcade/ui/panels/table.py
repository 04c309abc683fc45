"""The Table tab. Sorting happens in the background, and only the rows in view are ever read."""

import time
from concurrent.futures import Future
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from qarcade.agents.agent import QFunction
from qarcade.core.record import Floats, Ints
from qarcade.core.space import State
from qarcade.games.game import Senses
from qarcade.training.run import Run
from qarcade.ui.background import in_background
from qarcade.ui.kit import sprites
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import BAD, CHIP, GOOD, LINE, MUTED, RAISED, SMALL, TEXT, mix
from qarcade.ui.kit.words import brief, spaced
from qarcade.ui.panels.views import view_of

States = NDArray[Any]  # whole numbers, or a row of facts for each
STATE, VISITS = -2, -1  # other columns are actions
ROW, VISITS_WIDTH = 42, 50
MOST_COLUMNS = 6  # further actions are on further pages


class TablePanel:
    def __init__(self) -> None:
        self._column, self._descending, self._page = VISITS, True, 0
        self._scroller = Scroller()
        self._states: States = np.zeros(0, np.int64)
        self._visits: Ints = np.zeros(0, np.int64)
        self._sorting: Future[tuple[States, Ints]] | None = None
        self._sorted: object = None
        self._senses: Senses | None = None
        self._began = self._sort_due = 0.0

    def draw(self, ui: Controls, area: FRect, run: Run, state: State) -> None:
        senses, q = run.setup.senses, run.q
        self._keep_sorted(ui, run)
        self._draw_footer(ui, cut_bottom(area, CHIP, 4), run, state)
        width = area.width - 18
        self._draw_headings(ui, cut_top(area, 24, 2).move_to(width=width), senses)
        pinned = cut_top(area, ROW, 6).move_to(width=width)
        self._draw_row(ui, pinned, senses, state, q.look_up(state), "now", True)
        ui.fill(FRect(area.x, area.y - 4, width, 1), LINE)
        places = dict(self._scroller.rows(ui, area, len(self._states), ROW))
        if not places:
            return
        states, visits = self._states[list(places)], self._visits[list(places)].tolist()
        rows = zip(places.values(), states, q.look_up(states), visits, strict=True)
        for place, shown, values, count in rows:
            place.width, is_current = width, np.array_equal(shown, state)
            self._draw_row(ui, place, senses, shown, values, brief(count), is_current)

    def _keep_sorted(self, ui: Controls, run: Run) -> None:
        now = time.monotonic()
        if run.setup.senses is not self._senses:
            self._senses, self._states, self._sorting = run.setup.senses, self._states[:0], None
            self._column, self._sort_due, self._page = VISITS, 0, 0
        if self._sorting and self._sorting.done():
            (self._states, self._visits), self._sorting = self._sorting.result(), None
            self._sort_due = now + max(0.2, 10 * (now - self._began))
        wanted = (id(run.q), run.steps, self._column, self._descending)
        if self._sorting is None and wanted != self._sorted and now >= self._sort_due:
            self._sorting = in_background(partial(in_order, run.q, self._column, self._descending))
            self._sorted, self._began = wanted, now
        if self._sorting or wanted != self._sorted:
            ui.animate()

    def _sort_by(self, column: int, _: object) -> None:
        self._descending = not self._descending if column == self._column else column != STATE
        self._column, self._sort_due, self._sorting, self._scroller.first = column, 0, None, 0

    def _scroll_to(self, state: State) -> None:
        if len(self._states):
            matches = (self._states == state).reshape(len(self._states), -1).all(axis=1)
            if matches.any():
                self._scroller.first = int(matches.argmax()) - 2

    def _actions_on_show(self, senses: Senses) -> range:
        return range(len(senses.space.actions))[self._page * MOST_COLUMNS :][:MOST_COLUMNS]

    def _draw_footer(self, ui: Controls, row: FRect, run: Run, state: State) -> None:
        find = partial(self._scroll_to, state)
        ui.button(
            cut_right(row, 124), "Find current row", "Scroll to the state on the board.", find
        )
        pages = -(-len(run.setup.senses.space.actions) // MOST_COLUMNS)
        if pages > 1:
            turn = partial(setattr, self, "_page", (self._page + 1) % pages)
            ui.button(cut_right(row, 100), "More moves", "Show the next columns.", turn)
        ui.text(f"{len(self._states):,} {view_of(run.setup).rows}", row, SMALL, MUTED)

    def _draw_headings(self, ui: Controls, row: FRect, senses: Senses) -> None:
        row, actions = inset(row, 6, 0), self._actions_on_show(senses)
        places = {STATE: cut_left(row, 34, 3), VISITS: cut_right(row, VISITS_WIDTH, 3)}
        places |= zip(actions, columns(row, len(actions), 3), strict=True)
        names = {STATE: "state", VISITS: "visits", **dict(enumerate(senses.space.actions))}
        for column, place in places.items():
            name, chosen = spaced(names[column]).lower(), column == self._column
            ui.text(name, place.inflate(3, 0), 12, ui.accent if chosen else MUTED, True, "center")
            sort = partial(self._sort_by, column)
            ui.region(place, f"Sort by {name}.", name=f"sort {name}", on_press=sort)
            if chosen:
                tip = (place.centerx, place.bottom - 1)
                ui.picture(sprites.wedge, tip, 9, ui.accent, turn=180 * self._descending)

    def _draw_row(
        self,
        ui: Controls,
        row: FRect,
        senses: Senses,
        state: State,
        values: Floats,
        visits: str,
        current: bool,
    ) -> None:
        if current:
            ui.outline(row, ui.accent, 6, 1.5)
        words, row = senses.describe(state), inset(row, 6, 3)
        ui.region(row, words)
        ui.text(words, cut_top(row, 17, 1), 12)
        cut_left(row, 34, 3)
        colour = ui.accent if current else MUTED
        ui.text(visits, cut_right(row, VISITS_WIDTH, 3), 12, colour, align="center")
        numbers, actions = np.nan_to_num(values).tolist(), self._actions_on_show(senses)
        low, high = min(numbers), max(numbers)
        for action, cell in zip(actions, columns(row, len(actions), 3), strict=True):
            value = numbers[action]
            rank = (value - low) / (high - low or 1)
            strength = 0 if value == 0 else 0.15 + 0.4 * (rank if value > 0 else 1 - rank)
            ui.fill(cell, mix(RAISED, GOOD if value > 0 else BAD, round(strength, 1)), 5)
            ui.text(brief(value), cell, 12, TEXT, value == high != low, "center")


def in_order(q: QFunction, column: int, descending: bool) -> tuple[States, Ints]:
    states, visits = q.experience()
    if len(states) == 0:
        return states, visits
    if column == STATE:
        order = np.lexsort(states.reshape(len(states), -1).T[::-1])[:: -1 if descending else 1]
    else:
        keys = visits if column == VISITS else q.look_up(states)[:, column]
        order = np.argsort(-keys if descending else keys, kind="stable")
    return states[order], visits[order]
