"""A plan at work: its board, the backup of the square that was clicked, and its knobs."""

import math
import time
from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np
from pygame import FRect

from qarcade.core.settings import show
from qarcade.games.treasure.island import Island
from qarcade.training.planning.mdp import Policy, largest_change
from qarcade.training.planning.plan import VALUE_ITERATION, Plan
from qarcade.training.setup import Setup
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.sprites import Point
from qarcade.ui.kit.theme import BACKGROUND, GOLD, MUTED, PANEL, RADIUS, SMALL, WHITE
from qarcade.ui.kit.words import brief, minus
from qarcade.ui.panels.backup import draw_backup
from qarcade.ui.panels.settings import stops_of
from qarcade.ui.renderers.look import Grid, Key
from qarcade.ui.renderers.treasure import art
from qarcade.ui.renderers.treasure.numbers import MARK, SHADE_KEYS
from qarcade.ui.renderers.treasure.planning import draw_plan, knobs_of, outcomes_in_words

LEGEND = (
    *SHADE_KEYS,
    Key(art.pointer, WHITE, "the policy's move"),
    Key(art.frame, MARK, "move changed"),
)
BACKUP_WIDTH, KNOB_ROW, KNOBS_IN_A_ROW = 410, 44, 5
WORK_SECONDS = 0.008  # of each frame
LONGEST_CATCH_UP = 1.5  # seconds, after which a changed plan is shown as far as it has got
SMALL_REWARDS = (0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 1, 2, 5, 10, 20, 50, 100, 200, 500)


