"""Play a kept game again, with a scrubber."""

import pygame
from pygame import Event

from qarcade.agents.agent import QFunction
from qarcade.training.episode import Episode
from qarcade.training.history import Tape
from qarcade.training.setup import Setup
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_left, cut_right
from qarcade.ui.kit.theme import MUTED, SMALL
from qarcade.ui.panels import brain as thoughts
from qarcade.ui.panels.board import Board
from qarcade.ui.panels.frame import cut_bar, cut_side, draw_frame, is_step_key
from qarcade.ui.shell import Screen, Shell
from qarcade.ui.showcase import Metronome

LONGEST_SECONDS = 60  # a longer game is played faster
STEPS_A_FRAME = 20_000  # of catching up with the scrubber


class Replay(Screen):
    def __init__(self, shell: Shell, setup: Setup, q: QFunction, tape: Tape, title: str) -> None:
        self.accent, self._shell, self._title = setup.game.name, shell, title
        self._q, self._tape, self._board = q, tape, Board(setup.game)
        self.episode, self._metronome = Episode(setup, tape.seed, tape.age), Metronome()
        self._speed = max(self._board.look.watch_speed, len(tape.moves) / LONGEST_SECONDS)
        self.position, self.playing = 0, True

    def seek(self, position: int) -> None:
        self.position, self.playing = min(max(position, 0), len(self._tape.moves)), False

    def toggle(self) -> None:
        self.playing = not self.playing
        self.position %= len(self._tape.moves) + (not self.playing)  # from the end, start again

    def key(self, event: Event) -> None:
        if event.key == pygame.K_SPACE:
            self.toggle()
        elif event.key == pygame.K_LEFT:
            self.seek(self.position - 1)
        elif event.key == pygame.K_RIGHT or is_step_key(event):
            self.seek(self.position + 1)

    def draw(self, ui: Controls) -> None:
        episode, moves = self.episode, self._tape.moves
        if self.playing:
            self.position = min(self.position + self._metronome.due(self._speed), len(moves))
            self.playing = self.position < len(moves)
        if episode.world.steps > self.position:
            episode.restart(self._tape.seed, self._tape.age)
        if not episode.world.over:
            episode.follow(moves[episode.world.steps : self.position][:STEPS_A_FRAME])
        if self.playing or (episode.world.steps < self.position and not episode.world.over):
            ui.animate()

        setup, body = episode.setup, draw_frame(ui, self._shell, self._title).body
        bar = cut_bar(body)
        ui.button(
            cut_left(bar, 96),
            "Pause" if self.playing else "Play",
            "Play or pause (Space).",
            self.toggle,
        )
        ui.button(
            cut_left(bar, 44),
            "‹",
            "One step back (left arrow).",
            lambda: self.seek(self.position - 1),
        )
        ui.button(
            cut_left(bar, 44, 16),
            "›",
            "One step on (right arrow).",
            lambda: self.seek(self.position + 1),
        )
        ui.text(f"step {self.position:,} of {len(moves):,}", cut_right(bar, 190), align="midright")
        ui.slider(
            bar,
            "scrubber",
            "Drag to any moment.",
            self.position / len(moves),
            lambda share: self.seek(round(share * len(moves))),
        )

        side = cut_side(ui, body)
        self._board.draw(
            ui,
            body,
            episode.world,
            self._speed,
            f"A game from training, after {self._tape.age:,} steps.",
        )
        thoughts.draw_thoughts(ui, side, setup, episode.state, self._q.look_up(episode.state))
        made = (
            f"Its next move was {setup.game.moves[moves[self.position]].lower()}. "
            if self.position < len(moves)
            else ""
        )
        ui.paragraph(
            f"{made}The values are today's, and it may have learned since.", side, SMALL + 1, MUTED
        )
