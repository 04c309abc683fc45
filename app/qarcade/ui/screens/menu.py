"""The menu: a card for each game, the saved agents, and the way to lessons and comparisons."""

from functools import partial
from pathlib import Path

import pygame
from pygame import Event, FRect, Surface

from qarcade.games import GAMES
from qarcade.games.game import Game
from qarcade.storage import autosave
from qarcade.storage.catalog import Entry, entries_if_any
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.ui import files
from qarcade.ui.background import in_background
from qarcade.ui.dialogs.help import Help
from qarcade.ui.dialogs.listing import (
    HEADINGS,
    account_of,
    cells_of,
    draw_cells,
    is_autosave,
    title_of,
)
from qarcade.ui.dialogs.options import Options
from qarcade.ui.gym_tasks import open_gym_tasks
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import centred, columns, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import (
    BACKGROUND,
    BUTTON,
    LARGE,
    MUTED,
    PAD,
    PANEL,
    RADIUS,
    RAISED,
    SMALL,
    TEXT,
    TITLE,
)
from qarcade.ui.kit.words import brief, count
from qarcade.ui.renderers import LOOKS, posed_world
from qarcade.ui.screens.champion import open_champion
from qarcade.ui.screens.compare import CompareScreen
from qarcade.ui.screens.game import open_run, open_session
from qarcade.ui.screens.lessons import LessonList
from qarcade.ui.screens.planning import open_planning
from qarcade.ui.shell import Screen, Shell


