import time

import numpy as np
import pygame
import pytest

from qarcade.games.game import WIN
from qarcade.games.snake.rules import DOWN, LEFT, RIGHT, STRIDE, UP
from qarcade.training.setup import Setup
from qarcade.ui import showcase
from qarcade.ui.high_scores import HighScores, Score
from qarcade.ui.kit.words import exact
from tests.helpers import learned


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


def travel_to_the_end(app):
    world = app.screen.play.human.episode.world
    while not world.over:
        app.key(pygame.K_3)
    return world.score


def test_a_challenge_gives_both_the_same_seed(app):
    app.start("trail", button="Play")
    app.click("This agent")
    human = app.screen.play.human
    assert human.rival.world.seed == human.episode.world.seed
    travel_to_the_end(app)
    app.until(lambda: human.rival.world.over)


def test_the_champion_plays_on_your_map_and_beats_a_bad_walk(app, tmp_path):
    (tmp_path / "mine.map").write_text("S..T\nH...")
    app.drop(tmp_path / "mine.map")
    app.click("You")
    app.click("Champion")
    human = app.screen.play.human
    app.until(lambda: human.rival)
    assert human.rival.setup.layout == "S..T\nH..."
    app.key(pygame.K_DOWN)
    app.until(lambda: human.rival.world.over and "Play again (Enter)" in app.names())
    assert human.rival.world.outcome == WIN
    assert "You lose to" in app.words()


def test_the_game_over_card_waits_for_enter(app):
    app.start("trail", button="Play")
    travel_to_the_end(app)
    human, ended = app.screen.play.human, app.screen.play.human.episode
    app.until(lambda: "Play again (Enter)" in app.names())
    app.key(pygame.K_3)
    assert human.episode is ended
    app.key(pygame.K_RETURN)
    assert human.episode.world.steps == 0


def test_high_scores_survive_a_restart_and_hints_set_none(app):
    app.start("trail", button="Play")
    score = travel_to_the_end(app)
    app.key(pygame.K_RETURN)
    app.click("Show the agent's move")
    travel_to_the_end(app)
    kept = HighScores(app.shell.folder, Setup.choose("trail"), "Normal")
    assert [each.score for each in kept.scores] == [score]


def test_each_board_and_speed_has_its_own_high_scores(tmp_path):
    def best(game, speed="Normal", seed=0, **settings):
        setup = Setup.choose(game, None, None, settings, seed=seed)
        return next((each.score for each in HighScores(tmp_path, setup, speed).scores), None)

    lists = [HighScores(tmp_path, Setup.choose(game), "Normal") for game in ("snake", "treasure")]
    for scores in lists:  # as two windows would
        assert [scores.enter(Score(score, 0, "")) for score in (5, 9, 9, 1, 2, 0)] == [
            0,
            0,
            1,
            3,
            3,
            None,
        ]
        scores.save()
    assert best("snake") == best("snake", seed=3, alpha=0.5, death_reward=-7) == 9
    assert best("treasure") == 9
    assert best("snake", "Slow") is best("snake", cols=10) is None
    assert best("treasure", seed=1) is best("treasure", treasure_reward=999) is None


def test_the_quicker_arrival_beats_the_one_that_rolled_further():
    assert Score(501, 120, "").beats(Score(514, 150, ""))
    assert Score(514, 150, "").beats(Score(499, 0, ""))


def test_a_faster_snake_moves_sooner(app, clock):
    app.start("snake", button="Play")
    app.click("Wild")
    app.key(pygame.K_UP)
    for _ in range(3):
        clock.now += 0.051
        app.frame()
    assert app.screen.play.human.episode.world.steps == 3


def test_it_shows_the_update_that_your_move_caused(app):
    app.start("treasure", "cliff", button="Play")
    app.click("Learn from my moves")
    human = app.screen.play.human
    state = human.episode.state
    app.key(pygame.K_RIGHT)
    app.until(lambda: human.update)
    assert human.update.reward == -100
    assert human.update.new_value == app.worker.copy.q.look_up(state)[human.update.action] < 0
    assert exact(human.update.new_value) in app.words()


def test_moves_are_heard_unless_muted_and_fast_training_is_silent(app):
    app.start("trail", button="Play")
    app.key(pygame.K_2)
    assert len(app.heard) == 1
    app.key(pygame.K_m)
    app.key(pygame.K_2)
    assert len(app.heard) == 1
    app.key(pygame.K_m)
    app.click("Agent")
    app.click("speed", across=0.5)
    app.heard[1:] = []
    games = app.worker.snapshot.episodes
    app.until(lambda: app.worker.snapshot.episodes > games + 5)
    assert len(app.heard) == 1


@pytest.mark.parametrize(
    ("key", "text", "place", "move"),
    [
        (pygame.K_z, "z", pygame.KSCAN_W, "up"),  # AZERTY
        (pygame.K_q, "q", pygame.KSCAN_A, "left"),
        (ord("ы"), "ы", pygame.KSCAN_S, "down"),  # Russian
        (pygame.K_e, "e", pygame.KSCAN_D, "right"),  # Dvorak
    ],
)
def test_steering_goes_by_where_the_keys_are(app, key, text, place, move):
    app.start("treasure", button="Play")
    app.key(key, unicode=text, scancode=place)
    episode = app.screen.play.human.episode
    assert (episode.world.steps, episode.setup.game.moves[episode.world.last_move]) == (1, move)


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
