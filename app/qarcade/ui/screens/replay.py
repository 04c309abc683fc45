"""Play a kept game again, with a scrubber."""

from functools import partial

import pygame
from pygame import Event, FRect

from qarcade.agents.agent import QFunction
from qarcade.training.history import Tape
from qarcade.training.setup import Setup
from qarcade.ui import exports
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_left, cut_right
from qarcade.ui.kit.theme import MUTED, SMALL
from qarcade.ui.kit.words import spaced
from qarcade.ui.panels.board import Board
from qarcade.ui.panels.frame import cut_bar, cut_side, draw_frame, is_step_key
from qarcade.ui.panels.views import opening_overlay, overlays_for, view_of
from qarcade.ui.renderers.look import Insight
from qarcade.ui.shell import Screen, Shell
from qarcade.ui.showcase import Playback

LONGEST_SECONDS = 60  # a longer game is played faster
LAST_MOVES = 8


class Replay(Screen):
    def __init__(self, shell: Shell, setup: Setup, q: QFunction, tape: Tape, title: str) -> None:
        self.accent, self._shell, self._title = setup.game.name, shell, title
        self._q, self._board = q, Board(setup.game)
        self.playback, self.playing = Playback(setup, tape), True
        self._speed = max(self._board.look.watch_speed, len(tape.moves) / LONGEST_SECONDS)

    def skip_to_the_end(self) -> None:
        """Begin a few moves before it, and slowly."""
        self.playback.seek(self.playback.length - LAST_MOVES)
        self._speed = 3

    def seek(self, position: int) -> None:
        self.playback.seek(position)
        self.playing = False

    def nudge(self, moves: int) -> None:
        self.seek(self.playback.position + moves)

    def toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.playback.is_finished:
            self.playback.seek(0)

    def key(self, event: Event) -> None:
        if event.key == pygame.K_SPACE:
            self.toggle()
        elif event.key == pygame.K_LEFT:
            self.nudge(-1)
        elif event.key == pygame.K_RIGHT or is_step_key(event):
            self.nudge(1)

    def draw(self, ui: Controls) -> None:
        playback = self.playback
        if playback.is_behind:
            playback.seek(playback.position)
        elif self.playing:
            playback.play(self._speed)
        self.playing &= not playback.is_finished
        if self.playing or playback.is_behind:
            ui.animate()

        episode, tape, setup = playback.episode, playback.tape, playback.episode.setup
        top, body = draw_frame(ui, self._shell, self._title)
        tip = "Write this game to the saves folder, as an animation."
        ui.button(
            cut_right(top, 110), "Save GIF", tip, partial(exports.game, self._shell, setup, tape)
        )
        self._draw_bar(ui, cut_bar(body))
        side, insight = cut_side(ui, body), Insight(setup, episode.world, episode.state, self._q)
        status = f"A game from training, after {tape.age:,} steps."
        overlay = overlays_for(setup)[opening_overlay(setup)], insight
        self._board.draw(
            ui, body, episode.world, self._speed, status, overlay, None, playback.explored
        )
        view_of(setup).draw_thoughts(ui, side, insight)
        words = f"{self._next_move()}The values are today's, and it may have learned since."
        ui.paragraph(words, side, SMALL + 1, MUTED)

    def _next_move(self) -> str:
        tape, at = self.playback.tape, self.playback.position
        if at == len(tape.moves):
            return ""
        move = spaced(self.playback.episode.setup.game.moves[tape.moves[at]]).lower()
        how = ", at random" if tape.explored is not None and tape.explored[at] else ""
        return f"Its next move was {move}{how}. "

    def _draw_bar(self, ui: Controls, bar: FRect) -> None:
        position, length = self.playback.position, self.playback.length
        label = "Pause" if self.playing else "Play"
        ui.button(cut_left(bar, 96), label, "Play or pause (Space).", self.toggle)
        ui.button(cut_left(bar, 44), "‹", "One step back (left arrow).", partial(self.nudge, -1))
        ui.button(cut_left(bar, 44, 16), "›", "One step on (right arrow).", partial(self.nudge, 1))
        ui.text(f"step {position:,} of {length:,}", cut_right(bar, 190), align="midright")
        ui.slider(
            bar,
            "scrubber",
            "Drag to any moment.",
            position / length,
            lambda share: self.seek(round(share * length)),
            steps=min(length, 100),
        )