class Menu(Screen):
    arrows_move_focus = True

    def __init__(self, shell: Shell) -> None:
        self._shell, self._scroller = shell, Scroller(1)
        self._worlds = {name: posed_world(name) for name in LOOKS}
        self._pictures: dict[str, Surface] = {}
        self._saved: list[Entry] = []
        self._autosaved: list[Entry] = []
        self._compare = CompareScreen(shell)

    def shown(self) -> None:
        self._listed_with = self._shell.notice
        self._listing = in_background(partial(list_saves, self._shell.folder))

    def key(self, event: Event) -> None:
        if event.key == pygame.K_o and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            self._load(None)

    def draw(self, ui: Controls) -> None:
        if self._shell.notice != self._listed_with:  # something may have been saved
            self.shown()
        if not self._listing.done():
            ui.animate()
        else:
            self._saved, self._autosaved = self._listing.result()
        page = inset(centred(ui.area, min(ui.area.width, 1500), min(ui.area.height, 900)), 32, 24)
        self._draw_header(ui, cut_top(page, 60, 18))
        cards = cut_top(page, page.height - 212, PAD)
        for place, name in zip(columns(cards, len(LOOKS), PAD), LOOKS, strict=True):
            ui.accent_name = name
            self._draw_card(ui, place, GAMES[name])
        ui.accent_name = self.accent
        self._draw_saves(ui, page)

    def _draw_header(self, ui: Controls, row: FRect) -> None:
        shell, buttons = self._shell, centred(row, row.width, BUTTON)
        tip = "How it works, and the keys (F1)."
        ui.button(cut_right(buttons, BUTTON), "?", tip, lambda: shell.show(Help()))
        tip = "A light theme, larger text, full screen and sound (F2)."
        options = partial(shell.show, Options(shell.preferences))
        ui.button(cut_right(buttons, 96, 28), "Options", tip, options)
        tip = "Watch it learn one of Gymnasium's tasks, such as CartPole."
        ui.button(cut_right(buttons, 120), "Gymnasium", tip, partial(open_gym_tasks, shell))
        tip = "Try several values of a setting over many seeds, and plot them."
        ui.button(cut_right(buttons, 110), "Compare", tip, partial(shell.push, self._compare))
        tip = "Watch value iteration and policy iteration solve a map, sweep by sweep."
        ui.button(cut_right(buttons, 110), "Planning", tip, partial(open_planning, shell))
        tip = "New to this? Short lessons, each on a real run."
        ui.button(
            cut_right(buttons, 110), "Lessons", tip, lambda: shell.push(LessonList(shell)), "main"
        )
        ui.text("Q-Arcade", cut_top(row, 38, 0), TITLE + 6, bold=True)
        ui.text("Learn reinforcement learning by watching it happen.", row, colour=MUTED)

    def _draw_card(self, ui: Controls, card: FRect, game: Game) -> None:
        shell, name, whole = self._shell, game.name, card.copy()
        ui.fill(card, PANEL)
        scene = cut_top(card, card.height - 222, 0)
        self._draw_picture(ui, scene, name)
        ui.round_off(whole, BACKGROUND, RADIUS)
        ui.region(scene, "Watch it learn.", on_click=partial(self._start, name, False))
        card = inset(card, PAD, 14)
        title, session = cut_top(card, 28, 2), shell.sessions.get(name)
        ui.text(game.title, title, LARGE + 3, ui.accent, True)
        if session:
            words = f"{session.setup.preset.name}, {brief(session.worker.snapshot.steps)} steps"
            ui.text(words, title, SMALL, MUTED, align="midright")
        ui.text(game.challenge, cut_top(card, 19), SMALL + 1, MUTED)

        play, load, save = columns(cut_bottom(card, BUTTON), 3)
        self._draw_champion(ui, cut_bottom(card, BUTTON), name, save.width)
        tip = "Go on training." if session else "Start an agent that knows nothing."
        ui.button(
            cut_bottom(card, BUTTON + 4),
            "Watch it learn",
            tip,
            partial(self._start, name, False),
            "main",
        )
        ui.button(play, "Play", "Play it yourself.", partial(self._start, name, True))
        ui.button(load, "Load", "Load a saved agent.", partial(self._load, name))
        tip = (
            "Save this game's agent."
            if session
            else "There is nothing to save until it has trained."
        )
        ui.button(
            save, "Save", tip, partial(files.ask_to_save, shell, session) if session else None
        )

    def _draw_champion(self, ui: Controls, row: FRect, game: str, narrow: float) -> None:
        preset = next(iter(LOOKS[game].champions), None)
        if preset:
            tip = f"Watch the champion's preset, {preset}, learn from nothing."
            ui.button(cut_right(row, narrow), "Train one", tip, partial(self._train, game, preset))
        watch = partial(open_champion, self._shell, game) if preset else None
        ui.button(row, "Watch a champion", "See a fully trained agent play.", watch)

    def _draw_picture(self, ui: Controls, area: FRect, game: str) -> None:
        rect = ui.pixels(area)
        if game not in self._pictures or self._pictures[game].size != rect.size:
            canvas = Canvas(Surface(rect.size), max(rect.height, 1) / 240)
            LOOKS[game].renderer().draw(canvas, canvas.area, self._worlds[game], 1)
            self._pictures[game] = canvas.surface
        ui.surface.blit(self._pictures[game], rect)

    def _draw_saves(self, ui: Controls, area: FRect) -> None:
        ui.fill(area, PANEL, RADIUS)
        area = inset(area, PAD - 8, 10)
        top = cut_top(area, 28, 8)
        ui.button(
            cut_right(top, 90),
            "Browse…",
            "Load an agent from any folder (Ctrl+O).",
            partial(self._load, None),
        )
        cut_left(top, 10, 0)
        ui.text("Saved agents", cut_left(top, 130), bold=True)
        if self._autosaved and (latest := self._autosaved[0]).game not in self._shell.sessions:
            go_on = partial(self._open, latest.path)
            ui.button(cut_left(top, 96, 12), "Continue", account_of(latest), go_on, "on")
            words = f"{title_of(latest)}, as you left it after {count(latest.steps or 0)} steps"
            ui.text(words, top, SMALL + 1, MUTED)
        entries = [*self._saved, *self._autosaved]
        if not entries:
            words = "Nothing is saved yet. Save an agent, or drop one on this window."
            ui.text(words, area, colour=MUTED, align="center")
            return
        draw_cells(ui, cut_top(area, 22, 0), HEADINGS, MUTED)
        for number, place in self._scroller.rows(ui, area, len(entries), 28):
            entry = entries[number]
            if ui.hovering(place):
                ui.fill(place, RAISED, 6)
            colour = MUTED if is_autosave(entry) else TEXT
            draw_cells(ui, place.move_to(width=area.width), cells_of(entry), colour)
            load = partial(self._open, entry.path)
            ui.region(place, f"Load {account_of(entry)}", name=entry.path.name, on_click=load)

    def _start(self, game: str, human: bool) -> None:
        if session := self._shell.sessions.get(game):
            open_session(self._shell, session, human)
        else:
            self._train(game, None, human)

    def _train(self, game: str, preset: str | None, human: bool = False) -> None:
        setup = Setup.choose(game, preset)
        files.prepare(self._shell, setup, lambda: open_run(self._shell, Run(setup), human))

    def _load(self, game: str | None) -> None:
        files.ask_to_load(self._shell, game, partial(open_run, self._shell))

    def _open(self, path: Path) -> None:
        files.load(self._shell, path, None, partial(open_run, self._shell))


def list_saves(folder: Path) -> tuple[list[Entry], list[Entry]]:
    return entries_if_any(folder), entries_if_any(folder / autosave.FOLDER)
