"""What the game screen shows while a person plays."""

from functools import partial

import pygame
from pygame import FRect

from qarcade.ui.human import HumanGame
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_top
from qarcade.ui.kit.theme import BUTTON, GOLD, MUTED, SMALL, TEXT, TITLE
from qarcade.ui.kit.words import brief
from qarcade.ui.panels.board import Board
from qarcade.ui.panels.brain import draw_thoughts
from qarcade.ui.panels.frame import heading

SWITCHES = {
    "hints": ("Show the agent's move", "Mark the move that the agent would make."),
    "teaches": ("Learn from my moves", "Let the agent update its values from your moves."),
    "challenge": ("Challenge the agent", "You and the agent play the same seed, side by side."),
}


class PlayPanel:
    def __init__(self, human: HumanGame) -> None:
        self.human, game = human, human.episode.setup.game
        self._own, self._rivals = Board(game), Board(game)

    def draw_boards(self, ui: Controls, area: FRect) -> None:
        human, look = self.human, self.human.look
        ui.is_steered = True
        world, speed = human.episode.world, look.play_speed or 7
        if not look.point_at:  # its moves are choices, not directions
            self._draw_move_buttons(ui, cut_bottom(area, BUTTON + 6))
        if human.rival:
            stacked = look.is_wide
            theirs = cut_bottom(area, (area.height - 8) / 2) if stacked else columns(area, 2)[1]
            area = area if stacked else columns(area, 2)[0]
            self._rivals.draw(
                ui, theirs, human.rival.world, speed, "The agent, frozen, on the same seed"
            )
        again = "Press Enter for a new game." if world.over else look.how_to_play
        self._own.draw(
            ui, area, world, speed, f"You. {again}", hint=human.advice if human.hints else None
        )
        if look.play_speed and not human.moving and not world.over:
            self._own.banner(ui, "Press a key to go", look.how_to_play)

    def draw_side(self, ui: Controls, area: FRect) -> None:
        human, now = self.human, self.human.session.worker.snapshot
        name = now.setup.game.score_name
        self._versus(
            ui,
            area,
            f"Best {name}",
            human.session.human_best,
            now.best_score if now.episodes else None,
        )
        if human.rival:
            mine, theirs = human.episode.world, human.rival.world
            self._versus(ui, area, "This challenge", mine.score, theirs.score)
            if mine.over and theirs.over:
                lead = (mine.score - theirs.score, mine.earned - theirs.earned)
                words = (
                    "A draw."
                    if lead == (0, 0)
                    else "You win!"
                    if lead > (0, 0)
                    else "The agent wins."
                )
                ui.text(words, FRect(area.x, area.y - 12, area.width, 22), colour=GOLD, bold=True)
            cut_top(area, 12)
        for key, (label, tip) in SWITCHES.items():
            ui.switch(
                cut_top(area, 30, 4), label, tip, getattr(human, key), partial(self._flip, key)
            )
        ui.button(cut_bottom(area, BUTTON), "New game", "Start again (Enter).", human.restart)
        cut_top(area, 6)
        if human.hints:
            draw_thoughts(ui, area, now.setup, human.episode.state, human.values)
        else:
            words = (
                "It learns from each of your moves."
                if human.teaches
                else "Its table stays as it is."
            )
            ui.paragraph(f"Training waits while you play. {words}", area, SMALL + 1, MUTED)

    def _flip(self, key: str) -> None:
        setattr(self.human, key, not getattr(self.human, key))
        if key == "challenge":
            self.human.restart()

    def _versus(
        self, ui: Controls, area: FRect, title: str, mine: float | None, theirs: float | None
    ) -> None:
        heading(ui, area, title)
        pairs = (("You", mine, ui.accent), ("Agent", theirs, TEXT))
        for place, (who, score, colour) in zip(
            columns(cut_top(area, 54, 14), 2), pairs, strict=True
        ):
            ui.text(
                "–" if score is None else brief(score), cut_top(place, 34, 0), TITLE, colour, True
            )
            ui.text(who, place, SMALL, MUTED)

    def _draw_move_buttons(self, ui: Controls, row: FRect) -> None:
        human, moves = self.human, self.human.episode.setup.game.moves
        for move, place in enumerate(columns(row, len(moves))):
            key = next((pygame.key.name(k) for k, m in human.look.keys.items() if m == move), "")
            style = "on" if human.hints and human.advice == move else "plain"
            label = f"{key}   {moves[move].capitalize()}"
            ui.button(place, label, f"Make this move ({key}).", partial(human.press, move), style)
