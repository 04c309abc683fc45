"""Value iteration or policy iteration, sweep by sweep."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial

import pygame
from pygame import Event, FRect

from qarcade.ui.background import in_background
from qarcade.ui.course import results
from qarcade.ui.course.conditions import Numbers
from qarcade.ui.course.lesson import Entrant, Page
from qarcade.ui.course.stage import Stage
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_left
from qarcade.ui.panels.frame import cut_bar, is_step_key
from qarcade.ui.renderers.treasure.planning_panel import PlanningPanel

SLOW_SWEEPS, SLOW_SPEED, FAST_SPEED = 6, 0.8, 30  # speeds are in sweeps a second


class PlanStage(Stage):
    def __init__(self, page: Page, entrants: Sequence[Entrant]) -> None:
        super().__init__(page, entrants)
        self.panel = PlanningPanel(entrants[0].setup, page.recipe.method)
        self.paused = True
        self._testing: Future[Numbers] | None = None

    def start(self) -> None:
        super().start()
        self.paused = not (self.page.prediction or self.page.challenge)

    def tick(self) -> None:
        plan = self.panel.plan
        if self.started and plan.is_settled and self._testing is None:
            self._testing = in_background(partial(results.of_plan, self.entrants[0], plan.sweeps))
        if self._testing and self._testing.done():
            self.numbers = self._testing.result()

    def key(self, event: Event) -> None:
        if event.key == pygame.K_SPACE:
            self._toggle()
        elif is_step_key(event):
            self._sweep()

    def draw(self, ui: Controls, area: FRect) -> None:
        plan, bar = self.panel.plan, cut_bar(area)
        is_going = self.started and not plan.is_settled
        if is_going and not self.paused:
            is_slow = plan.sweeps < SLOW_SWEEPS and not self.page.challenge
            self.panel.run(ui, SLOW_SPEED if is_slow else FAST_SPEED)
        if self._testing and self.numbers is None:
            ui.animate()
        label, toggle = "Play" if self.paused else "Pause", self._toggle if is_going else None
        ui.button(cut_left(bar, 84), label, f"{label} the sweeps (Space).", toggle)
        ui.button(
            cut_left(bar, 70), "Step", "Make one sweep (.).", self._sweep if is_going else None
        )
        again = self._restart if self.started else None
        ui.button(cut_left(bar, 110), "Start over", "Put every value back to 0.", again)
        self.panel.draw(ui, area)

    def _toggle(self) -> None:
        self.paused = not self.paused

    def _sweep(self) -> None:
        self.paused = True
        self.panel.step()

    def _restart(self) -> None:
        self.paused = True
        self.panel.restart()
