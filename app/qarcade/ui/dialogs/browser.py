"""The saves browser, which also reaches any other folder."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from qarcade.core.errors import UserError, describe
from qarcade.storage import autosave
from qarcade.storage.catalog import CHAMPIONS, Entry, entries_in
from qarcade.storage.reading import naming
from qarcade.ui.background import in_background
from qarcade.ui.dialogs.basic import Dialog, Message
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import BUTTON, CHIP, HOVER, MUTED, RAISED, SMALL, TEXT, Colour
from qarcade.ui.kit.words import brief, printable
from qarcade.ui.shell import Shell

HEADINGS = ("Name", "Game", "Preset", "Steps", "Score", "Saved")
WIDTHS = (4.2, 1.1, 1.3, 1, 1, 1.8)
ROW = 32


class Browser(Dialog):
    """It saves if it is given a name to suggest, and loads otherwise."""

    def __init__(
        self,
        shell: Shell,
        title: str,
        suffixes: tuple[str, ...],
        use: Callable[[Path], object],
        suggestion: Path | None = None,
    ) -> None:
        self.title, self._shell, self._suffixes, self._use = title, shell, suffixes, use
        self._saving, self._name = suggestion is not None, suggestion.name if suggestion else ""
        self._chosen: Path | None = None
        self._edition = 0  # a new number puts new text in the entry
        self._visit(suggestion.parent if suggestion else shell.folder)

    def draw(self, ui: Controls) -> None:
        body, buttons = self.frame(ui, 900, 500)
        places, saves = cut_top(body, CHIP), self._shell.folder
        shortcuts = {"Up": self._folder.parent, "Saves": saves, "Home": Path.home()}
        if not self._saving:
            shortcuts |= {"Autosaves": saves / autosave.FOLDER, "Champions": CHAMPIONS}
        for label, folder in shortcuts.items():
            ui.button(
                cut_left(places, ui.width_of(label, SMALL) + 24, 6),
                label,
                f"Go to {folder}",
                partial(self._visit, folder),
            )
        ui.text(shortened(str(self._folder)), places, SMALL, MUTED, align="midright")

        name_row = cut_bottom(body, BUTTON)
        ui.text("Name or path", cut_left(name_row, 104), colour=MUTED)
        self._name = ui.entry(name_row, f"name {self._edition}", self._name)
        draw_cells(ui, cut_top(body, 24, 0), HEADINGS, MUTED)
        self._draw_listing(ui, body)
        self.answers(ui, buttons, "Save" if self._saving else "Load")

    def accept(self) -> None:
        if not self._name.strip():
            raise UserError("choose a file, or type its name")
        picked = self._chosen and printable(self._chosen.name) == self._name
        path = (
            self._chosen
            if picked and self._chosen
            else self._folder / os.path.expanduser(self._name.strip())
        )
        with naming(path):
            if path.is_dir():
                self._name, self._edition = "", self._edition + 1
                self._visit(path)
                return
            if self._saving and path.suffix.lower() not in self._suffixes:
                path = path.with_name(path.name + self._suffixes[0])
            replaces = self._saving and path.exists()
        if replaces:
            words = f"{path.name} is there already. The old file will be kept as a backup."
            self._shell.show(Message("Replace it?", words, "Replace", partial(self._finish, path)))
        else:
            self._finish(path)

    def _finish(self, path: Path) -> None:
        self.close()
        self._use(path)

    def _visit(self, folder: Path) -> None:
        self._folder, self._scroller, self._chosen = Path(os.path.abspath(folder)), Scroller(), None
        self._listing = in_background(partial(list_folder, self._folder, self._suffixes))

    def _draw_listing(self, ui: Controls, area: FRect) -> None:
        if not self._listing.done():
            ui.animate()
            return
        error = self._listing.exception()
        rows = [] if error else self._listing.result()
        if not rows:
            missing = error is None or isinstance(error, FileNotFoundError)
            words = describe(error) if error and not missing else "Nothing is saved here yet."
            ui.text(words, area, colour=MUTED, align="center")
        for number, place in self._scroller.rows(ui, area, len(rows), ROW):
            row, full = rows[number], FRect(place.topleft, (area.width, ROW))
            path = row if isinstance(row, Path) else row.path
            if path == self._chosen or ui.hovering(place):
                ui.fill(place, HOVER if path == self._chosen else RAISED, 6)
            if isinstance(row, Path):
                draw_cells(ui, full, (f"{row.name} /", "folder", "", "", "", ""), ui.accent)
            else:
                draw_cells(ui, full, cells_of(row), TEXT)
            ui.region(place, path.name, name=path.name, on_press=partial(self._click, row))

    def _click(self, row: Path | Entry, _: object) -> None:
        if isinstance(row, Path):
            self._visit(row)
        elif row.path == self._chosen:
            self.accept()
        else:
            self._chosen, self._name = row.path, printable(row.path.name)
            self._edition += 1


def list_folder(folder: Path, suffixes: tuple[str, ...]) -> list[Path | Entry]:
    inside = [
        path for path in folder.iterdir() if not path.name.startswith(".") and os.path.isdir(path)
    ]
    return [*sorted(inside, key=lambda path: path.name.lower()), *entries_in(folder, suffixes)]


def cells_of(entry: Entry) -> tuple[str, ...]:
    numbers = ["" if value is None else brief(value) for value in (entry.steps, entry.score)]
    saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.modified))
    return entry.path.name, entry.game, entry.preset, *numbers, saved


def draw_cells(ui: Controls, row: FRect, cells: tuple[str, ...], colour: Colour) -> None:
    row = inset(row, 10, 0)
    cut_right(row, 8, 0)
    for number, (place, words) in enumerate(zip(columns(row, WIDTHS), cells, strict=True)):
        ui.text(words, place, SMALL + 1, MUTED if number else colour)


def shortened(path: str) -> str:
    return path if len(path) < 60 else "…" + path[-58:]
