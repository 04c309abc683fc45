"""What the game screen shows while a person plays."""

import time
from functools import partial

import pygame
from pygame import FRect

from qarcade.games.game import WIN
from qarcade.ui.high_scores import Score
from qarcade.ui.human import AGENT, CHAMPION, NOBODY, PACES, HumanGame
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import centred, columns, cut_bottom, cut_left, cut_top, inset
from qarcade.ui.kit.moments import Effects, Moment
from qarcade.ui.kit.theme import (
    BAD,
    BUTTON,
    CHIP,
    GOLD,
    LARGE,
    LINE,
    MUTED,
    PANEL,
    RADIUS,
    SMALL,
    TEXT,
    TITLE,
)
from qarcade.ui.kit.words import brief
from qarcade.ui.panels.board import Board
from qarcade.ui.panels.frame import heading
from qarcade.ui.panels.views import view_of
from qarcade.ui.renderers.look import Insight

SWITCHES = {
    "hints": ("Show the agent's move", "Mark its move. A game with hints sets no high score."),
    "teaches": ("Learn from my moves", "Let the agent update its values from your moves."),
}
OPPONENTS = {
    NOBODY: "Play alone.",
    AGENT: "The agent that you are training plays the same seed beside you, frozen.",
    CHAMPION: "A fully trained agent plays the same seed beside you.",
}
SLIDING_SPEED = 7  # how fast a move slides, in a game that waits for each
CARD_DELAY = 0.6  # seconds in which to see what happened


