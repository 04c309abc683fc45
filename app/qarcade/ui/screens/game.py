"""The game screen: a board, a curve, tabs, and the controls of training."""

from functools import partial
from pathlib import Path

import pygame
from pygame import Event, FRect

from qarcade.core.record import Floats
from qarcade.storage.maps import MAP_SUFFIXES
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.ui import files
from qarcade.ui.dialogs.basic import Picker
from qarcade.ui.human import HumanGame
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_right, cut_top
from qarcade.ui.kit.theme import CHIP, MUTED, SMALL
from qarcade.ui.kit.words import count
from qarcade.ui.panels.brain import draw_brain
from qarcade.ui.panels.curve import Curve
from qarcade.ui.panels.editor import Editor
from qarcade.ui.panels.frame import (
    SIDE_WIDTH,
    cut_bar,
    cut_side,
    draw_frame,
    is_step_key,
    speed_change,
)
from qarcade.ui.panels.live_board import LiveBoard
from qarcade.ui.panels.pace import draw_pace, nudged
from qarcade.ui.panels.play import PlayPanel
from qarcade.ui.panels.results import draw_results
from qarcade.ui.panels.settings import SettingsPanel
from qarcade.ui.panels.stats import draw_stats
from qarcade.ui.panels.table import TablePanel
from qarcade.ui.renderers.look import Insight
from qarcade.ui.session import Session
from qarcade.ui.shell import Screen, Shell

TABS = {
    "Brain": "What it sees, and why it moves as it does.",
    "Table": "Browse everything that it has learned.",
    "Results": "How good it is, replays and export.",
    "Settings": "Change how it learns, its rewards and its world.",
    "Map": "Paint the map, or load another.",
}
PLAYERS = {"Agent": "Let the agent train (H).", "You": "Play it yourself (H)."}


