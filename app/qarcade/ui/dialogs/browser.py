"""The saves browser, which also reaches any other folder."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pygame import Event, FRect

from qarcade.core.errors import UserError, describe
from qarcade.storage import autosave, tidying
from qarcade.storage.catalog import CHAMPIONS, Entry, entries_in
from qarcade.storage.reading import expanded, naming
from qarcade.ui import desktop
from qarcade.ui.background import in_background
from qarcade.ui.dialogs.basic import Dialog, Message, Prompt
from qarcade.ui.dialogs.listing import HEADINGS, account_of, cells_of, draw_cells
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_top
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import BUTTON, CHIP, HOVER, MUTED, RAISED, SMALL, TEXT
from qarcade.ui.kit.words import printable
from qarcade.ui.shell import Shell

ROW = 32
DRIVES = None  # in place of a folder


class Browser(Dialog):
    """It saves if it is given a name to suggest, and loads otherwise.

    With a `game`, agents of other games are left out.
    """

    def __init__(
        self,
        shell: Shell,
        title: str,
        suffixes: tuple[str, ...],
        use: Callable[[Path], object],
        suggestion: Path | None = None,
        game: str | None = None,
    ) -> None:
        self.title, self._shell, self._suffixes, self._use = title, shell, suffixes, use
        self._saving, self._name = suggestion is not None, suggestion.name if suggestion else ""
        self._game = game
        self._chosen: Path | None = None
        self._just_deleted: Path | None = None
        self._edition = 0  # a new number puts new text in the entry
        self._visit(suggestion.parent if suggestion else shell.folder)

    def draw(self, ui: Controls) -> None:
        body, buttons = self.frame(ui, 940, 500)
        self._draw_places(ui, cut_top(body, CHIP))
        name_row = cut_bottom(body, BUTTON)
        ui.text("Name or path", cut_left(name_row, 116), colour=MUTED)
        self._name = ui.entry(name_row, f"name {self._edition}", self._name)
        draw_cells(ui, cut_top(body, 24, 0), HEADINGS, MUTED)
        self._draw_listing(ui, body)
        self.answers(ui, buttons, "Save" if self._saving else "Load")
        self._draw_tools(ui, buttons)

    def key(self, event: Event) -> None:
        if event.key == pygame.K_F2 and self._chosen:
            self._ask_for_name(self._chosen)
        else:
            super().key(event)

    def accept(self) -> None:
        if not self._name.strip():
            raise UserError("choose a file, or type its name")
        path = (self._folder or self._shell.folder) / expanded(self._name.strip())
        if self._chosen and printable(self._chosen.name) == self._name:
            path = self._chosen
        with naming(path):
            if path.is_dir():
                self._fill_in("")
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

    def _fill_in(self, name: str) -> None:
        self._name, self._edition = printable(name), self._edition + 1

    def _visit(self, folder: Path | None) -> None:
        self._folder = folder and Path(os.path.abspath(folder))
        self._scroller, self._chosen = Scroller(), None
        self._list_again()

    def _list_again(self) -> None:
        self._listing = in_background(partial(rows_in, self._folder, self._suffixes, self._game))

    def _click(self, row: Path | Entry, _: object) -> None:
        if isinstance(row, Path):
            self._visit(row)
        elif row.path == self._chosen:
            self.accept()
        else:
            self._chosen = row.path
            self._fill_in(row.path.name)

    def _show_in_folder(self, path: Path) -> None:
        self._shell.work(
            "Opening its folder",
            lambda _: desktop.show_in_folder(path),
            lambda _: self._shell.notify(f"It is in {path.parent}"),
        )

    def _ask_for_name(self, path: Path) -> None:
        def rename(name: str) -> None:
            self._tidy(partial(tidying.rename, path, name))

        stem = path.name.removesuffix(tidying.ending_of(path))
        self._shell.show(Prompt("Rename", f"A new name for {path.name}", stem, rename, "Rename"))

    def _tidy(self, move: Callable[[], Path]) -> None:
        def show(path: Path) -> None:
            is_here = path.parent == self._folder
            self._chosen = path if is_here else None
            self._just_deleted = path if tidying.is_deleted(path) and not is_here else None
            if not self._saving:
                self._fill_in(path.name if is_here else "")
            self._shell.notify(f"It is now {path.name}, in the folder “{path.parent.name}”.")
            self._list_again()

        self._shell.write("the change", lambda _: move(), show)

    def _draw_places(self, ui: Controls, row: FRect) -> None:
        folder, saves = self._folder, self._shell.folder
        above = folder.parent if folder and folder.parent != folder else DRIVES
        places = {"Up": above, "Drives": DRIVES, "Home": Path.home(), "Saves": saves}
        if not self._saving:
            places |= {"Autosaves": saves / autosave.FOLDER, "Champions": CHAMPIONS}
        for label, place in places.items():
            tip = f"Go to {place or 'the list of drives'}"
            area = cut_left(row, ui.width_of(label, SMALL) + 24, 6)
            ui.button(area, label, tip, partial(self._visit, place))
        ui.text(shortened(str(folder or "Drives")), row, SMALL, MUTED, align="midright")

    def _draw_tools(self, ui: Controls, row: FRect) -> None:
        path = self._chosen
        own = path if path and path.parent != CHAMPIONS else None
        show = partial(self._show_in_folder, path) if path else None
        ui.button(cut_left(row, 140), "Show in folder", "Open it in your file manager.", show)
        rename = partial(self._ask_for_name, own) if own else None
        ui.button(cut_left(row, 96), "Rename", "Give the chosen file another name (F2).", rename)
        if own and tidying.is_deleted(own):
            restore = partial(self._tidy, partial(tidying.restore, own))
            ui.button(cut_left(row, 96), "Restore", "Put it back where it was.", restore)
        else:
            tip = f"Move it to the folder “{tidying.BIN}”, from which it can be restored."
            delete = partial(self._tidy, partial(tidying.delete, own)) if own else None
            ui.button(cut_left(row, 96), "Delete", tip, delete)
        if gone := self._just_deleted:
            undo = partial(self._tidy, partial(tidying.restore, gone))
            ui.button(cut_left(row, 120), "Undo delete", f"Bring {gone.name} back.", undo, "on")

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
            if path == self._chosen:
                ui.outline(place, ui.accent, 6, 1.5)
            name = path.name or str(path)
            if isinstance(row, Path):
                draw_cells(ui, full, (name, "folder" if self._folder else "drive"), ui.accent)
            else:
                draw_cells(ui, full, cells_of(row), TEXT)
            tip = name if isinstance(row, Path) else account_of(row)
            ui.region(place, tip, name=name, on_press=partial(self._click, row))


def rows_in(folder: Path | None, suffixes: tuple[str, ...], game: str | None) -> list[Path | Entry]:
    if folder is None:
        return [*desktop.drives()]
    inside = [
        path for path in folder.iterdir() if not path.name.startswith(".") and os.path.isdir(path)
    ]
    entries = [each for each in entries_in(folder, suffixes) if not game or each.game in (game, "")]
    return [*sorted(inside, key=lambda path: path.name.lower()), *entries]


def shortened(path: str) -> str:
    return path if len(path) < 50 else "…" + path[-48:]
