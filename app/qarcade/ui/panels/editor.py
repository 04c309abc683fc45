"""The Map tab: paint on the board while the agent keeps what it has learned."""

from collections import deque
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pygame
from pygame import FRect

from qarcade.games.game import World
from qarcade.storage.maps import MAP_SUFFIXES, read_map, write_map
from qarcade.storage.reading import make_writable_folder
from qarcade.training.episode import Episode
from qarcade.training.setup import Setup
from qarcade.ui.dialogs.browser import Browser
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.sprites import Point
from qarcade.ui.kit.theme import BAD, CHIP, HOVER, MUTED, RAISED, SMALL, WHITE
from qarcade.ui.panels.frame import heading
from qarcade.ui.renderers import look_of
from qarcade.ui.renderers.map_tools import Square
from qarcade.ui.session import Session
from qarcade.ui.shell import Shell

BRUSHES_A_ROW, MAX_UNDO = 5, 200
SIDES = {"cols": "Width", "rows": "Height"}
SHORTEST_SIDE, LONGEST_SIDE = 2, 64


class Editor:
    def __init__(self, shell: Shell, session: Session) -> None:
        tools, maps = look_of(session.setup.game).map_tools, session.setup.game.maps
        assert tools and maps
        self._shell, self._session, self._tools, self._maps = shell, session, tools, maps
        self._brush, self._several = tools.first_brush, False
        self._shown = ""  # the map on the board, before any draft
        self._draft: tuple[str, World] | None = None  # while the mouse is down
        self._painted_last: Square | None = None
        self._earlier: deque[Setup] = deque(maxlen=MAX_UNDO)
        self._worker = session.worker

    @property
    def draft(self) -> World | None:
        return self._draft and self._draft[1]

    @property
    def _layout(self) -> str:
        return self._draft[0] if self._draft else self._shown

    def draw(self, ui: Controls, area: FRect) -> None:
        setup, tools = self._session.setup, self._tools
        if self._worker is not self._session.worker:  # another run, with a past of its own
            self._worker = self._session.worker
            self._earlier.clear()
        heading(ui, area, "Pick a tile, then paint on the board")
        self._draw_brushes(ui, area)
        tip = "Painting one adds another, where it would otherwise move."
        flip = partial(setattr, self, "_several", not self._several)
        ui.switch(cut_top(area, 26, 4), tools.several_label, tip, self._several, flip)
        for side in SIDES if self._shown else ():
            self._draw_side(ui, cut_top(area, 26, 4), side)

        load, save = columns(cut_bottom(area, CHIP + 2), 2)
        ui.button(load, "Load map", "Open a map file.", self._ask_to_load)
        ui.button(save, "Save map", "Keep this map as a text file.", self._ask_to_save)
        blank, random, undo = columns(cut_bottom(area, CHIP + 2), (1, 1.4, 1.1))
        ui.button(blank, "Blank map", "Clear it.", lambda: self._use(tools.blank(self._shown)))
        tip = "Draw another map, and keep what the agent has learned."
        ui.button(
            random, "New random map", tip, lambda: self._use(tools.random(setup, self._shown))
        )
        tip = "Take back the last change to the map (Ctrl+Z)."
        ui.button(undo, "Undo change", tip, self._undo if self._earlier else None, key=pygame.K_z)

        words, is_bad = "Every game is on a new map. Painting fixes the one on show.", False
        if not setup.values.get("new_maps") and self._shown:
            words, is_bad = tools.remark(self._shown)
        ui.paragraph(words, inset(area, 0, 4), SMALL + 1, BAD if is_bad else MUTED, is_bad)

    def attach(self, ui: Controls, board: FRect, world: World) -> None:
        """Make the board on show paintable."""
        area, cell = self._tools.grid_of(ui, board, world)
        if self._draft is None:
            self._shown = self._maps.read_back(world)
        paint = partial(self._paint, area, cell)
        ui.region(area, name="map", on_drag=paint, on_release=self._apply, cell=cell)
        if ui.hovering(area):
            corner = (pygame.Vector2(ui.mouse) - area.topleft) // cell * cell + area.topleft
            ui.outline(inset(FRect(corner, (cell, cell)), 1), WHITE, 4)

    def load(self, path: Path) -> None:
        self._use(read_map(path, self._session.setup.game))
        announce(self._shell, self._session.setup)

    def _draw_brushes(self, ui: Controls, area: FRect) -> None:
        places: list[FRect] = []
        for key, brush in self._tools.brushes.items():
            places = places or columns(cut_top(area, 68, 6), BRUSHES_A_ROW, 6)
            place, is_chosen = places.pop(0), key == self._brush
            ui.fill(place, HOVER if ui.hovering(place) else RAISED, 8)
            if is_chosen:
                ui.outline(place, ui.accent, 8)
            pick = partial(setattr, self, "_brush", key)
            ui.region(place, brush.effect, name=brush.name, on_click=pick)
            ui.text(brush.name, cut_bottom(place, 24, 0), SMALL, bold=is_chosen, align="center")
            brush.draw(ui, FRect(0, 0, 38, 38).move_to(midbottom=place.midbottom))

    def _draw_side(self, ui: Controls, row: FRect, side: str) -> None:
        length, span = int(self._maps.measure(self._layout)[side]), LONGEST_SIDE - SHORTEST_SIDE
        tip = "Squares come and go at the right and the bottom. The drawing is kept."

        def resize(to: int) -> None:
            sides = {**self._maps.measure(self._shown), side: to}
            self._sketch(self._tools.resized(self._shown, *(int(sides[each]) for each in SIDES)))

        def nudge(by: int) -> None:
            resize(min(max(length + by, SHORTEST_SIDE), LONGEST_SIDE))
            self._apply()

        def slide(share: float) -> None:
            resize(SHORTEST_SIDE + round(share * span))

        ui.text(SIDES[side], cut_left(row, 58, 0))
        ui.button(cut_right(row, 28, 0), "+", f"One more. {tip}", partial(nudge, 1))
        ui.text(str(length), cut_right(row, 34, 0), bold=True, align="center")
        ui.button(cut_right(row, 28), "−", f"One fewer. {tip}", partial(nudge, -1))
        ui.slider(row, SIDES[side], tip, (length - SHORTEST_SIDE) / span, slide, self._apply, span)

    def _paint(self, area: FRect, cell: float, mouse: Point) -> None:
        """The mouse is reported only now and then, so paint the whole line from where it was."""
        here = int((mouse[1] - area.y) // cell), int((mouse[0] - area.x) // cell)
        before, self._painted_last = self._painted_last, here
        if before and (before == here or not self._tools.brushes[self._brush].strokes):
            return
        layout, size = self._layout, self._maps.measure(self._layout)
        for row, column in line_between(before or here, here):
            if 0 <= row < int(size["rows"]) and 0 <= column < int(size["cols"]):
                layout = self._tools.painted(layout, (row, column), self._brush, self._several)
        self._sketch(layout)

    def _sketch(self, layout: str) -> None:
        if layout != self._layout:
            self._draft = layout, Episode(self._session.setup.changed(layout=layout), 0).world

    def _apply(self) -> None:
        draft, self._draft, self._painted_last = self._draft, None, None
        if draft:
            self._use(draft[0])

    def _use(self, layout: str) -> None:
        old = self._session.setup
        new = old.changed(layout=layout)
        if new != old:
            self._session.change(new)
            self._earlier.append(old)
        self._shown = layout

    def _undo(self) -> None:
        """Only the map goes back, and not a setting that has changed since."""
        old, now = self._earlier.pop(), self._session.setup
        recipe = {key: old.values[key] for key in self._maps.settings if key in old.values}
        self._session.change(replace(now, layout=old.layout, values={**now.values, **recipe}))

    def _ask_to_load(self) -> None:
        self._shell.show(Browser(self._shell, "Load a map", MAP_SUFFIXES, self.load))

    def _ask_to_save(self) -> None:
        shell, layout = self._shell, self._shown

        def save(path: Path) -> None:
            make_writable_folder(path.parent)
            write_map(layout, path)
            shell.saved_as["map"] = path
            shell.notify(f"Saved {path.name}")

        suggestion = shell.saved_as.get("map", shell.folder / "island.map")
        shell.show(Browser(shell, "Save this map", MAP_SUFFIXES, save, suggestion))


def line_between(start: Square, end: Square) -> list[Square]:
    """Each square shares a side with the last, so that a wall has no gap even at its corners."""
    squares = [start]
    length = max(abs(end[0] - start[0]), abs(end[1] - start[1]))
    for row, column in np.linspace(start, end, length + 1).round().astype(int).tolist():
        squares += [(row, squares[-1][1]), (row, column)]
    return list(dict.fromkeys(squares))


def announce(shell: Shell, setup: Setup) -> None:
    """Say how a map was read, and any bad news about it."""
    if (tools := look_of(setup.game).map_tools) and setup.layout:
        summary, (words, is_bad) = tools.describe(setup.layout), tools.remark(setup.layout)
        shell.notify(f"{summary} {words}" if is_bad else summary)


def keeping_drawing(old: Setup, new: Setup) -> Setup:
    """`new`, but if it only gives a fixed map another size, with the same drawing on it."""
    tools, changed = look_of(old.game).map_tools, {item.name for item in old.differences(new)}
    if tools and changed and changed <= SIDES.keys() and (layout := old.pinned().layout):
        return old.changed(layout=tools.resized(layout, *(int(new.values[side]) for side in SIDES)))
    return new
