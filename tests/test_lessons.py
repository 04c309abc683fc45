"""Each lesson's set-up is run, and what its text claims must happen."""

import numpy as np
import pytest

from qarcade.training.evaluation import evaluate
from qarcade.training.history import recent_score
from qarcade.training.solver import solve
from qarcade.ui.lessons import read_lessons

LESSONS = read_lessons()


def watched(lesson, option, seconds=60):
    """The run after a minute at the lesson's own speed, and how it then plays frozen."""
    lesson, option = LESSONS[lesson - 1], LESSONS[lesson - 1].options[option]
    run = lesson.start(option)
    run.advance(int(option.speed * seconds))
    return run, evaluate(run.setup, run.q, 10 if lesson.game == "snake" else 1000)


@pytest.mark.parametrize(
    ("option", "games", "values"),
    [(0, 1, [0, 0, 50]), (0, 2, [0, 22.5, 75]), (1, 3, [81, 90, 100]), (2, 1, [0, 0, 10])],
)
def test_the_prize_creeps_back_a_square_a_game(option, games, values):
    run, _ = watched(1, option, seconds=0)
    run.advance(episodes=games)
    assert run.q.look_up([0, 64, 128]).max(axis=1) == pytest.approx(values)


def test_exploring_finds_the_route_that_greed_misses():
    (greedy, stuck), (curious, good), (wild, also_good) = (watched(2, n) for n in range(3))
    best = solve(greedy.setup).expected_return
    assert recent_score(greedy.curve) == stuck.mean_return < best
    assert stuck.win_rate == 1
    assert good.mean_return == also_good.mean_return == best
    assert (
        recent_score(wild.curve) < 0 < stuck.mean_return - 10 < recent_score(curious.curve) < best
    )


def test_only_the_pioneer_arrives():
    (classic, near), (patient, far), (_, pioneer) = (watched(3, n) for n in range(3))
    assert pytest.approx(0.003, abs=0.0002) == 5000 * 0.95**280
    assert classic.episodes > 20_000
    assert max(near.win_rate, far.win_rate) < 1 / 50
    assert len(patient.q.experience()[0]) > 100_000
    assert pioneer.win_rate > 0.8


def test_the_classic_hunter_knows_one_map_and_the_explorer_all():
    home, away, explorer = (watched(4, n)[1] for n in range(3))
    assert home.win_rate == 1
    assert away.win_rate < 1 / 3
    assert away.outcomes["timeout"] > 200
    assert explorer.win_rate > 0.9


def test_better_senses_make_a_longer_snake():
    (byte, blind), (_, space), (_, lanes) = (watched(5, n) for n in range(3))
    assert 25 < recent_score(byte.curve) < 60
    assert blind.outcomes["body"] > 5
    assert space.mean_score > 200
    assert lanes.mean_score == 576


def test_sarsa_keeps_away_from_the_cliff():
    (bold, frozen), (careful, _) = (watched(6, n) for n in range(2))
    means = [np.mean(run.recent_games(100)[1]["earned"]) for run in (bold, careful)]
    assert means == pytest.approx([-50, -25], abs=6)
    assert frozen.mean_return == -13
    along_the_edge = [
        run.q.visits[run.q.rows_of(2 + 64 * 5)].sum() / run.episodes for run in (bold, careful)
    ]
    assert along_the_edge[1] < 0.2 < 0.8 < along_the_edge[0]


@pytest.mark.parametrize("number", range(1, 7))
def test_one_click_opens_a_lesson_and_its_knob_turns(app, number):
    app.click("Lessons")
    app.click(f"Start lesson {number}")
    for option in LESSONS[number - 1].options[::-1]:
        app.click(option.label)
        assert app.screen.session.setup.values == LESSONS[number - 1].setup(option).values
    assert not app.shell.sessions
