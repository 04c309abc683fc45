"""The window and its frame loop."""

import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pygame
from pygame import Event, FRect

from qarcade.core.errors import UserError, describe
from qarcade.core.giving_way import drawing
from qarcade.training.run import Run
from qarcade.ui import drops, files, head_start
from qarcade.ui.background import in_background
from qarcade.ui.dialogs.help import Help
from qarcade.ui.dialogs.options import Options
from qarcade.ui.kit import sprites
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.display import in_pixels, open_display, scale_for
from qarcade.ui.kit.keys import meant_key
from qarcade.ui.kit.layout import inset
from qarcade.ui.kit.sounds import Speaker
from qarcade.ui.kit.theme import BACKGROUND, HOVER, SMALL
from qarcade.ui.panels.editor import announce
from qarcade.ui.quitting import save_and_quit
from qarcade.ui.renderers import LOOKS, look_of
from qarcade.ui.renderers.snake.renderer import apple
from qarcade.ui.screens.game import open_run
from qarcade.ui.screens.menu import Menu
from qarcade.ui.shell import Shell

FRAME_SECONDS, RESTING_SECONDS, SETTLING_SECONDS = 1 / 60, 0.5, 0.7
LARGER_TEXT = 1.2
# After one of these the screen may have changed, so the next event waits for a new frame.
DECISIVE = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.KEYDOWN, pygame.DROPFILE)
DROP_EVENTS = (pygame.DROPBEGIN, pygame.DROPFILE, pygame.DROPCOMPLETE)


