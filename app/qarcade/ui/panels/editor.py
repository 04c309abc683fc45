"""The Map tab: paint on the board while the agent keeps its table."""

import random
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import cast

from pygame import FRect

from qarcade.core.chance import MAX_SEED
from qarcade.games.game import World
from qarcade.games.treasure.island import Island, safe_route_length
from qarcade.games.treasure.maps import TILES, read_back
from qarcade.storage.maps import MAP_SUFFIXES, read_map, write_map
from qarcade.storage.reading import make_writable_folder
from qarcade.training.episode import Episode
from qarcade.training.setup import Setup
from qarcade.ui.dialogs.browser import Browser
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_top, inset
from qarcade.ui.kit.sprites import Point
from qarcade.ui.kit.theme import BAD, BUTTON, HOVER, MUTED, RAISED, SMALL, WHITE
from qarcade.ui.panels.frame import heading
from qarcade.ui.renderers.look import Grid
from qarcade.ui.renderers.treasure import art
from qarcade.ui.renderers.treasure.renderer import ICE, PICTURES, SAND, grid_of
from qarcade.ui.session import Session
from qarcade.ui.shell import Shell

BRUSHES = {
    ".": ("Free", "Clear a square."),
    "P": ("Pirate", "Costs a lot, but can be walked through."),
    "#": ("Rock", "Blocks the way."),
    "C": ("Cliff", "Costs a lot, and sends the hunter back to the start."),
    "H": ("Hole", "Ends the game."),
    "S": ("Start", "Move the start."),
    "T": ("Treasure", "Move the treasure."),
}


class Editor:
    def __init__(self, shell: Shell, session: Session) -> None:
        self._shell, self._session, self._brush = shell, session, "P"
        self._draft: tuple[str, World] | None = None  # while the mouse is down
        self._shown = ""

    @property
    def draft(self) -> World | None:
        return self._draft and self._draft[1]

    def draw(self, ui: Controls, area: FRect) -> None:
        heading(ui, area, "Pick a tile, then paint on the board")
        places = [*columns(cut_top(area, 76), 4), *columns(cut_top(area, 76, 12), 4)]
        for place, (letter, (name, tip)) in zip(places, BRUSHES.items(), strict=False):
            ui.fill(place, HOVER if ui.hovering(place) else RAISED, 8)
            if letter == self._brush:
                ui.outline(place, ui.accent, 8)
            ui.region(place, tip, name=name, on_press=partial(self._pick, letter))
            ui.text(name, cut_bottom(place, 24, 0), SMALL, align="center")
            tile = FRect(0, 0, 40, 40).move_to(midbottom=place.midbottom)
            ui.fill(tile, (ICE if letter == "H" else SAND)[0], 5)
            if picture := art.flag if letter == "S" else PICTURES.get(TILES[letter]):
                ui.picture(picture, tile.center, 38)

        setup = self._session.setup
        words, colour = "Every game is on a new map. Painting fixes the one on show.", MUTED
        if not setup.values.get("new_maps") and self._shown:
            moves = safest_route(self._shown)
            words = f"The shortest safe route is {moves} moves. The agent keeps its table."
            if not moves:
                words, colour = "There is no safe route from the start to the treasure.", BAD
        ui.paragraph(words, cut_top(area, 44), SMALL + 1, colour)
        ui.button(
            cut_top(area, BUTTON),
            "New random map",
            "Draw another map, and keep the agent's table.",
            self._randomise,
        )
        load, save = columns(cut_top(area, BUTTON), 2)
        ui.button(load, "Load map", "Open a map file.", self._ask_to_load)
        ui.button(save, "Save map", "Keep this map as a text file.", self._ask_to_save)

    def attach(self, ui: Controls, board: FRect, world: World) -> None:
        """Make the board on show paintable."""
        grid, self._shown = grid_of(ui, board, cast(Island, world)), read_back(cast(Island, world))
        ui.region(grid.area, name="map", on_drag=partial(self._paint, grid), on_release=self._apply)
        if square := grid.under(ui.mouse):
            ui.outline(inset(grid.box(*square), 1), WHITE, 4)

    def load(self, path: Path) -> None:
        self._use(read_map(path, self._session.setup.game))

    def _pick(self, letter: str, _: Point) -> None:
        self._brush = letter

    def _paint(self, grid: Grid, mouse: Point) -> None:
        layout, square = self._draft[0] if self._draft else self._shown, grid.under(mouse)
        rows = layout.splitlines()
        if square and square[0] < len(rows) and square[1] < len(rows[0]):
            at = square[0] * (len(rows[0]) + 1) + square[1]
            if layout[at] not in ("S", "T", self._brush):
                layout = layout.replace(self._brush, ".") if self._brush in "ST" else layout
                layout = layout[:at] + self._brush + layout[at + 1 :]
                self._draft = layout, Episode(self._session.setup.changed(layout=layout), 0).world

    def _apply(self) -> None:
        draft, self._draft = self._draft, None
        if draft:
            self._use(draft[0])

    def _use(self, layout: str) -> None:
        self._session.change(self._session.setup.changed(layout=layout))

    def _randomise(self) -> None:
        setup = self._session.setup
        recipe = {
            name: value for name, value in setup.values.items() if name in ("pirates", "safe_route")
        }
        sized = Setup.choose(setup.game, settings=recipe, layout=self._shown)
        self._use(
            replace(sized, layout=None, seed=random.randint(0, MAX_SEED)).pinned().layout or ""
        )

    def _ask_to_load(self) -> None:
        self._shell.show(Browser(self._shell, "Load a map", MAP_SUFFIXES, self.load))

    def _ask_to_save(self) -> None:
        shell, layout = self._shell, self._shown

        def save(path: Path) -> None:
            make_writable_folder(path.parent)
            write_map(layout, path)
            shell.notify(f"Saved {path.name}")

        shell.show(Browser(shell, "Save this map", MAP_SUFFIXES, save, shell.folder / "island.map"))


@lru_cache(maxsize=4)
def safest_route(layout: str) -> int:
    return safe_route_length(cast(Island, Setup.choose("treasure", layout=layout).new_world()))
