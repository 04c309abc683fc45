"""Seeded random clicks, keys, drops and resizes. Set QARCADE_MONKEY for a longer run."""

import os
import random
import shutil

import pygame
import pytest

from tests.helpers import FIXTURES

EVENTS, SEED = int(os.environ.get("QARCADE_MONKEY", 500)), int(os.environ.get("QARCADE_SEED", 0))
NAMES = "SPACE PERIOD EQUALS MINUS h s o w a d UP DOWN LEFT RIGHT 1 2 3 F1 RETURN BACKSPACE"
KEYS = [getattr(pygame, f"K_{name}") for name in NAMES.split()]
TEXTS = ["0", "1", "-1", "7", "0.5", "1e9", "nan", "R&D <b>", "é", "a,b", " ", "x" * 300, "\0"]
SIZES = [(1024, 640), (1280, 800), (1031, 977), (1900, 700), (2560, 1440)]
LEAVES_THE_SANDBOX = ("Up", "Home", "Champions")


@pytest.mark.timeout(max(400, EVENTS / 4))
def test_the_window_survives_a_monkey(app, tmp_path):
    chance, seen = random.Random(SEED), set()
    files = shutil.copytree(FIXTURES, tmp_path / "dropped")
    (files / "junk.qtable").write_bytes(chance.randbytes(500))
    (files / "tiny.map").write_text("ST\n#H")
    drops = [*sorted(files.iterdir()), files, files / "missing.qtable"]

    def somewhere():
        regions, scale = app.window.front.regions, app.window.front.scale
        area = app.window.front.area if chance.random() < 0.1 else chance.choice(regions).area
        pos = (chance.uniform(area.left, area.right), chance.uniform(area.top, area.bottom))
        if any(
            r.name in LEAVES_THE_SANDBOX and r.area.inflate(4, 4).collidepoint(pos) for r in regions
        ):
            return somewhere()
        return round(pos[0] * scale), round(pos[1] * scale)

    def turn_wheel():
        app.move(somewhere())
        app.post(pygame.MOUSEWHEEL, x=0, y=chance.choice((-9, -1, 1)), flipped=False)
        app.settle()

    acts = {
        lambda: app.drag(somewhere()): 55,
        lambda: app.drag(somewhere(), somewhere(), somewhere()): 5,
        lambda: app.key(chance.choice(KEYS), chance.choice([0] * 9 + [pygame.KMOD_LCTRL])): 22,
        lambda: app.key(pygame.K_ESCAPE): 5,
        lambda: app.type(chance.choice(TEXTS)): 5,
        turn_wheel: 5,
        lambda: app.drop(chance.choice(drops)): 1,
        lambda: app.resize(chance.choices(SIZES, (5, 5, 2, 2, 1))[0]): 1,
    }
    for act in chance.choices(list(acts), list(acts.values()), k=EVENTS):
        act()
        seen.add(type(app.screen).__name__)
        assert "unexpected" not in getattr(app.dialog, "words", "").lower()
    print(sorted(seen))
    assert app.window.is_open
    assert len(seen) >= 3