class GameScreen(Screen):
    def __init__(self, shell: Shell, session: Session) -> None:
        game = session.setup.game
        self.shell, self.session, self.accent, self.title = shell, session, game.name, game.title
        self.tab, self.paused = "Brain", False
        self.play: PlayPanel | None = None
        self.board, self.curve, self._table = LiveBoard(session), Curve(), TablePanel()
        self._settings = SettingsPanel(shell, session, self.restart, self._switch_rule)
        self._editor = Editor(shell, session) if game.name == "treasure" else None

    # What the user can do

    def set_speed(self, speed: float) -> None:
        self.session.worker.pace(not self.paused and not self.play, speed)

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        self.shown()

    def step(self) -> None:
        self.set_paused(True)
        self.session.worker.submit(lambda run: run.advance(0 if run.world.over else 1)).result()

    def set_human(self, human: bool) -> None:
        if human != bool(self.play):
            self.play = PlayPanel(HumanGame(self.session)) if human else None
            self.shown()

    def adopt(self, run: Run) -> None:
        """Go on with another run."""
        old, speed = self.session.setup.preset, self.session.worker.speed
        self.session.replace(run)
        self.board.start_over()
        self.set_speed(speed if run.setup.preset is old else run.setup.preset.opening_speed)

    def restart(self, setup: Setup) -> None:
        files.prepare(self.shell, setup, lambda: self.adopt(Run(setup)))

    def _switch_rule(self, agent: str) -> None:
        def switch() -> None:
            run = self.session.worker.submit(Run.duplicate).result()
            self.adopt(run.relaunched(agent, None))

        files.prepare(self.shell, self.session.setup.under(agent), switch)

    def _pick_preset(self) -> None:
        setup = self.session.setup
        choices = {preset.name: preset.summary for preset in setup.game.presets}

        def start(name: str) -> None:
            if name != setup.preset.name:
                self.restart(Setup.choose(setup.game, name, seed=setup.seed))

        self.shell.show(Picker("Start a new agent", choices, setup.preset.name, start))

    def _undo(self) -> None:
        self.session.undo()
        self.shown()

    def _load(self) -> None:
        files.ask_to_load(self.shell, self.session.setup.game.name, self.adopt)

    def _save(self) -> None:
        files.ask_to_save(self.shell, self.session)

    # What the window tells it

    def shown(self) -> None:
        self.set_speed(self.session.worker.speed)

    def hidden(self) -> None:
        worker = self.session.worker
        worker.pace(False, worker.speed).result()

    def drop(self, path: Path) -> bool:
        if self._editor and path.suffix.lower() in MAP_SUFFIXES:
            self._editor.load(path)
            return True
        return False

    def key(self, event: Event) -> None:
        human = self.play and self.play.human
        if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            {pygame.K_s: self._save, pygame.K_o: self._load}.get(event.key, bool)()
        elif event.key == pygame.K_h:
            self.set_human(not human)
        elif human:
            human.key(event.key)
        elif event.key == pygame.K_SPACE:
            self.set_paused(not self.paused)
        elif is_step_key(event):
            self.step()
        elif change := speed_change(event):
            self.set_speed(nudged(self.session.worker.speed, change))

    # Drawing

    def draw(self, ui: Controls) -> None:
        worker = self.session.worker
        if worker.failure:
            words = f"{worker.failure}\nThe agent is back at its last good copy, and paused."
            self.shell.complain(words, "Training stopped")
            worker.failure, self.paused = "", True
        top, body = draw_frame(ui, self.shell, self.title)
        self.draw_top(ui, top)
        self._draw_bar(ui, cut_bar(body))
        side = cut_side(ui, body, 600 if self.tab == "Table" and not self.play else SIDE_WIDTH)
        if self.play:
            if not self.shell.dialogs and self.play.human.tick():
                ui.animate()
            self.play.draw_boards(ui, body)
            self.play.draw_side(ui, side)
            return
        if worker.running:
            ui.animate()
        self.curve.draw(ui, cut_bottom(body, 186, 12), worker.snapshot, self.session.optimum)
        editor = self._editor if self.tab == "Map" else None
        insight, values = self.board.draw_live(ui, body, self.paused, editor)
        draw_stats(ui, cut_bottom(side, 112), worker)
        ui.chips(cut_top(side, CHIP + 2, 12), self.tabs(), self.tab, partial(setattr, self, "tab"))
        self.draw_tab(ui, side, insight, values)

    def tabs(self) -> dict[str, str]:
        return {name: tip for name, tip in TABS.items() if name != "Map" or self._editor}

    def draw_top(self, ui: Controls, top: FRect) -> None:
        setup = self.session.setup
        tip = "Choose other senses and settings."
        ui.picker(cut_left(top, 150, 12), setup.preset.name, tip, self._pick_preset)
        reset = partial(self.restart, setup)
        ui.button(cut_right(top, 76), "Reset", "Start again with an empty brain.", reset)
        ui.button(cut_right(top, 76), "Save", "Save this agent (Ctrl+S).", self._save)
        ui.button(cut_right(top, 76), "Load", "Load a saved agent (Ctrl+O).", self._load)
        if previous := self.session.previous:
            tip = f"Go back to {previous.setup.title}, after {count(previous.steps)} steps."
            ui.button(cut_right(top, 76), "Undo", tip, self._undo, "on")
        ui.text(setup.preset.summary, top, SMALL, MUTED)

    def draw_tab(self, ui: Controls, area: FRect, insight: Insight, values: Floats) -> None:
        if self.tab == "Brain":
            draw_brain(ui, area, self.board, self.session.worker.snapshot, insight.state, values)
        elif self.tab == "Table":
            self._table.draw(ui, area, self.session.worker.copy, insight.state)
        elif self.tab == "Results":
            draw_results(ui, area, self.shell, self.session, self.curve)
        elif self.tab == "Settings":
            self._settings.draw(ui, area)
        elif self._editor:
            self._editor.draw(ui, area)

    def _draw_bar(self, ui: Controls, bar: FRect) -> None:
        worker = self.session.worker
        ui.chips(
            cut_right(bar, 170, 24),
            PLAYERS,
            [*PLAYERS][bool(self.play)],
            lambda who: self.set_human(who == "You"),
        )
        if self.play:
            ui.text(self.board.look.how_to_play, bar, colour=MUTED)
            return
        label, style = ("Resume", "main") if self.paused else ("Pause", "plain")
        toggle = partial(self.set_paused, not self.paused)
        ui.button(cut_left(bar, 96), label, f"{label} the training (Space).", toggle, style)
        tip = "Make one move, and show how it learns from it (.)."
        ui.button(cut_left(bar, 76, 24), "Step", tip, self.step)
        rate = "paused" if self.paused else f"{count(worker.rate)} steps/s"
        ui.text(rate, cut_right(bar, 170), bold=True, align="midright")
        draw_pace(ui, bar, worker.speed, self.set_speed)


def open_session(shell: Shell, session: Session, human: bool = False) -> None:
    shell.go_home()
    screen = GameScreen(shell, session)
    shell.push(screen)
    screen.set_human(human)


def open_run(shell: Shell, run: Run, human: bool = False) -> None:
    shell.go_home()
    open_session(shell, files.adopt(shell, run), human)
