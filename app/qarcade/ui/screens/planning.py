"""The planning screen: value iteration and policy iteration, sweep by sweep."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pygame import Event, FRect

from qarcade.games.game import World
from qarcade.storage.maps import MAP_SUFFIXES, read_map
from qarcade.training.planning.plan import POLICY_ITERATION, VALUE_ITERATION
from qarcade.training.setup import Setup
from qarcade.ui.dialogs.basic import Picker
from qarcade.ui.dialogs.browser import Browser
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_right, inset
from qarcade.ui.kit.theme import MUTED, PANEL, RADIUS, SMALL
from qarcade.ui.kit.words import brief
from qarcade.ui.panels.frame import SIDE_WIDTH, cut_bar, draw_frame, is_step_key, speed_change
from qarcade.ui.panels.pace import draw_pace, nudged
from qarcade.ui.renderers.treasure.planning import BOARDS, setup_for, setup_on_show
from qarcade.ui.renderers.treasure.planning_panel import PlanningPanel
from qarcade.ui.shell import Screen, Shell

METHODS = {
    VALUE_ITERATION: "Each sweep gives every square the value of its best move.",
    POLICY_ITERATION: "Work out what the policy is worth, improve it, and repeat.",
}
SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
OWN_MAP = "your map"
SUMMARY = "It knows the rules, so it needs no games."


class PlanningScreen(Screen):
    def __init__(self, shell: Shell, panel: PlanningPanel, board_name: str) -> None:
        self.shell, self.panel, self.board_name = shell, panel, board_name
        self.accent, self.paused, self.speed = panel.setup.game.name, False, 2.0

    def step(self) -> None:
        self.paused = True
        self.panel.step()

    def key(self, event: Event) -> None:
        if event.key == pygame.K_SPACE:
            self.paused = not self.paused
        elif is_step_key(event):
            self.step()
        elif change := speed_change(event):
            self.speed = nudged(self.speed, change, SPEEDS)

    def drop(self, path: Path) -> bool:
        if path.suffix.lower() in MAP_SUFFIXES:
            self._load(path)
            return True
        return False

    def draw(self, ui: Controls) -> None:
        if not self.paused and not self.shell.dialogs:
            self.panel.run(ui, self.speed)
        top, body = draw_frame(ui, self.shell, "Planning")
        self._draw_top(ui, top)
        self._draw_bar(ui, cut_bar(body))
        side = cut_right(body, SIDE_WIDTH, 12)
        knobs = cut_bottom(body, self.panel.knobs_height() + 18, 12)
        self.panel.draw_board(ui, body)
        ui.fill(knobs, PANEL, RADIUS)
        self.panel.draw_knobs(ui, inset(knobs, 10, 10))
        self.panel.draw_backup(ui, side)

    def _draw_top(self, ui: Controls, top: FRect) -> None:
        ui.picker(cut_left(top, 160), self.board_name, "Choose another board.", self._pick_board)
        ui.button(cut_left(top, 104, 12), "Load map", "Plan on a map file.", self._ask_to_load)
        ui.chips(cut_right(top, 300, 12), METHODS, self.panel.plan.method, self.panel.restart)
        ui.text(SUMMARY, top, SMALL, MUTED)

    def _draw_bar(self, ui: Controls, bar: FRect) -> None:
        is_settled = self.panel.plan.is_settled
        label, style = ("Resume", "main") if self.paused else ("Pause", "plain")
        toggle = partial(setattr, self, "paused", not self.paused)
        ui.button(cut_left(bar, 96), label, f"{label} the sweeps (Space).", toggle, style)
        ui.button(
            cut_left(bar, 76), "Step", "Make one sweep (.).", None if is_settled else self.step
        )
        ui.button(cut_left(bar, 96, 24), "Restart", "Set every value to 0.", self.panel.restart)
        rate = (
            "settled"
            if is_settled
            else "paused"
            if self.paused
            else f"{brief(self.speed)} sweeps/s"
        )
        ui.text(rate, cut_right(bar, 140), bold=True, align="midright")
        draw_pace(ui, bar, self.speed, partial(setattr, self, "speed"), SPEEDS)

    def _pick_board(self) -> None:
        choices = {name: board.summary for name, board in BOARDS.items()}

        def choose(name: str) -> None:
            self._use(setup_for(name), name)

        self.shell.show(Picker("Plan on another board", choices, self.board_name, choose))

    def _ask_to_load(self) -> None:
        self.shell.show(Browser(self.shell, "Load a map", MAP_SUFFIXES, self._load))

    def _load(self, path: Path) -> None:
        setup = self.panel.setup
        layout = read_map(path, setup.game)
        self._use(setup.changed(layout=layout), OWN_MAP)
        if maps := setup.game.maps:
            self.shell.notify(f"{maps.describe(layout)} {maps.warn(layout)}")

    def _use(self, setup: Setup, name: str) -> None:
        def show(panel: PlanningPanel) -> None:
            self.panel, self.board_name = panel, name

        _prepare(self.shell, setup, self.panel.plan.method, show)


def open_planning(shell: Shell) -> None:
    name = next(iter(BOARDS))
    _open(shell, setup_for(name), name)


def plan_on(shell: Shell, setup: Setup, world: World) -> None:
    """Plan on the map that is on show in a game."""
    _open(shell, setup_on_show(setup, world), OWN_MAP)


def _open(shell: Shell, setup: Setup, name: str) -> None:
    def show(panel: PlanningPanel) -> None:
        shell.push(PlanningScreen(shell, panel, name))

    _prepare(shell, setup, VALUE_ITERATION, show)


def _prepare(
    shell: Shell, setup: Setup, method: str, then: Callable[[PlanningPanel], object]
) -> None:
    shell.work("Listing every move's outcomes", lambda report: PlanningPanel(setup, method), then)
