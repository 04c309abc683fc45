import time

import numpy as np
import pygame
import pytest

from qarcade.games.snake.rules import DOWN, LEFT, RIGHT, STRIDE, UP
from qarcade.storage import saves
from qarcade.ui import showcase
from tests.helpers import learned, trained


@pytest.fixture
def clock(monkeypatch):
    """The time that paces the snake, which moves only when a test says so."""

    class Clock:
        now = time.monotonic()

        def monotonic(self):
            return self.now

    monkeypatch.setattr(showcase, "time", Clock())
    return showcase.time


def test_snake_waits_queues_turns_and_ignores_a_reversal(app, clock):
    app.start("snake", button="Play")
    snake = app.screen.play.human.episode.world
    start, snake.apple = snake.head, STRIDE + 1

    def tick():
        clock.now += 0.126
        app.frame()
        return snake.heading

    assert (tick(), snake.steps) == (LEFT, 0)
    for key in (pygame.K_RIGHT, pygame.K_w, pygame.K_DOWN, pygame.K_d, pygame.K_s):
        app.key(key)
    assert [tick() for _ in range(4)] == [UP, RIGHT, DOWN, DOWN]
    assert snake.head == start + STRIDE + 1


@pytest.mark.parametrize(("game", "key"), [("trail", pygame.K_3), ("treasure", pygame.K_UP)])
def test_playing_leaves_the_table_alone_unless_asked(app, game, key):
    app.start(game)
    app.key(pygame.K_h)
    table = app.worker.submit(learned).result()
    app.key(key)
    assert app.screen.play.human.episode.world.steps == 1
    assert app.worker.submit(learned).result() == table

    app.click("Learn from my moves")
    state, before = app.screen.play.human.episode.state, app.worker.copy.q
    app.key(key)
    after = app.worker.submit(lambda run: run.q.duplicate()).result()
    tries = after.visits[after.rows_of(state)] - before.visits[before.rows_of(state)]
    assert np.flatnonzero(tries).tolist() == [app.screen.board.look.keys[key]]
    app.click("Agent")
    assert app.worker.running


def test_a_challenge_gives_both_the_same_seed_and_keeps_your_best(app):
    app.start("trail", button="Play")
    app.click("Challenge the agent")
    human = app.screen.play.human
    assert human.rival.world.seed == human.episode.world.seed
    while not human.episode.world.over:
        app.click("3   Travel")
    app.until(lambda: human.rival.world.over)
    assert app.screen.session.human_best == human.episode.world.score > 0


def test_your_best_outlives_loading_a_save_of_the_same_map(app, tmp_path):
    app.start("treasure")
    session = app.screen.session
    session.human_best = 80
    saves.save(app.worker.copy, tmp_path / "same.qtable")
    session.replace(saves.load(tmp_path / "same.qtable").run)
    assert session.human_best == 80
    session.replace(trained("treasure", steps=10, seed=session.setup.seed + 1))
    assert session.human_best is None


def test_the_hint_is_the_agents_move(app):
    app.start("treasure", "cliff")
    app.worker.submit(lambda run: run.advance(episodes=500)).result()
    app.click("You")
    app.click("Show the agent's move")
    human = app.screen.play.human
    keys = {move: key for key, move in human.look.keys.items()}
    for _ in range(13):
        app.key(keys[human.advice])
    assert (human.episode.world.over, human.episode.world.score) == (True, -13)
