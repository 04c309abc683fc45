"""The board: a renderer, with smooth moves, a caption and the game's ending."""

import time
from typing import Any

from pygame import FRect

from qarcade.games.game import WIN, Game
from qarcade.training.setup import Setup
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import centred, cut_bottom, cut_right, cut_top, inset
from qarcade.ui.kit.theme import BACKGROUND, BAD, GOLD, LARGE, MUTED, PANEL, RADIUS, SMALL, TEXT
from qarcade.ui.kit.words import brief, spaced
from qarcade.ui.renderers import LOOKS
from qarcade.ui.renderers.look import Insight, Overlay
from qarcade.ui.renderers.network import NETWORK_OVERLAY

LONGEST_MOVE_SECONDS = 0.25
NO_OVERLAY = "None"


def overlays_for(setup: Setup) -> dict[str, Overlay]:
    every = {**LOOKS[setup.game.name].overlays, "Network": NETWORK_OVERLAY}
    return {name: overlay for name, overlay in every.items() if overlay.suits(setup)}


class Board:
    def __init__(self, game: Game) -> None:
        self.game, self.look = game, LOOKS[game.name]
        self.area = FRect()  # where the game itself was last drawn
        self.caption = ""  # of the overlay that was last drawn
        self._renderer = self.look.renderer()
        self._moment, self._moved_at = (0, 0), 0.0

    def draw(
        self,
        ui: Controls,
        area: FRect,
        world: Any,
        speed: float,
        status: str,
        overlay: tuple[Overlay, Insight] | None = None,
        hint: int | None = None,
    ) -> None:
        """`speed` is in steps a second, and times the sliding of a move."""
        self.area = area.copy()
        footer, caption = cut_bottom(self.area, 30, 0), ""
        with ui.clipped(self.area):
            self._renderer.draw(ui, self.area, world, self._phase(ui, world, speed))
            if overlay:
                caption = overlay[0].draw(ui, self.area.copy(), overlay[1])
            if hint is not None and self.look.point_at:
                self.look.point_at(ui, self.area, world, hint)
            if world.over:
                self._draw_ending(ui, world)
        ui.fill(footer, PANEL)
        ui.round_off(area, BACKGROUND, RADIUS)
        footer = inset(footer, 14, 0)
        score = f"{self.game.score_name.capitalize()} {brief(world.score)}"
        ui.text(score, cut_right(footer, 110), SMALL, TEXT, True, "midright")
        ui.text(status, footer, SMALL, MUTED)
        self.caption = caption

    def banner(self, ui: Controls, title: str, words: str, bad: bool = False) -> None:
        width = max(ui.width_of(title, LARGE, True), ui.width_of(words, SMALL + 1)) + 48
        card = centred(self.area, min(width, self.area.width - 16), 70)
        card.y = self.area.y + self.area.height * 0.26
        ui.tint(card, BACKGROUND, 0.88, RADIUS)
        card = inset(card, 8, 10)
        ui.text(title, cut_top(card, 28, 0), LARGE, BAD if bad else ui.accent, True, "center")
        ui.text(words, card, SMALL + 1, align="center")

    def tag(self, ui: Controls, words: str) -> None:
        card = FRect(self.area.x + 10, self.area.y + 10, 150, ui.height_of(words, 130, SMALL) + 16)
        ui.tint(card, BACKGROUND, 0.8, 8)
        ui.paragraph(words, inset(card, 10, 8), SMALL, GOLD)

    def _phase(self, ui: Controls, world: Any, speed: float) -> float:
        now, (seed, steps) = time.monotonic(), self._moment
        if (world.seed, world.steps) != self._moment:
            self._moment = (world.seed, world.steps)
            self._moved_at = now if self._moment == (seed, steps + 1) and speed <= 30 else 0
        phase = min((now - self._moved_at) / min(1 / speed, LONGEST_MOVE_SECONDS), 1)
        if phase < 1:
            ui.animate()
        return phase

    def _draw_ending(self, ui: Controls, world: Any) -> None:
        outcome = self.game.outcomes[world.outcome]
        words = (
            f"{self.game.score_name.capitalize()}: {brief(world.score)}, in {world.steps:,} steps"
        )
        self.banner(
            ui, self.look.endings.get(outcome, spaced(outcome)), words, world.outcome != WIN
        )
