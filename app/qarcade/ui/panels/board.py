"""The board: a renderer with smooth moves, and under it a legend and how the game stands."""

import time
from typing import Any

from pygame import FRect

from qarcade.games.game import WIN, Game
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import centred, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.moments import Effects, Moment
from qarcade.ui.kit.theme import BACKGROUND, BAD, GOLD, LARGE, MUTED, PANEL, RADIUS, SMALL, TEXT
from qarcade.ui.kit.words import brief, spaced
from qarcade.ui.panels.popups import ROUTINE, Popups
from qarcade.ui.renderers import look_of
from qarcade.ui.renderers.look import Insight, Overlay

SLOWEST_SLIDE = 4  # moves a second
# Up to these many steps a second, moments are heard, moves slide, and rewards pop up.
AUDIBLE_SPEED, SMOOTH_SPEED, POPUP_SPEED = 12, 30, 150
LONGEST_HOP = 10  # steps between two frames: more is a jump to another part of the game
FOOTER, LEGEND = 30, 22


class Board:
    def __init__(self, game: Game) -> None:
        self.game, self.look = game, look_of(game)
        self.area = FRect()  # where the game itself was last drawn
        self.caption = ""  # of the overlay that was last drawn
        self.audible = self.shows_rewards = True
        self.footer_room = 0.0  # kept free beside the score, for the owner's controls
        self.popups, self._effects = Popups(), Effects()
        self._renderer = self.look.renderer()
        self._shown, self._moved_at = (0, 0), 0.0

    def draw(
        self,
        ui: Controls,
        area: FRect,
        world: Any,
        speed: float,
        status: str,
        overlay: tuple[Overlay, Insight] | None = None,
        hint: int | None = None,
        explored: bool = False,
    ) -> FRect:
        """`speed` is in steps a second, and `explored` says that the latest move was random.

        Return the room in the footer that was kept free.
        """
        self.area, self.caption = area.copy(), ""
        footer = cut_bottom(self.area, FOOTER, 0)
        legend = cut_bottom(self.area, LEGEND if overlay else 0, 0)
        with ui.clipped(self.area), ui.in_dark():
            self._notice_step(ui, world, speed, explored)
            phase = self._phase(ui, speed)
            self._renderer.draw(ui, self.area, world, phase)
            if overlay:
                self.caption = overlay[0].draw(
                    ui, self.area.copy(), overlay[1]._replace(phase=phase)
                )
            if hint is not None and self.look.point_at:
                self.look.point_at(ui, self.area, world, hint)
            self._effects.draw(ui)
            self.popups.draw(ui, self.area)
        ui.fill(footer.union(legend), PANEL)
        ui.round_off(area, BACKGROUND, RADIUS)
        if overlay:
            self._draw_legend(ui, inset(legend, 14, 0).move(0, 4), overlay[0])
        return self._draw_footer(ui, inset(footer, 14, 0), world, status)

    def banner(self, ui: Controls, title: str, words: str, bad: bool = False) -> None:
        """A card in front of a game that is waiting for its player."""
        width = max(ui.width_of(title, LARGE, True), ui.width_of(words, SMALL + 1)) + 48
        card = centred(self.area, min(width, self.area.width - 16), 70)
        card.y = self.area.y + self.area.height * 0.26
        ui.tint(card, BACKGROUND, 0.88, RADIUS)
        card = inset(card, 8, 10)
        ui.text(title, cut_top(card, 28, 0), LARGE, BAD if bad else ui.accent, True, "center")
        ui.text(words, card, SMALL + 1, align="center")

    def tag(self, ui: Controls, words: str) -> None:
        card = FRect(self.area.x + 10, self.area.y + 10, 150, ui.height_of(words, 130, SMALL) + 16)
        with ui.in_dark():
            ui.tint(card, BACKGROUND, 0.8, 8)
            ui.paragraph(words, inset(card, 10, 8), SMALL, GOLD)

    def ending(self, world: Any) -> str:
        outcome = self.game.outcomes[world.outcome]
        return self.look.endings.get(outcome, spaced(outcome).capitalize())

    def _notice_step(self, ui: Controls, world: Any, speed: float, explored: bool) -> None:
        seed, steps = self._shown
        if (world.seed, world.steps) == self._shown:
            return
        self._shown, self._moved_at = (world.seed, world.steps), 0
        if world.seed != seed or world.steps < steps:
            self.popups.clear()
            return
        if world.steps == steps + 1 and speed <= SMOOTH_SPEED:
            self._moved_at = time.monotonic()
        if (speed > POPUP_SPEED or world.steps > steps + LONGEST_HOP) and not world.over:
            return
        moment = self.look.moment(world)
        if moment is None and world.over:
            moment = Moment.WIN if world.outcome == WIN else Moment.DEATH
        spot = self.look.spot(ui, self.area, world) if self.look.spot else self.area.center
        if moment and (speed <= SMOOTH_SPEED or world.over):
            self._effects.start(ui, moment, spot, self.audible and speed <= AUDIBLE_SPEED)
        if self.shows_rewards and (speed <= SMOOTH_SPEED or moment not in ROUTINE):
            self.popups.add(spot, float(world.last_reward), explored, moment)

    def _phase(self, ui: Controls, speed: float) -> float:
        phase = min((time.monotonic() - self._moved_at) * max(speed, SLOWEST_SLIDE), 1)
        if phase < 1:
            ui.animate()
        return phase

    def _draw_legend(self, ui: Controls, row: FRect, overlay: Overlay) -> None:
        keys = ", ".join(key.meaning for key in overlay.legend)
        ui.region(row, f"{self.caption}\nIn the legend: {keys}." if keys else self.caption)
        for art, colour, meaning in overlay.legend:
            if row.width < 50:
                return
            key = centred(cut_left(row, 13, 6), 18, 18)
            with ui.in_dark():  # as it looks on the board
                ui.fill(key, PANEL, 4)
                ui.picture(art, key.center, 13, colour)
            ui.text(meaning, cut_left(row, min(ui.width_of(meaning, 12), row.width), 14), 12)
        if row.width > 90:
            ui.text(self.caption, row, 12, MUTED)

    def _draw_footer(self, ui: Controls, row: FRect, world: Any, status: str) -> FRect:
        room = cut_right(row, self.footer_room, 8 if self.footer_room else 0)
        score = f"{self.game.score_name.capitalize()} {brief(world.score)}"
        ui.text(score, cut_right(row, ui.width_of(score, SMALL, True)), SMALL, TEXT, True)
        if world.over and world.steps:
            ending = self.ending(world)
            place = cut_left(row, min(ui.width_of(ending, SMALL + 1, True), row.width), 10)
            ui.text(ending, place, SMALL + 1, ui.accent if world.outcome == WIN else BAD, True)
        if row.width > 40:
            ui.text(status, row, SMALL, MUTED)
            ui.region(row, status)
        return room
