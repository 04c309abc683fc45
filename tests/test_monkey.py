"""Seeded random clicks, keys, drops and resizes. Set QARCADE_MONKEY for a longer run."""

import os
import random
import shutil
import time

import numpy as np
import pygame
import pytest

from qarcade.core.paths import ASSETS
from qarcade.ui import desktop, own_code
from qarcade.ui.course.reading import built_in_lessons
from qarcade.ui.dialogs.browser import Browser
from qarcade.ui.screens.lessons import LessonList, open_built_in
from tests.driver import Driver
from tests.helpers import FIXTURES

EVENTS, SEED = int(os.environ.get("QARCADE_MONKEY", 400)), int(os.environ.get("QARCADE_SEED", 0))
NAMES = (
    "SPACE PERIOD EQUALS MINUS h s o w a d m n z UP DOWN LEFT RIGHT 1 2 3 F1 F2 "
    "RETURN RETURN TAB TAB TAB PAGEUP PAGEDOWN BACKSPACE"
)
KEYS = [getattr(pygame, f"K_{name}") for name in NAMES.split()]
TEXTS = ["0", "1", "-1", "7", "0.5", "1e9", "nan", "R&D <b>", "é", "a,b", " ", "x" * 300, "\0"]
SIZES = [(1024, 640), (1280, 800), (1248, 608), (1031, 977), (1900, 700), (2560, 1440)]
# Where it is put down, in turn: the clicks from the menu, and the screen that they lead to.
WAYS_IN = [
    ([("Watch it learn", 0)], "GameScreen"),
    ([("Watch it learn", 1), ("Map", 0)], "GameScreen"),
    ([("Watch it learn", 2), ("Senses", 0)], "GameScreen"),
    ([("Play", 1)], "GameScreen"),
    ([("Watch a champion", 0)], "Champion"),
    ([("Planning", 0)], "PlanningScreen"),
    ([("Lessons", 0)], "LessonScreen"),
    ([("Compare", 0)], "CompareScreen"),
    ([("Gymnasium", 0), ("Blackjack-v1", 0)], "GameScreen"),
    ([("Browse…", 0)], "Menu"),
]
EVENTS_A_VISIT = min(EVENTS // len(WAYS_IN), 150)


class Monkey(Driver):
    def __init__(self, folder, drops):
        self.chance, self.drops, self.is_patient = random.Random(SEED), drops, True
        super().__init__(folder)

    def settle(self):
        """Like a person, it gives up on a long wait."""
        enough = time.monotonic() + 1
        if not self.is_patient:
            self.until(
                lambda: self.window.is_settled and (not self.is_busy or time.monotonic() > enough)
            )
            if self.is_busy:
                self.post(pygame.KEYDOWN, key=pygame.K_ESCAPE, mod=0, unicode="", scancode=0)
        super().settle()

    def go_in(self, clicks):
        self.is_patient = True
        self.shell.close_dialogs()
        self.shell.go_home()
        self.settle()
        for name, nth in clicks:
            self.click(name, nth)
        if isinstance(self.screen, LessonList):
            open_built_in(self.shell, self.chance.randrange(len(built_in_lessons())))
            self.settle()
        self.is_patient = False

    def somewhere(self):
        front, chance = self.window.front, self.chance
        anywhere = chance.random() < 0.1 or not front.regions
        area = front.area if anywhere else chance.choice(front.regions).area
        pos = (chance.uniform(area.left, area.right), chance.uniform(area.top, area.bottom))
        return round(pos[0] * front.scale), round(pos[1] * front.scale)

    def turn_wheel(self):
        self.move(self.somewhere())
        self.post(pygame.MOUSEWHEEL, x=0, y=self.chance.choice((-9, -1, 1)), flipped=False)
        self.settle()

    def act(self):
        chance, somewhere = self.chance, self.somewhere
        acts = {
            lambda: self.drag(somewhere()): 55,
            lambda: self.drag(somewhere(), somewhere(), somewhere()): 5,
            lambda: self.key(chance.choice(KEYS), chance.choice([0] * 9 + [pygame.KMOD_LCTRL])): 26,
            lambda: self.key(pygame.K_ESCAPE): 2,
            lambda: self.type(chance.choice(TEXTS)): 4,
            self.turn_wheel: 4,
            lambda: self.drop(*chance.sample(self.drops, chance.choice((1, 1, 1, 3)))): 1,
            lambda: self.resize(chance.choices(SIZES, (5, 5, 3, 2, 2, 1))[0]): 1,
        }
        chance.choices(list(acts), list(acts.values()))[0]()


@pytest.fixture
def monkey(tmp_path, monkeypatch):
    """It can rename and delete, so it is kept inside its own folder, and starts no program."""
    visit = Browser._visit

    def visit_inside(browser, folder):
        visit(browser, folder if folder and folder.is_relative_to(tmp_path) else tmp_path)

    monkeypatch.setattr(Browser, "_visit", visit_inside)
    monkeypatch.setattr(desktop, "show_in_folder", lambda path: None)
    monkeypatch.setattr(own_code, "open_in_editor", lambda path: None)
    files = tmp_path / "dropped"
    shutil.copytree(FIXTURES, files, ignore=shutil.ignore_patterns("cases"))
    shutil.copy(min((ASSETS / "lessons").glob("*.toml")), files)
    (files / "junk.qtable").write_bytes(random.Random(SEED).randbytes(500))
    (files / "tiny.map").write_text("ST\n#H")
    (files / "blind.py").write_text("def state(game):\n    return 0\n")
    (files / "typo.py").write_text("def state(game):\n    return game.haed\n")
    np.savetxt(files / "bare.txt", np.ones((16, 4)))
    driver = Monkey(tmp_path / "saves", [*sorted(files.iterdir()), files / "missing.qtable"])
    yield driver
    driver.window.close()


@pytest.mark.timeout(max(400, EVENTS / 4))
def test_the_window_survives_a_monkey(monkey):
    seen = set()
    for visit in range(EVENTS // EVENTS_A_VISIT):
        clicks, screen = WAYS_IN[visit % len(WAYS_IN)]
        monkey.go_in(clicks)
        assert type(monkey.screen).__name__ == screen
        for _ in range(EVENTS_A_VISIT):
            monkey.act()
            seen.add(type(monkey.dialog or monkey.screen).__name__)
            assert "unexpected" not in getattr(monkey.dialog, "words", "").lower()
    print(sorted(seen))
    assert monkey.window.is_open
