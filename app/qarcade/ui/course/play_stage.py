"""You play, told only what an agent is told."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import pygame
from pygame import Event, FRect

from qarcade.core.chance import Stream, first_seed
from qarcade.training.episode import Episode
from qarcade.ui.course import results
from qarcade.ui.course.lesson import Entrant, Page
from qarcade.ui.course.stage import Stage
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import centred, columns, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import LARGE, MUTED, PAD, PANEL, RADIUS, SMALL, TITLE
from qarcade.ui.kit.words import brief, spaced
from qarcade.ui.panels.board import Board
from qarcade.ui.panels.frame import cut_bar

ROW, SLIDING_SPEED, MAX_LINES = 22, 8, 1000
HEADINGS, WIDTHS = ("episode", "state", "action", "reward", "next state"), (0.7, 2, 0.8, 0.8, 2)


class Line(NamedTuple):
    episode: str
    state: str
    action: str
    reward: str
    next_state: str


class PlayStage(Stage):
    """Where there is something to predict or achieve, the board is hidden until that is done."""

    def __init__(self, page: Page, entrants: Sequence[Entrant]) -> None:
        super().__init__(page, entrants)
        self._setup = setup = entrants[0].setup
        self._first_seed, self._episodes = first_seed(setup.seed, Stream.HUMAN), 1
        self.episode, self._board = Episode(setup, self._first_seed), Board(setup.game)
        self.is_hidden = bool(page.prediction or page.challenge)
        self.lines: list[Line] = []  # the latest first
        self._scroller = Scroller()

    def key(self, event: Event) -> None:
        if event.key in self._board.look.keys:
            self._move(self._board.look.keys[event.key])
        elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER) and self.episode.world.over:
            self._play_again()

    def draw(self, ui: Controls, area: FRect) -> None:
        self._draw_bar(ui, cut_bar(area))
        log = cut_bottom(area, 24 + 9 * ROW, 12)
        ui.fill(log, PANEL, RADIUS)
        self._draw_log(ui, inset(log, PAD, 11))
        if self.is_hidden:
            self._draw_state(ui, area)
        else:
            status = f"State: {self._state}"
            self._board.draw(ui, area, self.episode.world, SLIDING_SPEED, status)

    @property
    def _state(self) -> str:
        return self._setup.senses.describe(self.episode.state)

    def _move(self, move: int) -> None:
        world, before = self.episode.world, self._state
        if world.over:
            return
        reward = self.episode.move(move)[1]
        action, after = (
            self._setup.game.moves[move].lower(),
            "the end" if world.over else self._state,
        )
        line = Line(str(self._episodes), before, action, brief(reward), after)
        self.lines, self._scroller.first = [line, *self.lines[: MAX_LINES - 1]], 0
        if world.over and self.is_hidden:
            self.numbers, challenge = results.of_game(self._setup, world), self.page.challenge
            self.is_hidden = challenge is not None and not challenge.is_met(self.numbers)

    def _play_again(self) -> None:
        self.episode.restart(self._first_seed + self._episodes)
        self._episodes += 1

    def _draw_state(self, ui: Controls, area: FRect) -> None:
        world = self.episode.world
        ui.fill(area, PANEL, RADIUS)
        card = centred(area, area.width - 2 * PAD, 170)
        ui.text("THE STATE", cut_top(card, 20, 4), 12, MUTED, True, "center")
        state = "the episode is over" if world.over else self._state
        ui.text(state, cut_top(card, 50, 24), TITLE + 6, ui.accent, True, "center")
        ui.text("THE LAST REWARD", cut_top(card, 20, 4), 12, MUTED, True, "center")
        reward = brief(world.last_reward) if world.steps else "none yet"
        ui.text(reward, cut_top(card, 32), LARGE + 4, bold=True, align="center")

    def _draw_log(self, ui: Controls, area: FRect) -> None:
        places = columns(cut_top(area, ROW, 0), WIDTHS)
        for place, words in zip(places, HEADINGS, strict=True):
            ui.text(words, place, SMALL, MUTED, bold=True)
        for number, row in self._scroller.rows(ui, area, len(self.lines), ROW):
            for place, words in zip(places, self.lines[number], strict=True):
                ui.text(words, place.move_to(y=row.y), SMALL + 1, bold=number == 0)

    def _draw_bar(self, ui: Controls, bar: FRect) -> None:
        world = self.episode.world
        can_move = self.started and not world.over
        for move, name in enumerate(self._setup.game.moves):
            action = partial(self._move, move) if can_move else None
            ui.button(cut_left(bar, 76), spaced(name).lower(), self._board.look.how_to_play, action)
        if world.over:
            tip = "Start the next episode (Enter)."
            ui.button(cut_right(bar, 130), "Next episode", tip, self._play_again, "main")
        totals = f"Steps: {world.steps}. Rewards so far: {brief(world.earned)}."
        ui.text(totals, inset(bar, 12, 0), SMALL + 1, MUTED)