class PlayPanel:
    def __init__(self, human: HumanGame) -> None:
        self.human, game = human, human.episode.setup.game
        self._own, self._rivals, self._effects = Board(game), Board(game), Effects()
        self._rivals.audible = False
        self._card_due: float | None = None
        self._celebrated: object = None

    def draw_boards(self, ui: Controls, area: FRect) -> None:
        human, look = self.human, self.human.look
        ui.is_steered = True
        world, speed = human.episode.world, human.speed or SLIDING_SPEED
        if not look.point_at:  # its moves are choices, not directions
            self._draw_move_buttons(ui, area)
        if human.rival:
            stacked = look.is_wide
            theirs = cut_bottom(area, (area.height - 8) / 2) if stacked else columns(area, 2)[1]
            area = area if stacked else columns(area, 2)[0]
            who = f"The champion {human.rival.setup.preset.name}"
            words = f"{who if human.opponent == CHAMPION else 'The agent'}, on the same seed."
            self._rivals.draw(ui, theirs, human.rival.world, speed, words)
        status = "You." if human.rival else ""
        self._own.draw(ui, area, world, speed, status, hint=human.advice if human.hints else None)
        if human.waits_for_rival:
            self._own.banner(ui, "One moment", "The champion is on its way.")
        elif human.speed and not human.moving and not world.over:
            self._own.banner(ui, "Paused" if world.steps else "Ready?", look.how_to_play)
        self._card_due = (self._card_due or time.monotonic() + CARD_DELAY) if world.over else None
        if self._card_due and time.monotonic() < self._card_due:
            ui.animate()
        elif self._card_due:
            self._draw_game_over(ui, self._own.area)
        self._effects.draw(ui)

    def draw_side(self, ui: Controls, area: FRect) -> None:
        human = self.human
        if human.speed:
            tips = {
                name: f"{human.look.play_speed * share:.0f} steps a second."
                for name, share in PACES.items()
            }
            ui.chips(labelled(ui, area, "Speed"), tips, human.pace, human.set_pace)
        tips = {
            who: tip for who, tip in OPPONENTS.items() if who != CHAMPION or human.look.champions
        }
        ui.chips(labelled(ui, area, "Challenge"), tips, human.opponent, human.challenge)
        for key, (label, tip) in SWITCHES.items():
            on = getattr(human, key)
            ui.switch(cut_top(area, 28, 2), label, tip, on, partial(setattr, human, key, not on))
        ui.button(cut_bottom(area, BUTTON), "New game", "Start again (Enter).", human.restart)
        cut_top(area, 10, 0)
        if human.trouble:
            cut_top(area, ui.paragraph(human.trouble, area, SMALL + 1, BAD))
        if human.hints or human.teaches:
            self._draw_thinking(ui, area)
        else:
            self._draw_high_scores(ui, area)

    def _draw_thinking(self, ui: Controls, area: FRect) -> None:
        human, episode = self.human, self.human.episode
        view, q = view_of(episode.setup), human.session.worker.copy.q
        insight = Insight(episode.setup, episode.world, episode.state, q, last=human.update)
        if human.hints:
            view.draw_thoughts(ui, area, insight)
        if human.teaches and insight.last:
            view.draw_update(ui, area, insight)
        elif human.teaches:
            heading(ui, area, "What your move taught it")
            words = "Make a move that is among its actions, and the update appears here."
            ui.paragraph(words, area, SMALL + 1, MUTED)

    def _draw_high_scores(self, ui: Controls, area: FRect) -> None:
        human, now = self.human, self.human.session.worker.snapshot
        heading(ui, area, "High scores", "Each board, speed and set of rules has its own list.")
        for place, score in enumerate(human.high_scores.scores):
            row, is_new = cut_top(area, 28, 0), place == human.place
            ui.text(f"{place + 1}.", cut_left(row, 22), colour=MUTED)
            ui.text(str(score), row, LARGE, GOLD if is_new else TEXT, True)
            ui.text("this game" if is_new else score.day, row, SMALL, MUTED, align="midright")
        if not human.high_scores.scores:
            ui.text("None yet on this board.", cut_top(area, 28, 0), colour=MUTED)
        cut_top(area, 14, 0)
        words = "Training waits while you play."
        if now.checks:  # unlike training games, these are never on a practice board
            mean = f"{now.setup.game.score_name} of {brief(now.checks[-1].score)}"
            words = f"The agent's last frozen check had a mean {mean}. {words}"
        ui.paragraph(words, area, SMALL + 1, MUTED)

    def _draw_game_over(self, ui: Controls, board: FRect) -> None:
        human, world = self.human, self.human.episode.world
        card = centred(board, min(400, board.width - 20), 210 if human.rival else 186)
        ui.fill(card.inflate(2, 2), LINE, RADIUS + 1)
        ui.fill(card, PANEL, RADIUS)
        is_record = human.place == 0 and len(human.high_scores.scores) > 1
        if is_record and self._celebrated is not human.episode:
            self._celebrated = human.episode
            self._effects.start(ui, Moment.BEST, card.center)
        card, colour = inset(card, 16), ui.accent if world.outcome == WIN else BAD
        ui.text(self._own.ending(world), cut_top(card, 28, 2), LARGE, colour, True, "center")
        score = f"{human.episode.setup.game.score_name.capitalize()} {brief(world.score)}"
        ui.text(score, cut_top(card, 40, 2), TITLE + 4, bold=True, align="center")
        for news in filter(
            None, (self._verdict(), "A new best!" if is_record else self._standing())
        ):
            ui.text(news, cut_top(card, 24, 0), colour=GOLD, align="center")
        again = centred(cut_bottom(card, BUTTON), 200, BUTTON)
        ui.button(again, "Play again (Enter)", "", human.restart, "main")

    def _standing(self) -> str:
        if self.human.was_helped:
            return "With hints, so no high score."
        if self.human.place == 0:
            return "Your first score on this board."
        return f"Your best is {self.human.high_scores.scores[0]}."

    def _verdict(self) -> str:
        rival = self.human.rival
        if rival is None:
            return ""
        if not rival.world.over:
            return f"Your rival plays on, with {brief(rival.world.score)}…"
        mine, theirs = Score.of(self.human.episode.world), Score.of(rival.world)
        if mine.beats(theirs):
            return f"You beat your rival's {theirs}!"
        return f"You lose to your rival's {theirs}." if theirs.beats(mine) else "A draw."

    def _draw_move_buttons(self, ui: Controls, area: FRect) -> None:
        human, look, moves = self.human, self.human.look, self.human.episode.setup.game.moves
        notes = columns(cut_bottom(area, 38 if look.move_notes else 0, 4), len(moves))
        for move, place in enumerate(columns(cut_bottom(area, BUTTON + 6), len(moves))):
            key = next((pygame.key.name(k) for k, m in look.keys.items() if m == move), "")
            is_advised = human.hints and human.advice == move
            label = f"{key}   {moves[move].capitalize()}"
            press, style = partial(human.press, move), "on" if is_advised else "plain"
            ui.button(place, label, f"Make this move ({key}).", press, style)
            if look.move_notes:
                words = look.move_notes(human.episode.world, move)
                ui.paragraph(words, inset(notes[move], 8, 0), SMALL, MUTED)


def labelled(ui: Controls, area: FRect, label: str) -> FRect:
    """Take a row off the top of `area`, and return what its label leaves of it."""
    row = cut_top(area, CHIP)
    ui.text(label, cut_left(row, 84))
    return row