class Window:
    def __init__(self, folder: Path, size: tuple[int, int] | None = None) -> None:
        self.window = open_display("Q-Arcade", size)
        self.window.set_icon(sprites.sprite(apple, (64, 64)))
        pygame.key.set_repeat(350, 70)
        # The worker needs the GIL for a moment between slices, and should not wait 5 ms for it.
        sys.setswitchinterval(0.0002)
        self.is_open = True
        self.speaker = Speaker()
        self.shell = Shell(folder)
        self.shell.push(Menu(self.shell))
        self._events: deque[Event] = deque()
        self._layers: list[Controls] = []
        self._dropped: list[Path] | None = None  # while the files of one drop are arriving
        self._style: object = None
        self._screen_drawn: object = None
        self._dialog_drawn: object = None
        self._is_full_screen = self._is_steered = self._quit_waits = False
        self._drawn_at = self._stirred_at = time.monotonic()

    @property
    def front(self) -> Controls:
        """The controls that get the mouse and the keys."""
        return self._layers[bool(self.shell.dialogs)]

    @property
    def is_settled(self) -> bool:
        return not self._events

    @property
    def is_resting(self) -> bool:
        """Nothing moves, and nobody is playing."""
        return not any(layer.wants_frames or layer.is_steered for layer in self._layers)

    @property
    def _is_writing(self) -> bool:
        return any(dialog.holds_window_open for dialog in self.shell.dialogs)

    def frames(self) -> Iterator[None]:
        """Sixty a second, until the window is closed."""
        due = time.perf_counter()
        while self.is_open:
            yield
            with drawing():
                self.frame()
            due = max(due + FRAME_SECONDS, time.perf_counter())
            time.sleep(max(0.0, due - time.perf_counter()))

    def frame(self, always_draw: bool = False) -> None:
        self._events.extend(pygame.event.get())
        while self._events and self._layers:
            event = self._events.popleft()
            self._stirred_at = time.monotonic()
            with self._explaining():
                self._handle(event)
            if event.type in DECISIVE:
                break
        for session in self.shell.sessions.values():
            session.tick()
        for dialog in list(self.shell.dialogs):
            with self._explaining():
                dialog.tick()
        if self._quit_waits and self.is_open and not self._is_writing:
            self._quit_waits = False
            if not self.shell.dialogs:  # or else the save failed, which the user must hear
                self._quit()
        now = time.monotonic()
        if not self._layers or any(layer.wants_frames for layer in self._layers):
            self._stirred_at = now
        if (
            always_draw
            or now - self._stirred_at < SETTLING_SECONDS
            or now - self._drawn_at > RESTING_SECONDS
        ):
            self._draw(now - self._drawn_at)
            self._drawn_at = now

    def get_ahead(self) -> None:
        in_background(partial(head_start.get_ahead, lambda: self.is_resting))

    def close(self) -> None:
        """Stop every worker, after a last autosave."""
        self.shell.go_home()
        for session in self.shell.sessions.values():
            session.autosave_now()
            session.close()
        self.window.destroy()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (UserError, OSError, MemoryError) as error:
            self.shell.complain(describe(error))

    def _handle(self, event: Event) -> None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self._quit()
        elif event.type in DROP_EVENTS:
            self._drop(event)
        elif event.type == pygame.KEYDOWN:
            key = meant_key(event, self.front.is_steered)
            self._key(Event(event.type, event.dict | {"key": key}))
        elif self.shell.dialog is self._dialog_drawn:  # what is not on show cannot be aimed at
            self.front.handle(in_pixels(event, self.window))

    def _drop(self, event: Event) -> None:
        if event.type == pygame.DROPBEGIN:
            self._dropped = []
        elif event.type == pygame.DROPFILE and self._dropped is not None:
            self._dropped.append(Path(event.file))
        else:
            paths = [Path(event.file)] if event.type == pygame.DROPFILE else self._dropped
            self._dropped = None
            if paths and not self._is_writing:
                self.shell.close_dialogs()
                drops.receive(self.shell, paths)

    def _key(self, event: Event) -> None:
        shell, screen, dialog = self.shell, self.shell.screens[-1], self.shell.dialog
        if event.key == pygame.K_F11:
            shell.preferences.flip("full_screen")
        elif event.key == pygame.K_m and not self.front.is_typing:
            shell.preferences.flip("mute")
            shell.notify("Sound is off (M)." if shell.preferences.is_on("mute") else "Sound is on.")
        elif self.front.key(event, arrows_begin=bool(dialog) or screen.arrows_move_focus):
            return
        elif dialog:
            dialog.key(event)
        elif event.key == pygame.K_ESCAPE:
            shell.pop()
        elif event.key == pygame.K_F1:
            shell.show(Help())
        elif event.key == pygame.K_F2:
            shell.show(Options(shell.preferences))
        else:
            screen.key(event)

    def _draw(self, seconds: float) -> None:
        self._follow_preferences()
        surface, screen, dialog = (
            self.window.get_surface(),
            self.shell.screens[-1],
            self.shell.dialog,
        )
        behind, before = self._layers
        if screen is not self._screen_drawn:
            behind.focus.region, self._screen_drawn = None, screen
        if dialog is not self._dialog_drawn:
            before.forget()
            with self._explaining():
                behind.look_away()
            self._dialog_drawn = dialog

        surface.fill(behind.ink(BACKGROUND))
        behind.begin(surface, screen.accent)
        try:
            screen.draw(behind)
        except UserError as error:  # a game on show may be running the user's own functions
            if not screen.recover():
                self.shell.pop()
            self.shell.complain(describe(error))
        behind.end(seconds, in_front=dialog is None)
        before.begin(surface, screen.accent)
        if dialog:
            dialog.draw(before)
        before.end(seconds)
        self._draw_notice(before)
        self.window.flip()
        self._follow_steering()
        if not self.shell.preferences.is_on("mute"):
            for sound in behind.sounds:
                self.speaker.play(sound)

    def _draw_notice(self, ui: Controls) -> None:
        if notice := self.shell.notice:
            width = min(ui.width_of(notice, SMALL + 1), 700)
            box = FRect(0, 0, width + 34, ui.height_of(notice, width + 2, SMALL + 1) + 20)
            box.midtop = (ui.area.centerx, 62)
            ui.fill(box, HOVER, 12)
            ui.paragraph(notice, inset(box, 16, 10), SMALL + 1)

    def _follow_preferences(self) -> None:
        is_on = self.shell.preferences.is_on
        if is_on("full_screen") != self._is_full_screen:
            self._is_full_screen = is_on("full_screen")
            if self._is_full_screen:
                self.window.set_fullscreen(desktop=True)
            else:
                self.window.set_windowed()
        surface = self.window.get_surface()
        style = scale_for(surface), is_on("light"), LARGER_TEXT if is_on("larger_text") else 1
        if style != self._style:
            old, self._style = self._layers, style
            self._layers = [Controls(surface, *style), Controls(surface, *style)]
            for layer, before in zip(self._layers, old, strict=False):
                layer.focus = before.focus

    def _follow_steering(self) -> None:
        """While text input is on, holding W, A, S or D would call up a list of accents."""
        if self.front.is_steered != self._is_steered:
            self._is_steered = self.front.is_steered
            if self._is_steered:
                pygame.key.stop_text_input()
            else:
                pygame.key.start_text_input()

    def _quit(self) -> None:
        if self._is_writing:
            self._quit_waits = True
        else:
            save_and_quit(self.shell, partial(setattr, self, "is_open", False))


def launch(folder: Path, run: Run | None, human: bool, save_path: str | None) -> None:
    if run:
        look_of(run.setup.game)
    window = Window(folder)
    shell = window.shell
    if save_path:
        shell.save_paths = dict.fromkeys([run.setup.game.name] if run else LOOKS, save_path)
    window.frame()
    if run:
        files.prepare(shell, run.setup, lambda: open_run(shell, run, human))
        if run.setup.layout != run.setup.preset.layout and not run.steps:
            announce(shell, run.setup)
    window.get_ahead()
    try:
        for _ in window.frames():
            pass
    finally:
        window.close()