class PlanningPanel:
    def __init__(self, setup: Setup, method: str = VALUE_ITERATION) -> None:
        self.plan = Plan(setup.pinned(), method)
        self._island = cast(Island, self.plan.setup.new_world())
        self.selected = divmod(next(iter(self.plan.model.start)), self._island.width)
        self.flipped: list[int] = []  # states whose move was altered by a knob or an improvement
        self._old_policy, self._is_sliding = self.plan.now.policy, False
        self._opened_with = self.plan.setup.values
        self._changed: tuple[Plan, float] | None = None  # until it catches up, or the time is up
        self._ran_at, self._sweeps_due = 0.0, 0.0

    @property
    def setup(self) -> Setup:
        return (self._changed[0] if self._changed else self.plan).setup

    @property
    def _selected_state(self) -> int:
        return int(self.selected[0] * self._island.width + self.selected[1])

    def step(self) -> None:
        plan = self.plan
        if not plan.is_settled:
            plan.step()
            has_improved = plan.now.kind == "improvement"
            self.flipped = _flips(plan, plan.before.policy) if has_improved else []

    def run(self, ui: Controls, speed: float) -> None:
        """Make the sweeps that are due, at this many a second. Call it on every frame."""
        now = time.monotonic()
        self._sweeps_due += min(now - self._ran_at, 0.1) * speed
        self._ran_at = now
        while self._sweeps_due >= 1 and not self.plan.is_settled:
            self.step()
            self._sweeps_due -= 1
            if time.monotonic() > now + WORK_SECONDS:
                break
        self._sweeps_due = min(self._sweeps_due, 1)
        if not self.plan.is_settled:
            ui.animate()

    def restart(self, method: str | None = None) -> None:
        self._show(Plan(self.setup, method or self.plan.method))
        self.flipped, self._sweeps_due = [], 0.0

    def change(self, setup: Setup) -> None:
        """Plan afresh under other settings, as far as this plan has got, and mark what flips."""
        self._changed = Plan(setup, self.plan.method), time.monotonic() + LONGEST_CATCH_UP
        if not self._is_sliding:  # one drag of a knob is one change
            self._old_policy = self.plan.now.policy
        self._catch_up()

    def draw(self, ui: Controls, area: FRect) -> None:
        area = area.copy()
        self.draw_backup(ui, cut_right(area, min(BACKUP_WIDTH, area.width * 0.46), 12))
        self.draw_board(ui, area)

    def draw_board(self, ui: Controls, area: FRect) -> None:
        self._catch_up()
        if self._changed:
            ui.animate()
        scene = area.copy()
        footer = cut_bottom(scene, 54, 0)
        frames = {**dict.fromkeys(self.flipped, MARK), self._selected_state: GOLD}
        with ui.clipped(scene), ui.in_dark():
            grid = draw_plan(ui, scene, self._island, self.plan.now, frames)
        ui.region(grid.area, name="squares", on_press=partial(self._select, grid), cell=grid.cell)
        ui.fill(footer, PANEL)
        ui.round_off(area, BACKGROUND, RADIUS)
        footer = inset(footer, 14, 4)
        legend = cut_top(footer, 22, 0)
        for picture, colour, meaning in LEGEND:
            ui.picture(picture, cut_left(legend, 13, 5).center, 13, colour)
            ui.text(meaning, cut_left(legend, ui.width_of(meaning, 12), 14), 12)
        self._draw_status(ui, footer)

    def draw_backup(self, ui: Controls, area: FRect) -> None:
        ui.fill(area, PANEL, RADIUS)
        where = partial(outcomes_in_words, self._island, self.selected)
        name = "row {}, column {}".format(*self.selected)
        draw_backup(ui, inset(area, 16, 12), self.plan, self._selected_state, name, where)

    def knobs_height(self) -> float:
        return KNOB_ROW * math.ceil(len(knobs_of(self.setup)) / KNOBS_IN_A_ROW)

    def draw_knobs(self, ui: Controls, area: FRect, names: Sequence[str] | None = None) -> None:
        labels, area = knobs_of(self.setup), area.copy()
        names = list(names or labels)
        for first in range(0, len(names), KNOBS_IN_A_ROW):
            places = columns(cut_top(area, KNOB_ROW, 0), min(KNOBS_IN_A_ROW, len(names)), 6)
            for name, place in zip(names[first:], places, strict=False):
                self._draw_knob(ui, place, name, labels[name])

    def _draw_knob(self, ui: Controls, area: FRect, name: str, label: str) -> None:
        item, value = self.setup.declared[name], float(self.setup.values[name])
        usual = [*SMALL_REWARDS, 0, *np.negative(SMALL_REWARDS)] if item.is_reward else []
        stops = sorted({*(usual or stops_of(item, value)), float(self._opened_with[name]), value})

        def slide(share: float) -> None:
            if (chosen := stops[round(share * (len(stops) - 1))]) != self.setup.values[name]:
                self.change(self.setup.changed({name: chosen}))
                self._is_sliding = True

        top = inset(cut_top(area, 22, 0), 9, 0)
        ui.text(minus(show(round(value, 4))), top, SMALL + 1, ui.accent, True, "midright")
        ui.text(label, top, SMALL + 1)
        share = stops.index(value) / (len(stops) - 1)
        let_go = partial(setattr, self, "_is_sliding", False)
        ui.slider(cut_top(area, 20), label, item.meaning, share, slide, let_go, len(stops) - 1)

    def _draw_status(self, ui: Controls, row: FRect) -> None:
        plan = self.plan
        start = f"The start is worth {brief(plan.start_value)}"
        ui.text(start, cut_right(row, ui.width_of(start, SMALL, True)), SMALL, bold=True)
        title = (
            f"Settled after {plan.sweeps:,} sweeps" if plan.is_settled else f"Sweep {plan.sweeps:,}"
        )
        place = cut_left(row, min(ui.width_of(title, SMALL + 1, True), row.width), 10)
        ui.text(title, place, SMALL + 1, ui.accent, True)
        if row.width > 40:
            ui.text(self._latest_news(), row, SMALL, MUTED)

    def _latest_news(self) -> str:
        plan = self.plan
        if plan.is_settled:
            return f"{len(self.flipped)} of its moves changed." if self.flipped else ""
        if plan.now.kind == "start":
            return "Every value starts at 0."
        if plan.now.kind == "improvement":
            changed = sum(plan.before.policy[s] != moves for s, moves in plan.now.policy.items())
            return f"Improved the policy on {changed} squares."
        change = largest_change(plan.before.values, plan.now.values)
        news = f"Values moved by up to {brief(change)}."
        if plan.now.kind == "evaluation":
            return f"Evaluating policy {plan.improvements + 1}. {news}"
        return news

    def _select(self, grid: Grid, mouse: Point) -> None:
        self.selected = grid.under(mouse) or self.selected

    def _catch_up(self) -> None:
        if self._changed is None:
            return
        (new, deadline), old = self._changed, self.plan
        pause_at = time.monotonic() + WORK_SECONDS
        while not new.is_settled and (old.is_settled or new.sweeps < old.sweeps):
            new.step()
            if time.monotonic() > deadline:
                break
            if time.monotonic() > pause_at:
                return
        self._show(new)
        self.flipped = _flips(new, self._old_policy)

    def _show(self, plan: Plan) -> None:
        self.plan, self._changed = plan, None
        self._island = cast(Island, plan.setup.new_world())


def _flips(plan: Plan, old_policy: Policy) -> list[int]:
    """The states where none of the old policy's moves is made any more."""
    policy = plan.now.policy
    return [s for s, moves in policy.items() if {*moves}.isdisjoint(old_policy.get(s, moves))]
