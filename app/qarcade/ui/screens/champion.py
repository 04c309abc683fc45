"""Watch a trained agent that ships with the arcade."""

from functools import partial

import pygame
from pygame import Event

from qarcade.storage.catalog import champions_of
from qarcade.training.run import Run
from qarcade.training.worker import WATCHABLE
from qarcade.ui import files
from qarcade.ui.dialogs.basic import Picker
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_right, cut_top
from qarcade.ui.kit.theme import BUTTON, MUTED, SMALL
from qarcade.ui.kit.words import brief, count
from qarcade.ui.panels.board import Board
from qarcade.ui.panels.curve import Curve
from qarcade.ui.panels.frame import cut_bar, cut_side, draw_frame, heading, speed_change
from qarcade.ui.panels.pace import COMPILING, SPEEDS, draw_pace, draw_rate, nudged
from qarcade.ui.panels.views import view_of
from qarcade.ui.renderers import LOOKS
from qarcade.ui.renderers.look import Insight
from qarcade.ui.screens.game import open_run
from qarcade.ui.shell import Screen, Shell
from qarcade.ui.showcase import Showcase

PACES = [speed for speed in SPEEDS if speed <= 20_000]
LEAST_CHART_HEIGHT = 130


class Champion(Screen):
    def __init__(self, shell: Shell, run: Run) -> None:
        self.accent, self._shell, self._run = run.setup.game.name, shell, run
        self.show, self._board = Showcase(run.setup, run.q, ending_seconds=4), Board(run.setup.game)
        self._board.shows_rewards = False
        self.speed, self.paused = self._board.look.champions[run.setup.preset.name], False

    def key(self, event: Event) -> None:
        if event.key == pygame.K_SPACE:
            self.paused = not self.paused
        elif change := speed_change(event):
            self.speed = nudged(self.speed, change, PACES)

    def draw(self, ui: Controls) -> None:
        run, show, setup = self._run, self.show, self._run.setup
        if not self.paused:
            show.play(self.speed)
            ui.animate()
        top, body = draw_frame(ui, self._shell, f"{setup.game.title} champion")
        ui.picker(cut_left(top, 150, 12), setup.preset.name, "Choose another champion.", self._pick)
        ui.text(setup.preset.summary, top, SMALL, MUTED)
        bar, label = cut_bar(body), "Resume" if self.paused else "Pause"
        ui.button(
            cut_left(bar, 96, 24),
            label,
            f"{label} (Space).",
            partial(setattr, self, "paused", not self.paused),
        )
        note = "" if show.is_at_full_speed or self.speed <= WATCHABLE else COMPILING
        draw_rate(ui, cut_right(bar, 170), f"{count(self.speed)} steps/s", note)
        draw_pace(ui, bar, self.speed, partial(setattr, self, "speed"), PACES)

        side = cut_side(ui, body)
        self._board.draw(
            ui,
            body,
            show.world,
            self.speed,
            f"Step {show.world.steps:,} of a game that it has never seen.",
        )
        tip = "Open this agent in the game screen, to study it or train it on."
        ui.button(cut_bottom(side, BUTTON), "Look inside", tip, partial(open_run, self._shell, run))
        heading(ui, side, "The champion")
        words = f"It learned from {count(run.steps)} steps, and now plays frozen."
        if show.episodes:
            wins = int(show.curve["outcomes"][:, 0].sum())
            best = f"{setup.game.score_name}: {brief(show.tally.best_score)}"
            words += f" Here it has won {wins:,} of {show.episodes:,}. Best {best}."
        ui.paragraph(words, cut_top(side, 84), SMALL + 1)
        if self.speed <= WATCHABLE or self.paused:
            view_of(setup).draw_thoughts(ui, side, Insight(setup, show.world, show.state, run.q))
        else:
            words = "Slow it down or pause it, to read what it sees and thinks."
            ui.paragraph(words, cut_top(side, 52), SMALL + 1, MUTED)
        if side.height >= LEAST_CHART_HEIGHT:
            heading(ui, side, "How it learned", "Its training games, random moves included.")
            Curve().chart(ui, run).draw(ui, cut_top(side, min(side.height, 300)), "")

    def _pick(self) -> None:
        game = self._run.setup.game
        choices = {
            each.name: each.summary
            for each in game.presets
            if each.name in self._board.look.champions
        }
        use = partial(open_champion, self._shell, game.name)
        self._shell.show(Picker("Watch a champion", choices, self._run.setup.preset.name, use))


def open_champion(shell: Shell, game: str, preset: str | None = None) -> None:
    def show(run: Run) -> None:
        shell.go_home()
        shell.push(Champion(shell, run))

    files.load(shell, champions_of(game)[preset or next(iter(LOOKS[game].champions))], game, show)
