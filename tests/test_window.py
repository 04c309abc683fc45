"""The game screen, driven by real events."""

import csv
import re
import time
from itertools import cycle

import gymnasium
import numpy as np
import pygame
import pytest
from PIL import Image

from qarcade.agents import AGENTS
from qarcade.training.worker import LIGHTNING, WATCHABLE
from qarcade.ui.explanation import update_lines
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.theme import BAD
from qarcade.ui.kit.words import spaced
from qarcade.ui.panels.curve import METRICS
from qarcade.ui.panels.pace import TOP_SECONDS
from qarcade.ui.panels.views import overlays_for
from qarcade.ui.screens.game import open_run
from qarcade.ui.session import SOLVING
from tests.helpers import PRESETS, learned, trained


def set_value(app, shown, typed):
    app.click(shown)
    app.type(typed)
    app.key(pygame.K_RETURN)


def advance(app, steps=2**62, episodes=2**62):
    app.worker.submit(lambda run: run.advance(steps, episodes)).result()
    app.frame()


def open_paused(app, run):
    open_run(app.shell, run)
    app.screen.set_paused(True)
    app.worker.submit(bool).result()
    app.settle()


def draws_something(overlay, board):
    canvas = Canvas(pygame.Surface((600, 400), depth=32), 1)
    board.look.renderer().draw(canvas, canvas.area, board.insight.world, 1)
    bare = pygame.image.tobytes(canvas.surface, "RGB")
    overlay.draw(canvas, canvas.area, board.insight)
    return pygame.image.tobytes(canvas.surface, "RGB") != bare


# Quick to solve, and with values to draw after a few steps.
QUICK = {"trail": {"goal": 60}, "treasure": {"step_reward": -1}, "snake": {}}


@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_every_preset_learns_live_with_every_tab_and_overlay(app, game, preset):
    open_paused(app, trained(game, preset, steps=100, **QUICK[game]))
    session, board = app.screen.session, app.screen.board
    app.click("Resume")
    app.until(lambda: app.worker.snapshot.steps > 100)
    app.pause()
    advance(app, 0)  # a game that is not over
    overlays = overlays_for(session.setup)
    while "Optimum" in overlays and session.optimum() == SOLVING:
        time.sleep(0.05)
    for name, overlay in overlays.items():
        app.click(name, nth=int(name in app.screen.tabs()))
        assert board.caption
        assert overlay.legend
        if name == "Optimum" and isinstance(session.optimum(), str):
            assert board.caption == session.optimum()  # the reason that there is none
        else:
            assert draws_something(overlay, board)
    for tab, metric in zip(app.screen.tabs(), cycle(METRICS)):
        app.screen.curve.metric = metric
        app.click(tab)
        assert not re.search("[a-z]_[a-z]", app.words())  # no code names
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


def test_it_opens_slowly_and_speeds_up_until_the_slider_is_touched(app):
    app.start("trail")
    session = app.screen.session
    assert app.worker.speed <= WATCHABLE
    assert app.screen.board.shows_training
    session.watched_seconds = TOP_SECONDS / 2
    app.frame()
    assert app.worker.speed >= session.setup.preset.opening_speed
    app.click("speed", across=0)
    session.watched_seconds = TOP_SECONDS
    app.frame()
    assert app.worker.speed == 1


def test_at_high_speed_the_board_replays_a_real_training_game(app):
    app.start("treasure", "cliff")
    app.click("speed", across=0.5)
    board = app.screen.board
    app.until(lambda: board.playback)
    playback = board.playback
    app.until(lambda: playback.seek(playback.length) or playback.is_finished)
    twin = trained("treasure", "cliff", steps=0)
    twin.advance(episodes=playback.tape.game)
    shown = playback.episode.world
    assert (shown.steps, shown.earned, shown.over) == (twin.world.steps, twin.world.earned, True)
    app.click("Greedy")
    app.until(lambda: board.insight.world.age > playback.tape.age)
    assert board.insight.world.seed != shown.seed


def test_a_reward_pops_up_and_a_random_move_is_marked(app):
    open_paused(app, trained("trail", steps=0, epsilon=1))
    app.click("Step")
    assert app.screen.board.popups.routine[2:] == (-1, True)
    app.screen.session.change(app.screen.session.setup.changed({"epsilon": 0}))
    app.click("Step")
    assert app.screen.board.popups.routine[2:] == (-1, False)


def test_then_and_now_plays_the_kept_games_after_a_save_and_a_load(app, tmp_path):
    run, scores = trained("trail", steps=0), []
    for games in (1, 9, 90, 20):
        run.advance(episodes=games)
        scores.append((run.episodes, run.world.score, run.world.steps))
    open_paused(app, run)
    app.click("Save")
    app.key(pygame.K_RETURN)
    app.drop(next(app.shell.folder.glob("*.qtable")))
    app.click("Then and now")
    playbacks = app.screen.playbacks[:3]
    app.until(lambda: all(each.seek(each.length) or each.is_finished for each in playbacks))
    shown = [(p.tape.game, p.episode.world.score, p.episode.world.steps) for p in playbacks]
    assert shown == scores[:3]
    assert app.screen.playbacks[3].tape.game >= 120
    app.click("Game 10")
    assert app.screen.playback.tape.game == 10


