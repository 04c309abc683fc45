"""A user's code in the window, driven by real events."""

import pygame
import pytest

from qarcade.ui import own_code
from qarcade.ui.explanation import update_lines

FIRST = (
    "def state(game):\n    return {'side': 'left' if game.apple[0] < game.head[0] else 'right'}\n"
)


@pytest.fixture
def edited(monkeypatch):
    opened = []
    monkeypatch.setattr(own_code, "open_in_editor", opened.append)
    return opened


def facts(app):
    return [fact.name for fact in app.screen.session.setup.senses.space.facts]


def test_write_your_own_then_save_break_and_mend_it(app, edited):
    app.start("snake")
    app.click("Senses")
    app.click("Write your own")
    [file] = edited
    assert file.name == "my_snake.py"
    assert facts(app)[0] == "danger_up"
    app.until(lambda: app.worker.snapshot.steps > 0)

    before = app.screen.session.setup
    file.write_text(FIRST)
    app.until(lambda: facts(app) == ["side"])
    assert app.screen.session.previous.setup is before

    file.write_text(FIRST.replace("apple", "aple"))
    app.until(lambda: "line 2" in getattr(app.dialog, "words", ""))
    assert "Did you mean 'apple'?" in app.dialog.words
    assert facts(app) == ["side"]

    file.write_text(FIRST.replace("side", "mended"))
    app.until(lambda: facts(app) == ["mended"])
    assert app.dialog is None


def test_a_dropped_file_runs_only_after_asking(app, tmp_path):
    file, mark = tmp_path / "theirs.py", tmp_path / "ran"
    file.write_text(f"open({str(mark)!r}, 'w').close()\n{FIRST}")
    app.start("snake")
    app.drop(file)
    app.key(pygame.K_ESCAPE)
    assert not mark.exists()
    app.drop(file)
    app.click("Run it")
    assert mark.exists()
    assert facts(app) == ["side"]


def test_the_window_outlives_a_function_that_never_returns(app, tmp_path):
    file = tmp_path / "stuck.py"
    file.write_text("def choose(values):\n    while values.any():\n        pass\n    return 1\n")
    app.start("snake")
    app.until(lambda: app.worker.snapshot.steps > 0)
    app.drop(file)
    app.click("Run it")
    app.screen.set_speed(1000)
    app.until(lambda: "never to return" in getattr(app.dialog, "words", ""))
    assert "stuck.py, line" in app.dialog.words
    app.key(pygame.K_RETURN)
    app.click("Undo")
    assert app.screen.session.setup.code is None


def test_step_shows_their_update_beside_the_textbooks(app, tmp_path):
    file = tmp_path / "rule.py"
    file.write_text("def update(q, step):\n    q[step.state, step.action] = 7\n")
    app.start("treasure", "cliff")
    app.drop(file)
    app.click("Run it")
    app.click("Step")
    now = app.worker.snapshot
    results = {line[0]: line[-1] for line in update_lines(now.setup, now.last)}
    assert results["your update gave"] == "7"
    assert results["Q-learning gives"] != "7"


def test_ticking_facts(app, edited):
    app.start("trail")
    app.click("Senses")
    app.click("Miles")
    app.click("by 100")
    app.click("Health")
    app.click("Learn with these")
    assert facts(app) == ["food", "miles"]
    app.click("Show as code")
    assert '"miles": game.miles // 100 * 100' in edited[0].read_text(encoding="utf-8")
    assert facts(app) == ["food", "miles"]
