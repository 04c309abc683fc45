import numpy as np
import pygame
import pytest

from qarcade.training.verdict import trend
from qarcade.training.worker import LIGHTNING
from qarcade.ui.explanation import update_lines
from qarcade.ui.kit.theme import BAD
from qarcade.ui.panels.curve import METRICS
from qarcade.ui.panels.views import overlays_for
from tests.helpers import PRESETS, RULES, learned, trained


def set_value(app, shown, typed):
    app.click(shown)
    app.type(typed)
    app.key(pygame.K_RETURN)


@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_every_preset_learns_live_with_every_tab_and_overlay(app, game, preset):
    app.start(game, preset)
    app.until(lambda: app.worker.snapshot.episodes > 1)
    app.pause()
    for steps in (5000, 0):  # enough to have values to draw, and then a game that is not over
        app.worker.submit(lambda run, steps=steps: run.advance(steps)).result()
    app.until(
        lambda: "Working" not in str(app.screen.session.optimum()) if game == "treasure" else True
    )
    app.click("None")
    app.until(lambda: not app.window.front.wants_frames)
    board = app.window.front.pixels(app.screen.board.area)
    bare = app.pixels()[board.left : board.right, board.top : board.bottom]
    for name in overlays_for(app.screen.session.setup):
        app.click(name)
        assert app.screen.board.caption
        if name != "Optimum":
            assert (app.pixels()[board.left : board.right, board.top : board.bottom] != bare).any()
    for name in [*METRICS, *app.screen.tabs()]:
        app.click(name)
    assert all(region.tip for region in app.window.front.regions if region.name not in ("", "map"))
    assert app.dialog is None


def test_the_window_gives_the_same_table_as_the_command_line(app):
    app.start("snake")
    for across in (0.2, 1, 0.6):
        app.click("speed", across=across)
        assert (app.worker.speed == LIGHTNING) == (across == 1)
    app.key(pygame.K_ESCAPE)
    steps = app.shell.sessions["snake"].worker.snapshot.steps
    app.start("snake")
    app.until(lambda: app.worker.snapshot.steps > steps > 0)
    app.pause()
    assert learned(app.worker.copy) == learned(trained("snake", steps=app.worker.copy.steps))


def test_keys_pause_step_and_change_the_speed(app):
    app.start("trail")
    speed = app.worker.speed
    app.key(pygame.K_MINUS)
    assert app.worker.speed < speed
    app.key(pygame.K_EQUALS)
    app.key(pygame.K_SPACE)
    assert (app.worker.speed, app.worker.running) == (speed, False)
    app.worker.submit(lambda run: run.advance(0)).result()
    before = app.worker.snapshot.steps
    app.key(pygame.K_PERIOD)
    assert app.worker.snapshot.steps == before + 1
    app.key(pygame.K_F1)
    assert app.dialog.title == "How it works"


@pytest.mark.parametrize("rule", RULES)
def test_the_numbers_that_step_shows_are_those_of_the_table(app, rule):
    app.start("treasure", "cliff")
    app.click("Settings")
    app.click("Q-learning")
    app.click(rule)
    app.click("Brain")
    app.pause()
    setup = app.screen.session.setup
    app.screen.session.change(setup.changed({"planning_steps": 0} if rule == "dyna-q" else {}))
    app.worker.submit(lambda run: run.advance(400)).result()
    for _ in range(20):
        before = app.worker.copy
        app.click("Step")
        now, after = app.worker.snapshot, app.worker.copy.q
        if now.steps == before.steps:  # it only began a new game
            continue
        last = now.last
        old, reward, future, error, new = (
            float(line[2].replace("−", "-")) for line in update_lines(setup, last)
        )
        was, became = (q.look_up(last.state)[last.action] for q in (before.q, after))
        near = {"abs": 2e-3}
        assert error == pytest.approx(reward + future - old, **near)
        assert new == pytest.approx(old + 0.5 * error, **near)
        if rule == "double-q":
            assert became - was == pytest.approx((new - old) / 2, **near)
        else:
            assert (old, new) == pytest.approx((was, became), **near)
        if rule == "q-learning" and not last.terminated:
            assert future == pytest.approx(before.q.look_up(now.state).max(), **near)


