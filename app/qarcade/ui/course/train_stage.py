"""Agents that train side by side, at the same speed, with their curves on one chart."""

import time
from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from typing import cast

import numpy as np
import pygame
from pygame import Event, FRect

from qarcade.core.errors import UserError
from qarcade.core.record import Rows
from qarcade.training.measures import name_of, totals
from qarcade.training.worker import LIGHTNING, WATCHABLE
from qarcade.ui.background import in_background
from qarcade.ui.course import results
from qarcade.ui.course.conditions import Numbers
from qarcade.ui.course.lesson import Entrant, Page, Recipe
from qarcade.ui.course.results import LessonRun
from qarcade.ui.course.stage import Stage
from qarcade.ui.kit.chart import Chart, Series
from qarcade.ui.kit.controls import Action, Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.theme import MUTED, PAD, PANEL, RADIUS, SERIES, SMALL, Colour
from qarcade.ui.kit.words import count
from qarcade.ui.panels.curve import smoothed
from qarcade.ui.panels.frame import cut_bar, is_step_key, speed_change
from qarcade.ui.panels.live_board import LiveBoard
from qarcade.ui.panels.pace import draw_pace, nudged
from qarcade.ui.panels.views import overlays_for, view_of
from qarcade.ui.renderers.look import Insight
from qarcade.ui.session import Session

SLOW_SECONDS, RISEN_SECONDS = 4, 12  # it opens slowly, and then works up to the lesson's speed
LONGEST_FRAME_SECONDS = 0.25
MAX_POINTS = 200


class Lane:
    """One side's agent and its board. Its session has no folder, so nothing is saved."""

    def __init__(self, entrant: Entrant, recipe: Recipe, colour: Colour) -> None:
        self.entrant, self.colour = entrant, colour
        run = LessonRun(entrant.setup, recipe.budget or entrant.setup.budget)
        self.session = Session(run, None, print)
        self.board = LiveBoard(self.session)
        self.board.overlay = recipe.overlay or self.board.overlay

    @property
    def run(self) -> LessonRun:
        """The latest copy."""
        return cast(LessonRun, self.session.worker.copy)

    def draw(self, ui: Controls, area: FRect, status: str | None, paused: bool) -> None:
        """With a status, the board stands still and shows it."""
        now, title = self.session.worker.snapshot, cut_top(area, 22, 4)
        if label := self.entrant.label:
            ui.fill(inset(cut_left(title, 16), 0, 8.5), self.colour, 3)
            ui.text(
                label, cut_left(title, min(ui.width_of(label, bold=True), title.width)), bold=True
            )
        done = f"Episodes: {count(now.episodes)}. Steps: {count(now.steps)}"
        if title.width > ui.width_of(done, SMALL):
            ui.text(done, title, SMALL, MUTED, align="midright")
        seen = cut_bottom(area, 22, 2) if self.board.overlay == "Senses" else None
        if status is None:
            self.board.draw_live(ui, area, paused)
            insight = self.board.insight
        else:
            insight = Insight(now.setup, now.world, now.state, self.run.q, last=now.last)
            overlay = overlays_for(now.setup).get(self.board.overlay)
            self.board.draw(ui, area, now.world, 4, status, overlay and (overlay, insight))
        if seen:
            words = f"It sees: {now.setup.senses.describe(insight.state)}"
            ui.text(words, seen, SMALL + 1)
            ui.region(seen, words)


