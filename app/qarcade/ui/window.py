"""The window and its frame loop."""

import os
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pygame
from pygame import Event, FRect

from qarcade.core.errors import UserError, describe
from qarcade.storage import saves
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.warmup import Report, warm_up
from qarcade.ui import files
from qarcade.ui.background import in_background
from qarcade.ui.dialogs.basic import Message
from qarcade.ui.dialogs.help import Help
from qarcade.ui.kit import sprites
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import inset
from qarcade.ui.kit.theme import BACKGROUND, HOVER, SMALL
from qarcade.ui.renderers import LOOKS, look_of
from qarcade.ui.renderers.snake.renderer import apple
from qarcade.ui.screens.game import open_run
from qarcade.ui.screens.menu import Menu
from qarcade.ui.shell import Shell

SIZE, SMALLEST = (1280, 800), (1024, 640)
FRAME_SECONDS, RESTING_SECONDS, SETTLING_SECONDS = 1 / 60, 0.5, 0.7
INVISIBLE_DRIVERS = ("offscreen", "dummy")
NO_DISPLAY = "there is no display to open a window on: use `train` to learn without one"
# After one of these the screen may have changed, so the next event waits for a new frame.
DECISIVE = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.KEYDOWN, pygame.DROPFILE)


class Window:
    def __init__(self, folder: Path, size: tuple[int, int] = SIZE) -> None:
        try:
            pygame.display.init()
        except pygame.error as error:
            raise UserError(NO_DISPLAY) from error
        if pygame.display.get_driver() in INVISIBLE_DRIVERS and "SDL_VIDEODRIVER" not in os.environ:
            raise UserError(NO_DISPLAY)
        if pygame.display.get_driver() == "x11":
            # We draw in software. Shared memory shows that far sooner than OpenGL without a GPU.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        pygame.font.init()
        self.window = pygame.Window("Q-Arcade", size, resizable=True)
        self.window.minimum_size = SMALLEST
        self.window.set_icon(sprites.sprite(apple, (64, 64)))
        pygame.key.set_repeat(350, 70)
        # The worker needs the GIL for a moment between slices, and should not wait 5 ms for it.
        sys.setswitchinterval(0.0002)
        self.is_open = True
        self.shell = Shell(folder)
        self.shell.push(Menu(self.shell))
        self._events: deque[Event] = deque()
        self._layers: list[Controls] = []
        self._dialog_drawn: object = None
        self._drawn_at = self._stirred_at = time.monotonic()

    @property
    def front(self) -> Controls:
        """The controls that get the mouse and the keys."""
        return self._layers[bool(self.shell.dialogs)]

    @property
    def is_settled(self) -> bool:
        return not self._events

    def frames(self) -> Iterator[None]:
        """Sixty a second, until the window is closed."""
        due = time.perf_counter()
        while self.is_open:
            yield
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
        now = time.monotonic()
        moving = not self._layers or any(layer.wants_frames for layer in self._layers)
        if moving:
            self._stirred_at = now
        if (
            always_draw
            or now - self._stirred_at < SETTLING_SECONDS
            or now - self._drawn_at > RESTING_SECONDS
        ):
            self._draw(now - self._drawn_at)
            self._drawn_at = now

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
        shell, screen = self.shell, self.shell.screens[-1]
        dialog = shell.dialogs[-1] if shell.dialogs else None
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self._quit()
        elif event.type == pygame.DROPFILE and not (dialog and dialog.is_busy):
            shell.dialogs.clear()
            if not screen.drop(Path(event.file)):
                files.load(shell, Path(event.file), None, lambda run: open_run(shell, run))
        elif event.type == pygame.KEYDOWN and dialog:
            self.front.handle(event)
            dialog.key(event)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            shell.pop()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F1:
            shell.show(Help())
        elif event.type == pygame.KEYDOWN:
            screen.key(event)
        elif dialog is self._dialog_drawn:  # what is not on show yet cannot have been aimed at
            self.front.handle(event)

    def _draw(self, seconds: float) -> None:
        surface, shell = self.window.get_surface(), self.shell
        scale = max(0.4, int(20.001 * min(surface.width / SIZE[0], surface.height / SIZE[1])) / 20)
        if not self._layers or self._layers[0].scale != scale:
            self._layers = [Controls(surface, scale), Controls(surface, scale)]
        screen, (behind, before) = shell.screens[-1], self._layers
        dialog = shell.dialogs[-1] if shell.dialogs else None
        if dialog is not self._dialog_drawn:
            before.forget()
            with self._explaining():
                behind.look_away()
            self._dialog_drawn = dialog

        surface.fill(BACKGROUND)
        behind.begin(surface, screen.accent)
        screen.draw(behind)
        behind.end(seconds)
        before.begin(surface, screen.accent)
        if dialog:
            dialog.draw(before)
        before.end(seconds)
        if notice := shell.notice:
            width = min(before.width_of(notice, SMALL + 1), 700)
            box = FRect(0, 0, width + 34, before.height_of(notice, width + 2, SMALL + 1) + 20)
            box.midtop = (before.area.centerx, 62)
            before.fill(box, HOVER, 12)
            before.paragraph(notice, inset(box, 16, 10), SMALL + 1)
        self.window.flip()

    def _quit(self) -> None:
        shell = self.shell
        if any(dialog.holds_window_open for dialog in shell.dialogs):
            return
        shell.dialogs.clear()
        shell.go_home()
        pending = [future for each in shell.sessions.values() for future in each.autosave_now()]

        def save_all(report: Report) -> str:
            try:
                for game, given in shell.save_paths.items():
                    if game in shell.sessions:
                        run = shell.sessions[game].worker.copy
                        saves.save(run, saves.destination(given, run.setup))
                for future in pending:
                    future.result()
            except UserError as error:
                return describe(error)
            return ""

        def leave(failure: str = "") -> None:
            if failure:
                words = f"{failure}\nCancel, and use Save to keep your training somewhere else."
                shell.show(Message("The training could not be saved", words, "Quit anyway", leave))
            else:
                self.is_open = False

        shell.write("before quitting", save_all, leave)


def warm_up_defaults() -> None:
    """Done while the menu is being read, so that the first click need not wait."""
    for game in LOOKS:
        warm_up(Setup.choose(game))


def launch(folder: Path, run: Run | None, human: bool, save_path: str | None) -> None:
    if run:
        look_of(run.setup.game)
    window = Window(folder)
    desktop = pygame.display.get_desktop_sizes()[0]
    if desktop[0] < SIZE[0] or desktop[1] < SIZE[1]:
        window.window.size = (
            max(min(SIZE[0], desktop[0]), SMALLEST[0]),
            max(desktop[1] - 90, SMALLEST[1]),
        )
    shell = window.shell
    if save_path:
        shell.save_paths = dict.fromkeys([run.setup.game.name] if run else LOOKS, save_path)
    window.frame()
    if run:
        files.prepare(shell, run.setup, lambda: open_run(shell, run, human))
    else:
        in_background(warm_up_defaults)
    try:
        for _ in window.frames():
            pass
    finally:
        window.close()