def test_keys_pause_step_and_change_the_speed(app):
    app.start("trail")
    speed = app.worker.speed
    app.key(pygame.K_MINUS)
    assert app.worker.speed < speed
    app.key(pygame.K_EQUALS)
    app.key(pygame.K_SPACE)
    assert (app.worker.speed, app.worker.running) == (speed, False)
    advance(app, 0)
    before = app.worker.snapshot.steps
    app.key(pygame.K_PERIOD)
    assert app.worker.snapshot.steps == before + 1
    app.key(pygame.K_F1)
    assert app.dialog.title == "How it works"


def test_step_to_the_next_change_stops_at_the_first_value_that_moves(app):
    open_paused(app, trained("snake", steps=0))
    app.click("Step to the next change")
    run, changed = app.worker.copy, app.worker.snapshot.changed
    assert run.steps > 3
    assert np.count_nonzero(run.q.values) == 1
    assert run.last.new_value == run.q.values.sum()
    assert changed.states.tolist() == [run.last.state]


@pytest.mark.parametrize("rule", ["q-learning", "sarsa", "expected-sarsa", "double-q", "dyna-q"])
def test_the_numbers_that_step_shows_are_those_of_the_table(app, rule):
    open_paused(app, trained("treasure", "cliff", steps=0))
    for name in ("Settings", "Q-learning", rule, "Brain"):
        app.click(name)
    setup = app.screen.session.setup
    assert setup.agent is AGENTS[rule]
    steady = {"alpha": 0.5, "alpha_halflife": 0, "planning_steps": 0}
    setup = setup.changed({name: steady[name] for name in steady if name in setup.values})
    app.screen.session.change(setup)
    advance(app, 400)
    for _ in range(8):
        before = app.worker.copy
        app.key(pygame.K_PERIOD)
        now, after = app.worker.snapshot, app.worker.copy.q
        if now.steps == before.steps:  # it only began a new game
            continue
        last = now.last
        old, reward, future, error, new = (
            float(line.result.replace("−", "-")) for line in update_lines(setup, last)
        )
        was, became = (q.look_up(last.state)[last.action] for q in (before.q, after))
        near = {"abs": 2e-3}
        assert error == pytest.approx(reward + setup.values["gamma"] * future - old, **near)
        assert new == pytest.approx(old + 0.5 * error, **near)
        if rule == "double-q":
            assert became - was == pytest.approx((new - old) / 2, **near)
        else:
            assert (old, new) == pytest.approx((was, became), **near)
        if rule == "q-learning" and not last.terminated:
            assert future == pytest.approx(before.q.look_up(now.state).max(), **near)
        assert now.changed.states.tolist() == ([last.state] if was != became else [])


def test_settings_change_live_are_marked_and_go_back(app):
    app.start("snake")
    app.click("Settings")
    app.click("gamma", across=1)
    assert app.worker.submit(lambda run: run.mind.gamma).result() == 1
    app.click("default")
    assert [mark.text for mark in app.worker.snapshot.marks] == ["gamma 1", "gamma 0.9"]


def test_a_new_reward_offers_to_explore_again_once_it_has_stopped(app):
    open_paused(app, trained("snake", steps=0, epsilon=0.5, epsilon_decay=0.9))
    for name in ("Settings", "Rewards"):
        app.click(name)
    app.click("step_reward", across=0.3)
    assert "Explore again" not in app.names()
    advance(app, 300)
    app.click("Explore again")
    assert app.worker.snapshot.epsilon == 0.5
    marks = app.screen.curve.chart_of(app.window.front, app.screen.session).marks
    assert marks[0][1].startswith("step reward ")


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
    open_paused(app, trained("treasure", steps=20))
    experience = app.worker.copy.q.experience()
    app.drop(tmp_path / "small.map")
    assert not app.screen.board.insight.world.over
    for name in ("Map", "Rock"):
        app.click(name)
    app.drag(*(app.place("map", across=0.5, down=down) for down in (0.1, 0.5, 0.9)))
    app.click("Start")
    app.click("map", across=0.1, down=0.9)
    assert app.screen.session.setup.layout == ".#.\n.#.\nS#T"
    assert (app.pixels()[850:1260, 100:600] == BAD).all(axis=-1).any()  # the warning
    app.click("Save map")
    app.key(pygame.K_RETURN)
    assert (app.shell.folder / "island.map").read_text() == ".#.\n.#.\nS#T\n"
    app.click("New random map")
    assert "#" not in app.screen.session.setup.layout
    assert np.array_equal(app.worker.copy.q.experience(), experience)


