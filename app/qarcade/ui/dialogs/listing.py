"""Saves as rows of a list, for the browser and the menu."""

import re
import time

from pygame import FRect

from qarcade.games import GAMES
from qarcade.storage import autosave
from qarcade.storage.catalog import Entry
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_right, inset
from qarcade.ui.kit.theme import MUTED, SMALL, Colour
from qarcade.ui.kit.words import brief, count

HEADINGS = ("Name", "Game", "Preset", "Steps", "Score", "Saved")
WIDTHS = (3.9, 1.5, 1.3, 0.9, 0.9, 1.8)


def is_autosave(entry: Entry) -> bool:
    """Not one that has been given a name of its own."""
    return bool(entry.game and re.search(autosave.STAMP, entry.path.name))


def cells_of(entry: Entry) -> tuple[str, ...]:
    name = entry.path.name
    if is_autosave(entry):
        name = f"Autosave of {title_of(entry)}, with {entry.agent}"
    preset = entry.code or entry.preset
    numbers = ["" if value is None else brief(value) for value in (entry.steps, entry.score)]
    saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.modified))
    return name, entry.game.removeprefix("gym:"), preset, *numbers, saved


def title_of(entry: Entry) -> str:
    game = GAMES[entry.game].title if entry.game in GAMES else entry.game.removeprefix("gym:")
    return f"{game} {entry.preset}"


def account_of(entry: Entry) -> str:
    if not entry.game:
        return entry.path.name
    trained = f"{title_of(entry)} with {entry.agent}, after {count(entry.steps or 0)} steps."
    needs = f" It needs your file {entry.code}." if entry.code else ""
    return f"{entry.path.name}\n{trained}{needs}"


def draw_cells(ui: Controls, row: FRect, cells: tuple[str, ...], colour: Colour) -> None:
    row = inset(row, 10, 0)
    cut_right(row, 8, 0)
    for number, (place, words) in enumerate(zip(columns(row, WIDTHS), cells, strict=False)):
        ui.text(words, place, SMALL + 1, MUTED if number else colour)
