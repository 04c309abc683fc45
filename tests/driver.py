"""Drives the real window with real events, finding controls by their names."""

import time
from unittest.mock import patch

import pygame

from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.window import Window

PATIENCE = 300  # seconds: enough for a first compile on a busy machine


class Driver:
    def __init__(self, folder, size=(1280, 800)):
        self.window = Window(folder, size)
        self.shell = self.window.shell
        self.heard = []
        self.window.speaker.play = self.heard.append
        pygame.event.clear()
        self.settle()

    @property
    def screen(self):
        return self.shell.screens[-1]

    @property
    def dialog(self):
        return self.shell.dialogs[-1] if self.shell.dialogs else None

    @property
    def worker(self):
        return self.screen.session.worker

    @property
    def is_busy(self):
        return any(dialog.is_busy for dialog in self.shell.dialogs)

    @property
    def focused(self):
        region = self.window.front.focus.region
        return region and region.name

    def frame(self):
        self.window.frame(always_draw=True)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        self.frame()
        while not condition():
            assert time.monotonic() < deadline, "the window hangs"
            time.sleep(0.003)
            self.frame()

    def settle(self):
        self.until(lambda: self.window.is_settled and not self.is_busy)
        self.frame()

    def names(self):
        return [region.name for region in self.window.front.regions if region.name]

    def place(self, name, nth=0, across=0.5, down=0.5):
        areas = [region.area for region in self.window.front.regions if region.name == name]
        assert len(areas) > nth, f"no {name!r} among {self.names()}"
        area, scale = areas[nth], self.window.front.scale
        x, y = area.x + (area.width - 2) * across, area.y + (area.height - 1) * down
        return round(x * scale + 0.5), round(y * scale)

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))

    def move(self, pos):
        self.post(pygame.MOUSEMOTION, pos=pos, rel=(0, 0), buttons=(0, 0, 0))

    def drag(self, start, *through):
        self.move(start)
        self.post(pygame.MOUSEBUTTONDOWN, pos=start, button=1)
        for pos in through:
            self.move(pos)
        self.post(pygame.MOUSEBUTTONUP, pos=[start, *through][-1], button=1)
        self.settle()

    def click(self, name, nth=0, across=0.5, down=0.5):
        self.drag(self.place(name, nth, across, down))

    def key(self, key, mod=0, unicode="", scancode=0):
        self.post(pygame.KEYDOWN, key=key, mod=mod, unicode=unicode, scancode=scancode)
        self.settle()

    def type(self, text):
        self.post(pygame.TEXTINPUT, text=text)
        self.settle()

    def tab_to(self, name):
        for _ in self.window.front.regions:
            self.key(pygame.K_TAB)
            if self.focused == name:
                return
        raise AssertionError(f"Tab never reaches {name!r} among {self.names()}")

    def drop(self, *paths):
        self.post(pygame.DROPBEGIN)
        for path in paths:
            self.post(pygame.DROPFILE, file=str(path))
        self.post(pygame.DROPCOMPLETE)
        self.settle()

    def resize(self, size):
        self.window.window.size = size
        self.settle()

    def start(self, game, preset=None, button="Watch it learn"):
        self.click(button, ["trail", "treasure", "snake"].index(game))
        if preset and preset != self.screen.session.setup.preset.name:
            self.click(self.screen.session.setup.preset.name)
            self.click(preset)

    def pause(self):
        self.click("Pause")
        self.worker.submit(bool).result()

    def words(self):
        """Every line of text on the next frame."""
        with patch.object(Canvas, "text", autospec=True, side_effect=Canvas.text) as text:
            self.frame()
        return " ".join(call.args[1] for call in text.call_args_list)

    def pixels(self):
        return pygame.surfarray.array3d(self.window.window.get_surface())