def test_no_control_moves_when_a_tab_opens(app):
    open_paused(app, trained("treasure", steps=20))
    names = [*app.screen.tabs(), *METRICS, "Enlarge", "Step", "Save"]
    places = [app.place(name) for name in names]
    for tab in app.screen.tabs():
        app.click(tab)
        assert [app.place(name) for name in names] == places


def test_the_table_tab_sorts(app):
    open_paused(app, trained("trail", "classic", steps=1500))
    app.click("Table")
    app.click("sort hunt")
    app.until(lambda: not app.window.front.wants_frames)
    q, senses = app.worker.copy.q, app.screen.session.setup.senses
    states = q.experience()[0]
    top = states[np.argsort(-q.look_up(states)[:, 1], kind="stable")[:3]]
    rows = [region.tip for region in app.window.front.regions if region.tip.startswith("miles ")]
    assert rows[1:4] == [senses.describe(state) for state in top]


class Levers(gymnasium.Env):
    observation_space, action_space = gymnasium.spaces.Discrete(2), gymnasium.spaces.Discrete(40)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return 1, float(action), True, False, {}


def test_a_task_with_dozens_of_actions_fits_brain_and_table(app, monkeypatch):
    spec = gymnasium.envs.registration.EnvSpec("Levers-v0", Levers, max_episode_steps=5)
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    open_paused(app, trained("gym:Levers-v0", steps=300, epsilon=1))
    actions = app.screen.session.setup.senses.space.actions
    best = actions[app.worker.copy.q.look_up(app.worker.snapshot.state).argmax()]
    assert spaced(best).lower() in app.words()
    for name in ("Table", *["More moves"] * 6):
        app.click(name)
    assert f"sort {spaced(actions[39]).lower()}" in app.names()


def test_the_chart_enlarges_zooms_and_keeps_the_previous_run(app):
    open_paused(app, trained("snake", steps=0))
    advance(app, episodes=2000)
    session = app.screen.session
    session.change(session.setup.changed({"gamma": 0.5}))
    advance(app, episodes=100)

    def chart():
        return app.screen.curve.chart_of(app.window.front, session)

    for name in ("Enlarge", "Log axis"):
        app.click(name)
    assert "Brain" not in app.names()
    assert not chart().logarithmic
    for zoom, first in (("Recent", 1680), ("Last change", 1975)):
        app.click(zoom)
        app.until(lambda: chart().x_from)
        assert chart().x_from == first
    assert chart().series[0].x.tolist() == list(range(1976, 2101))
    for name in ("All", "Shrink", "Reset"):
        app.click(name)
    assert (chart().series[0].name, chart().series[0].x[-1]) == ("previous run", 2100)


def test_practice_games_have_a_line_of_their_own(app):
    open_paused(app, trained("snake", "bare", steps=100, practice_steps=100))
    advance(app, episodes=3)
    real, practice, _ = app.screen.curve.chart_of(app.window.front, app.screen.session).series
    assert (real.name, practice.name) == ("training", "practice")
    assert [*practice.x, *real.x] == list(range(1, app.worker.snapshot.episodes + 1))


def test_replays_scrub_and_a_death_opens_just_before_it(app):
    open_paused(app, trained("snake", steps=50_000))
    best = app.worker.snapshot.best_score
    for name in ("Results", "Best game"):
        app.click(name)
    playback = app.screen.playback
    app.click("scrubber", across=1)
    app.until(lambda: playback.is_finished)
    assert (playback.episode.world.over, playback.episode.world.score) == (True, best)
    app.click("scrubber", across=0)
    assert playback.episode.world.steps == 0
    app.key(pygame.K_ESCAPE)
    app.click("Last death")
    assert 0 < app.screen.playback.length - 8 <= app.screen.playback.position


def test_exports_are_pictures_an_animation_and_the_whole_curve(app):
    run = trained("trail", steps=0)
    run.advance(episodes=12)
    steps, earned = run.world.steps, run.curve["earned"].sum()
    open_paused(app, run.duplicate())  # like a loaded run, it has no recent games
    for name in ("Results", "Board PNG", "Chart PNG", "Game GIF", "Export results"):
        app.click(name)
    folder = app.shell.folder
    for name in ("board_00.png", "chart_00.png"):
        with Image.open(folder / name) as picture:
            assert len(picture.getcolors(10**6)) > 50
    with Image.open(folder / "game_00.gif") as animation:
        assert steps / 2 < animation.n_frames <= steps + 1
    with (folder / "training_results_00_curve.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [int(row["last_episode"]) for row in rows] == list(range(1, 13))
    assert sum(float(row["mean_return"]) for row in rows) == earned


def test_a_failure_is_told_in_words_and_the_window_lives(app):
    open_run(app.shell, trained("snake", steps=50))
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
    show = app.screen.show
    app.until(lambda: show.episodes)
    show.advance(episodes=3)
    assert show.tally.best_score == show.world.cols * show.world.rows