class TrainStage(Stage):
    def __init__(self, page: Page, entrants: Sequence[Entrant]) -> None:
        super().__init__(page, entrants)
        recipe = page.recipe
        self.lanes = [Lane(each, recipe, SERIES[n]) for n, each in enumerate(entrants)]
        self.paused, self._is_stepwise = True, recipe.stage == "step"
        self._first_speed = self.speed = min(self.lanes[0].board.look.watch_speed, recipe.speed)
        self._speeds_up, self._seconds, self._ticked_at = True, 0.0, time.monotonic()
        self._testing: Future[Numbers] | None = None

    @property
    def is_training(self) -> bool:
        return self.started and self._testing is None

    def start(self) -> None:
        super().start()
        self._pace(self._is_stepwise and not self.page.challenge, self.speed)

    def close(self) -> None:
        for lane in self.lanes:
            lane.session.close()

    def tick(self) -> None:
        now, before = time.monotonic(), self._ticked_at
        self._ticked_at = now
        for lane in self.lanes:
            if failure := lane.session.worker.failure:
                raise UserError(failure)
        if self._testing and self._testing.done() and self.numbers is None:
            self.numbers = self._testing.result()
            self._show_frozen_play()
        if not self.is_training:
            return
        unfinished = [lane for lane in self.lanes if lane.run.share_done < 1]
        for lane in self.lanes:
            if lane not in unfinished and lane.session.worker.running:
                lane.session.worker.pace(False, self.speed)
        if not unfinished:
            self._testing = in_background(partial(self._test, [lane.run for lane in self.lanes]))
        elif self._speeds_up and not self.paused:
            self._seconds += min(now - before, LONGEST_FRAME_SECONDS)
            self._speed_up()

    def key(self, event: Event) -> None:
        if not self.is_training:
            return
        if event.key == pygame.K_SPACE:
            self._pace(not self.paused, self.speed)
        elif is_step_key(event):
            self._step(to_change=False)
        elif change := speed_change(event):
            self._choose_speed(nudged(self.speed, change))

    def draw(self, ui: Controls, area: FRect) -> None:
        recipe = self.page.recipe
        if self.started and not (self.is_training and self.paused):
            ui.animate()
        if self.page.prediction or self.page.challenge:
            self._draw_bar(ui, cut_bar(area))
            if self._is_stepwise:
                self._draw_update(ui, _card(ui, cut_bottom(area, 200, 12)))
            elif recipe.budget is None or recipe.budget.episodes != 1:
                height = 170 if recipe.stacked else 230
                self._draw_chart(ui, _card(ui, cut_bottom(area, height, 12)))
        places = columns(area, len(self.lanes), 12)
        if recipe.stacked:
            each = (area.height + 8) / len(self.lanes) - 8
            places = [cut_top(area, each, 8) for _ in self.lanes]
        for lane, place in zip(self.lanes, places, strict=True):
            lane.draw(ui, place, self._status(lane), self.paused and self.numbers is None)

    def _status(self, lane: Lane) -> str | None:
        """What a board that stands still says."""
        if not self.started:
            return "It has learned nothing yet."
        if lane.run.share_done >= 1 and (self.numbers is None or self._is_stepwise):
            return "Its training is over."
        return None

    def _pace(self, paused: bool, speed: float) -> None:
        self.paused, self.speed = paused, speed
        for lane in self.lanes:
            lane.session.worker.pace(not paused and lane.run.share_done < 1, speed)

    def _speed_up(self) -> None:
        slow = 1 if self.page.challenge else SLOW_SECONDS  # a challenge is run again and again
        risen = 4 if self.page.challenge else RISEN_SECONDS
        share = float(np.interp(self._seconds, (slow, risen), (0, 1)))
        speed = self._first_speed * (self.page.recipe.speed / self._first_speed) ** round(share, 1)
        if speed != self.speed:
            self._pace(False, speed)

    def _choose_speed(self, speed: float) -> None:
        self._speeds_up = False
        self._pace(self.paused, speed)

    def _hurry(self) -> None:
        self._speeds_up = False
        self._pace(False, LIGHTNING)

    def _step(self, to_change: bool) -> None:
        self._pace(True, self.speed)
        for lane in self.lanes:
            if lane.run.share_done < 1 and to_change:
                lane.session.step_to_change()
            else:
                lane.session.step()

    def _test(self, runs: Sequence[LessonRun]) -> Numbers:
        pairs = zip(runs, self.entrants, strict=True)
        return results.joined(self.entrants, [results.of_run(run, e.tested_on) for run, e in pairs])

    def _show_frozen_play(self) -> None:
        for lane in self.lanes:
            lane.session.worker.pace(False, 2 * WATCHABLE)  # above this, a copy plays on the board
            lane.board.source = "Greedy"
            if lane.entrant.tested_on != lane.entrant.setup:
                lane.session.change(lane.entrant.tested_on)

    def _draw_bar(self, ui: Controls, bar: FRect) -> None:
        label, toggle = (
            "Play" if self.paused else "Pause",
            partial(self._pace, not self.paused, self.speed),
        )
        buttons: dict[str, tuple[int, str, Action]] = {
            label: (84, f"{label} the training (Space).", toggle),
            "Step": (70, "Make one move (.).", partial(self._step, False)),
            "Next change": (124, "Step on until a value changes.", partial(self._step, True)),
            "Skip to the end": (140, "Finish the training at full speed.", self._hurry),
        }
        for name, (width, tip, action) in buttons.items():
            is_next = self._is_stepwise and self.paused and name == "Step"
            style = "main" if is_next and self.is_training else "plain"
            ui.button(cut_left(bar, width), name, tip, action if self.is_training else None, style)
        if self.is_training:
            share = min(lane.run.share_done for lane in self.lanes)
            ui.text(f"{share:.0%} done", cut_right(bar, 80), SMALL, MUTED, align="midright")
            draw_pace(ui, inset(bar, 8, 0), self.speed, self._choose_speed)

    def _draw_update(self, ui: Controls, area: FRect) -> None:
        lane = self.lanes[0]
        now = lane.session.worker.snapshot
        if now.last is None:
            ui.text("Each step's sum will stand here.", area, colour=MUTED, align="center")
            return
        insight = Insight(now.setup, now.world, now.state, lane.run.q, last=now.last)
        view, (left, right) = view_of(now.setup), columns(area, 2, 2 * PAD)
        view.draw_update(ui, left, insight)
        view.draw_thoughts(ui, right, insight)

    def _draw_chart(self, ui: Controls, area: FRect) -> None:
        recipe, first = self.page.recipe, self.entrants[0].setup
        budget = recipe.budget or first.budget
        unit = "step" if budget.steps else "episode"
        series = [
            _series(lane, lane.session.worker.snapshot.curve, recipe.measure, unit)
            for lane in self.lanes
        ]
        name = f"{name_of(recipe.measure, first.game).capitalize()} while training"
        chart = Chart(series, f"{unit}s", name, (budget.steps or budget.episodes or 0) > 200_000)
        if recipe.measure == "wins":
            chart.show, chart.y_range = "{:.0%}".format, (0, 1)
        chart.draw(ui, area, "The curves start when the first episode ends.")


def _card(ui: Controls, area: FRect) -> FRect:
    ui.fill(area, PANEL, RADIUS)
    return inset(area, PAD, 10)


def _series(lane: Lane, curve: Rows, measure: str, unit: str) -> Series:
    kept = np.unique(np.linspace(0, len(curve) - 1, min(len(curve), MAX_POINTS)).astype(int))
    x, y = curve[f"last_{unit}"].astype(float), smoothed(curve, totals(curve, measure))
    return Series(lane.entrant.label or "this run", x[kept], y[kept], lane.colour)