def test_settings_change_live_are_marked_and_go_back(app):
    app.start("snake")
    app.click("Settings")
    app.click("gamma", across=1)
    assert app.worker.submit(lambda run: run.mind.gamma).result() == 1
    app.click("default")
    assert [mark.text for mark in app.worker.snapshot.marks] == ["gamma 1", "gamma 0.9"]


def test_a_bad_value_gets_a_message_and_changes_nothing(app):
    app.start("snake")
    app.click("Settings")
    set_value(app, "0.1", "-1")
    assert "must be a number from 0 to 1" in app.dialog.words
    assert app.screen.session.setup.values["alpha"] == 0.1


def test_a_change_that_needs_a_fresh_table_asks_first(app):
    app.start("treasure")
    for name in ("Settings", "World"):
        app.click(name)
    app.click("cols", across=0)
    app.click("Cancel")
    assert app.screen.session.setup.values["cols"] == 10
    app.click("cols", across=0)
    app.click("Start afresh")
    assert app.screen.session.setup.values["cols"] == 2


def test_the_map_editor_paints_warns_and_keeps_the_table(app, tmp_path):
    (tmp_path / "small.map").write_text("S..\n...\n..T")
    app.start("treasure")
    app.until(lambda: app.worker.snapshot.steps > 20)
    app.pause()
    table = learned(app.worker.copy)
    app.drop(tmp_path / "small.map")
    for name in ("Map", "Rock"):
        app.click(name)
    app.drag(*(app.place("map", across=0.5, down=down) for down in (0.1, 0.5, 0.9)))
    app.click("Start")
    app.click("map", across=0.1, down=0.9)
    assert app.screen.session.setup.layout == ".#.\n.#.\nS#T"
    assert (app.pixels()[900:1260, 100:500] == BAD).all(axis=-1).any()  # the warning
    app.click("Save map")
    app.key(pygame.K_RETURN)
    assert (app.shell.folder / "island.map").read_text() == ".#.\n.#.\nS#T\n"
    app.click("New random map")
    assert "#" not in app.screen.session.setup.layout
    assert learned(app.worker.copy) == table


def test_the_table_tab_sorts(app):
    app.start("trail", "classic")
    app.until(lambda: app.worker.snapshot.steps > 5000)
    app.pause()
    app.click("Table")
    app.click("sort hunt")
    app.until(lambda: not app.window.front.wants_frames)
    q, senses = app.worker.copy.q, app.screen.session.setup.senses
    states = q.experience()[0]
    top = states[np.argsort(-q.look_up(states)[:, 1], kind="stable")[:3]]
    rows = [region.tip for region in app.window.front.regions if region.tip.startswith("miles ")]
    assert rows[1:4] == [senses.describe(state) for state in top]


def test_a_replay_scrubs_to_the_end_of_the_best_game(app):
    app.start("snake")
    app.until(lambda: app.worker.snapshot.best_score > 2)
    app.pause()
    best = app.worker.snapshot.best_score
    for name in ("Results", "Best game"):
        app.click(name)
    app.click("scrubber", across=1)
    assert (app.screen.episode.world.over, app.screen.episode.world.score) == (True, best)
    app.click("scrubber", across=0)
    assert app.screen.episode.world.steps == 0


def test_a_failure_is_told_in_words_and_the_window_lives(app):
    app.start("snake")
    app.worker.submit(lambda run: run.q.values.fill(np.nan))
    app.until(lambda: app.dialog)
    assert "diverged" in app.dialog.words
    app.key(pygame.K_RETURN)
    steps = app.worker.snapshot.steps
    app.click("Resume")
    app.until(lambda: app.worker.snapshot.steps > steps)
    assert app.worker.copy.q.is_sound()


def test_the_snake_champion_fills_the_board(app):
    app.start("snake", button="Watch a champion")
    app.click("speed", across=1)
    app.until(lambda: app.screen.show.episodes)
    assert app.screen.show.tally.best_score == 576


@pytest.mark.parametrize(
    ("steps", "verdict"),
    [(100, "too early to say"), (40_000, "still improving"), (50_000_000, "levelled off")],
)
def test_it_says_whether_learning_goes_on(steps, verdict):
    assert trend(trained("snake", steps=steps).curve) == verdict


def test_a_few_noisy_games_are_not_called_a_plateau():
    for seed in range(6):
        assert trend(trained("treasure", "cliff", steps=3000, seed=seed).curve) != "levelled off"
