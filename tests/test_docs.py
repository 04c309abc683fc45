"""The examples in the docs are run as they are written."""

import json
import os
import re
import shutil

import pytest

import qarcade
from qarcade.cli import main
from tests.helpers import ROOT, python

IN_THE_WINDOW = """
import pygame
from pathlib import Path
from tests.driver import Driver
app = Driver(Path("saves"))
app.click("Watch it learn", 3)
app.until(lambda: app.worker.snapshot.episodes > 3)
app.pause()
for name in ("Table", "Results", "Best game", "‹ Back", "Settings", "Q-learning"):
    app.click(name)
app.move(app.place("sarsa"))
app.post(pygame.MOUSEWHEEL, x=0, y=-9)
app.settle()
app.click("hysteretic")
app.click("You")
app.key(pygame.K_1)
print(app.screen.session.setup.title, app.screen.play.human.episode.world.pad)
app.window.close()
"""


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [line.removeprefix("python main.py ").split() for line in lines]


def test_the_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("python.md", "python")), {})
    assert (tmp_path / "snake.qtable").exists()


def test_the_readmes_snake_learns(tmp_path):
    (tmp_path / "my_snake.py").write_text(blocks("../README.md", "python")[0])
    agent = qarcade.train("snake", code=tmp_path / "my_snake.py", steps=500_000)
    assert agent.evaluate(50).mean_score > 15


def test_the_way_to_a_better_snake(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    new, *measure = commands("own-code.md")
    better, in_python = blocks("own-code.md", "python")

    def length():
        main([*measure[0], "--saves", "."])
        main([*measure[1], "--json", "--episodes", "100"])
        return json.loads(capsys.readouterr().out.splitlines()[-1])["mean_score"]

    main(new)
    first = length()
    (tmp_path / "my_snake.py").write_text(better)
    assert length() > first + 10 > 35
    assert "plain Python" not in capsys.readouterr().err
    exec(in_python, {})


@pytest.mark.parametrize("page", ["command-line.md", "python.md"])
def test_the_commands(tmp_path, monkeypatch, capsys, page):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "assets", "assets")
    for arguments in commands(page):
        main(arguments)
        assert capsys.readouterr().out


def test_a_new_rule_and_a_new_game_need_no_more_than_the_docs_say(tmp_path):
    for folder in ("app", "assets", "tests"):
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    shutil.copy(ROOT / "main.py", tmp_path)
    for block in blocks("extending.md", "python"):
        file = tmp_path / block.split("\n")[0].split()[-1]
        file.parent.mkdir(exist_ok=True)
        with file.open("a", encoding="utf-8") as source:
            source.write(block)
    environment = os.environ | {
        "PYTHONPATH": str(tmp_path / "app"),
        "QARCADE_CACHE": str(tmp_path / "cache"),
    }
    for arguments in commands("extending.md"):
        done = python("main.py", *arguments, cwd=tmp_path, env=environment)
        assert done.returncode == 0, done.stderr
    assert "played 1,000 games of pond frog" in done.stdout
    done = python("-c", IN_THE_WINDOW, cwd=tmp_path, env=environment)
    assert done.stdout.endswith("pond frog with hysteretic 1\n"), done.stderr
