"""The game screen: a board, a curve, tabs, and the controls of training."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import Event, FRect

from qarcade.storage.maps import MAP_SUFFIXES
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.worker import WATCHABLE
from qarcade.ui import files
from qarcade.ui.dialogs.basic import Message, Picker
from qarcade.ui.human import HumanGame
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_right, cut_top
from qarcade.ui.kit.theme import CHIP, MUTED, SMALL
from qarcade.ui.kit.words import count
from qarcade.ui.own_code import CodeFile
from qarcade.ui.panels.brain_tab import draw_brain
from qarcade.ui.panels.curve import Curve
from qarcade.ui.panels.editor import Editor
from qarcade.ui.panels.frame import (
    cut_bar,
    cut_side,
    draw_frame,
    is_step_key,
    speed_change,
)
from qarcade.ui.panels.live_board import LiveBoard
from qarcade.ui.panels.pace import (
    COMPILING,
    TOP_SECONDS,
    automatic_speed,
    draw_pace,
    draw_rate,
    nudged,
)
from qarcade.ui.panels.play import PlayPanel
from qarcade.ui.panels.results import ResultsPanel
from qarcade.ui.panels.senses import SensesPanel
from qarcade.ui.panels.settings import SettingsPanel
from qarcade.ui.panels.stats import draw_stats
from qarcade.ui.panels.table import TablePanel
from qarcade.ui.panels.views import opening_overlay
from qarcade.ui.screens.planning import plan_on
from qarcade.ui.screens.then_and_now import ThenAndNow
from qarcade.ui.session import Session
from qarcade.ui.shell import Screen, Shell

LONGEST_FRAME_SECONDS = 0.25
PLAYERS = {"Agent": "Let the agent train (H).", "You": "Play it yourself (H)."}


class Tab(NamedTuple):
    tip: str
    draw: Callable[[Controls, FRect], None]


class GameScreen(Screen):
    def __init__(self, shell: Shell, session: Session) -> None:
        game = session.setup.game
        self.shell, self.session, self.accent, self.title = shell, session, game.name, game.title
        self.tab, self.paused = "Brain", False
        self.play: PlayPanel | None = None
        self.board, self.curve = LiveBoard(session), Curve()
        self._editor = Editor(shell, session) if self.board.look.map_tools else None
        self.code_file = CodeFile(shell, session, self.adopt)
        self.panels = self._make_tabs()
        self._drawn_at = time.monotonic()

    def _make_tabs(self) -> dict[str, Tab]:
        shell, session, board, table = self.shell, self.session, self.board, TablePanel()
        settings = SettingsPanel(shell, session, self.restart, self._switch_rule)
        senses = SensesPanel(shell, session, self.code_file, self.restart)
        results = ResultsPanel(shell, session, board, self.curve)
        tabs = {
            "Brain": Tab(
                "What it sees, and why it moves as it does.",
                lambda ui, area: draw_brain(ui, area, board, self.step_to_change),
            ),
            "Table": Tab(
                "Browse everything that it has learned.",
                lambda ui, area: table.draw(ui, area, session.worker.copy, board.insight.state),
            ),
            "Senses": Tab("Choose what it senses, or write your own code.", senses.draw),
            "Results": Tab("How good it is, replays and exports.", results.draw),
            "Settings": Tab("Change how it learns, its rewards and its world.", settings.draw),
        }
        if self._editor:
            tabs["Map"] = Tab("Paint the map, or load another.", self._editor.draw)
        return tabs

    # What the user can do

    def set_speed(self, speed: float) -> None:
        self.session.autopilot = False
        self._pace(speed)

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        self.shown()

    def step(self) -> None:
        self.set_paused(True)
        self.session.step()

    def step_to_change(self) -> None:
        self.set_paused(True)
        if not self.session.step_to_change():
            self.shell.notify("It made many moves, and none of them changed a value.")

    def set_human(self, human: bool) -> None:
        if human != bool(self.play):
            self.play = PlayPanel(HumanGame(self.session)) if human else None
            self.shown()

    def adopt(self, run: Run) -> None:
        """Go on with another run."""
        session, old, new = self.session, self.session.setup, run.setup
        speed, autopilot, watched = session.worker.speed, session.autopilot, session.watched_seconds
        session.replace(run)
        if new.preset is old.preset:
            session.worker.speed, session.autopilot = speed, autopilot
            if new.code is not old.code or new.agent is not old.agent:
                session.watched_seconds = watched  # someone who tries an idea wants the result soon
        if new.code is not old.code or new.preset is not old.preset:
            self.paused = False
        if new.senses is not old.senses:
            self.board.overlay = opening_overlay(new)
        self.shown()

    def restart(self, setup: Setup) -> None:
        files.prepare(self.shell, setup, lambda: self.adopt(Run(setup)))

    def _switch_rule(self, agent: str) -> None:
        old = self.session.setup
        new = old.under(agent)

        def switch() -> None:
            run = self.session.worker.submit(Run.duplicate).result()
            self.adopt(run.relaunched(agent, None))

        if new.agent.representation is not old.agent.representation:
            words = (
                f"{new.agent.title} keeps its values in another way. Undo brings this agent back."
            )
            afresh = partial(self.restart, new.afresh())
            self.shell.show(Message("Start afresh?", words, "Start afresh", afresh))
        elif new.agent is not old.agent:
            files.prepare(self.shell, new, switch)

    def _pick_preset(self) -> None:
        setup = self.session.setup
        choices = {preset.name: preset.summary for preset in setup.game.presets}

        def start(name: str) -> None:
            if name != setup.preset.name:
                code = setup.code if self.code_file.path else None
                self.restart(Setup.choose(setup.game, name, seed=setup.seed, code=code).afresh())

        self.shell.show(Picker("Start a new agent", choices, setup.preset.name, start))

    def _reset(self) -> None:
        self.restart(self.session.setup.afresh())

    def _undo(self) -> None:
        self.session.undo()
        self.shown()

    def _load(self) -> None:
        files.ask_to_load(self.shell, self.session.setup.game.name, self.adopt)

    def _save(self) -> None:
        files.ask_to_save(self.shell, self.session)

    # What the window tells it

    def shown(self) -> None:
        self._drawn_at = time.monotonic()
        self._pace(self._automatic_speed() if self.session.autopilot else self.session.worker.speed)

    def hidden(self) -> None:
        worker = self.session.worker
        worker.pace(False, worker.speed).result()

    def recover(self) -> bool:
        """A user's code failed in a game that was only on show. A paused board plays none."""
        was_playing = bool(self.play) or not self.paused
        self.play = None
        self.set_paused(True)
        return was_playing

    def drop(self, path: Path) -> bool:
        if self._editor and path.suffix.lower() in MAP_SUFFIXES:
            self._editor.load(path)
            return True
        return False

    def key(self, event: Event) -> None:
        human = self.play and self.play.human
        if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            if event.key == pygame.K_s:
                self._save()
            elif event.key == pygame.K_o:
                self._load()
        elif event.key == pygame.K_h:
            self.set_human(not human)
        elif human:
            human.key(event.key)
        elif event.key == pygame.K_SPACE:
            self.set_paused(not self.paused)
        elif is_step_key(event):
            self.step()
        elif event.key == pygame.K_n:
            self.step_to_change()
        elif change := speed_change(event):
            self.set_speed(nudged(self.session.worker.speed, change))

    # The pace

    def _pace(self, speed: float) -> None:
        self.session.worker.pace(not self.paused and not self.play, speed)

    def _automatic_speed(self) -> float:
        session, watch_speed = self.session, self.board.look.watch_speed
        top_speed = session.setup.preset.opening_speed
        return automatic_speed(session.watched_seconds, watch_speed, top_speed)

    def _speed_up(self) -> None:
        session, now = self.session, time.monotonic()
        if session.autopilot and session.worker.running:
            session.watched_seconds += min(now - self._drawn_at, LONGEST_FRAME_SECONDS)
            if (speed := self._automatic_speed()) != session.worker.speed:
                self._pace(speed)
        self._drawn_at = now

    # Drawing

    def draw(self, ui: Controls) -> None:
        worker = self.session.worker
        if worker.failure:
            words = f"{worker.failure}\nThe agent is back at its last good copy, and paused."
            self.shell.complain(words, "Training stopped")
            worker.failure, self.paused = "", True
        self.code_file.tick()
        self._speed_up()
        top, body = draw_frame(ui, self.shell, self.title)
        self._draw_top(ui, top)
        self._draw_bar(ui, cut_bar(body))
        if self.play:
            side = cut_side(ui, body)
            if not self.shell.dialogs and self.play.human.tick():
                ui.animate()
            self.play.draw_boards(ui, body)
            self.play.draw_side(ui, side)
            return
        if worker.running:
            ui.animate()
        if self.curve.enlarged:
            self.curve.draw(ui, body, self.session)
            return
        side = cut_side(ui, body)
        self.curve.draw(ui, cut_bottom(body, min(176, body.height * 0.3), 12), self.session)
        editor = self._editor if self.tab == "Map" else None
        self.board.draw_live(ui, body, self.paused, editor)
        draw_stats(ui, cut_bottom(side, 96), self.session)
        ui.chips(cut_top(side, CHIP + 2, 10), self.tabs(), self.tab, partial(setattr, self, "tab"))
        self.panels[self.tab].draw(ui, side)

    def tabs(self) -> dict[str, str]:
        return {name: tab.tip for name, tab in self.panels.items()}

    def _draw_top(self, ui: Controls, top: FRect) -> None:
        setup = self.session.setup
        tip = "Choose other senses and settings."
        ui.picker(cut_left(top, 150, 12), setup.preset.name, tip, self._pick_preset)
        ui.button(cut_right(top, 76), "Reset", "Start again with an empty brain.", self._reset)
        ui.button(cut_right(top, 76), "Save", "Save this agent (Ctrl+S).", self._save)
        ui.button(cut_right(top, 76), "Load", "Load a saved agent (Ctrl+O).", self._load)
        if setup.game.maps:
            tip = "Watch value iteration solve this map from its rules, without playing."
            ui.button(cut_right(top, 76), "Plan", tip, self._plan)
        if previous := self.session.previous:
            tip = f"Go back to {previous.setup.title}, after {count(previous.steps)} steps."
            ui.button(cut_right(top, 76), "Undo", tip, self._undo, "on")
        summary = f"With {setup.code.name}." if setup.code else setup.preset.summary
        ui.text(summary, top, SMALL, MUTED)
        ui.region(top, summary)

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
        ui.button(cut_left(bar, 76), "Step", tip, self.step)
        tip = "Play games 1, 10, 100… and the latest, side by side."
        look_back = self._look_back if worker.snapshot.episodes else None
        ui.button(cut_left(bar, 132, 24), "Then and now", tip, look_back)
        rate = "paused" if self.paused else f"{count(worker.rate)} steps/s"
        draw_rate(ui, cut_right(bar, 170), rate, self._note_on_speed())
        draw_pace(ui, bar, worker.speed, self.set_speed)

    def _note_on_speed(self) -> str:
        session = self.session
        if not session.worker.snapshot.is_at_full_speed and session.worker.speed > WATCHABLE:
            return COMPILING
        is_rising = session.autopilot and session.watched_seconds < TOP_SECONDS
        return "speeding up by itself" if is_rising and not self.paused else ""

    def _plan(self) -> None:
        plan_on(self.shell, self.session.setup, self.session.worker.snapshot.world)

    def _look_back(self) -> None:
        self.hidden()  # which brings the copy up to date
        self.shell.push(ThenAndNow(self.shell, self.session.worker.copy))


def open_session(shell: Shell, session: Session, human: bool = False) -> None:
    shell.go_home()
    screen = GameScreen(shell, session)
    shell.push(screen)
    screen.set_human(human)


def open_run(shell: Shell, run: Run, human: bool = False) -> None:
    shell.go_home()
    open_session(shell, files.adopt(shell, run), human)
