"""What the game screen works out, apart from its drawing."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarcade.training.history import BEST, bucketed, record_game
from qarcade.training.loop import LastStep
from qarcade.training.run import Check
from qarcade.training.setup import Setup
from qarcade.training.verdict import since_last_change, trend, verdict
from qarcade.ui.explanation import distinct, remark_on, update_lines
from qarcade.ui.kit.chart import labels, ticks
from qarcade.ui.kit.words import brief
from qarcade.ui.panels.brain import bar_lengths
from qarcade.ui.panels.views import opening_overlay, overlays_for
from qarcade.ui.renderers.facts import FACTS_OVERLAY
from tests.helpers import trained


def curve_of(returns):
    games = trained("snake", steps=0).history.recent[: len(returns)].copy()
    games["earned"], games["steps"] = returns, 1
    return bucketed(games, 0, len(returns), 200)


def checks_of(returns):
    return [Check(at, at, 0, earned, 0) for at, earned in enumerate(returns, start=1)]


@pytest.mark.parametrize(
    ("game", "preset", "steps", "words"),
    [
        ("snake", "classic", 100, "too early to say"),
        ("snake", "classic", 40_000, "still improving"),
        ("treasure", "mapper", 2_000_000, "levelled off"),
        ("treasure", "cliff", 100_000, "levelled off"),
    ],
)
def test_it_says_whether_learning_goes_on(game, preset, steps, words):
    assert trend(trained(game, preset, steps=steps).curve) == words


def test_a_good_pioneer_is_not_said_to_have_learned_nothing():
    assert trend(trained("trail", steps=15_000_000).curve) != "no change yet"


def test_a_few_noisy_games_are_not_called_a_plateau():
    for seed in range(6):
        assert trend(trained("treasure", "cliff", steps=3000, seed=seed).curve) != "levelled off"


def test_luck_alone_is_never_called_getting_worse():
    for seed in range(200):
        arrived = np.random.default_rng(seed).random(3000) < 0.97
        assert trend(curve_of(np.where(arrived, 4700, -1100))) != "getting worse"


def test_a_fall_counts_only_if_it_learns_and_frozen_play_falls_too():
    falling = curve_of(np.linspace(100, 0, 1000))
    assert verdict(falling, checks_of(range(100, 0, -5)), 0.1, None) == "getting worse"
    assert verdict(falling, checks_of([100] * 20), 0.1, None) == "levelled off"
    assert verdict(falling, [], 0, None) == "no: α is 0"


def test_the_optimum_is_recognised_at_once():
    assert verdict(curve_of([-50] * 5), checks_of([-90, -13]), 0.5, -13) == "at the optimum"
    assert verdict(curve_of([0] * 5), checks_of([98, 101] * 3), 0.5, 100) == "near the optimum"


def test_a_change_starts_the_count_again_and_is_soon_judged():
    run = trained("treasure", "mapper", steps=2_000_000)
    run.change(run.setup.changed({"step_reward": -5}))
    assert verdict(since_last_change(run), [], 0.5, None) == "too early to say"
    run.advance(episodes=3000)
    assert since_last_change(run)["episodes"].sum() == 3000
    assert trend(since_last_change(run)) in ("still improving", "levelled off", "no change yet")


@given(st.lists(st.floats(-1e6, 1e6, width=32), min_size=2, max_size=8))
def test_a_better_move_never_has_a_shorter_bar(values):
    lengths = bar_lengths(np.array(values))
    assert (np.diff(lengths[np.argsort(values)]) >= 0).all()
    assert lengths.min() > 0
    assert (lengths.max() == pytest.approx(1)) == (min(values) < max(values))


def test_values_get_the_digits_that_tell_them_apart():
    assert distinct([4581.2, 4581.4, -3.0]) == ["4581.2", "4581.4", "−3"]
    assert distinct([1.234, 5.678]) == ["1.23", "5.68"]


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e9), st.integers(2, 9))
def test_ticks_never_repeat(low, span, most):
    words = labels(ticks(low, low + span, most), brief)
    assert len(set(words)) == len(words)


@pytest.mark.parametrize("alpha", [1e-2, 1e-4, 3e-5, 1e-6, 0])
def test_step_shows_a_change_or_says_why_there_is_none(alpha):
    setup = Setup.choose("trail", settings={"alpha": alpha})
    last = setup.holding_a_state(LastStep)
    last.old_value, last.error, last.alpha = 4581.25, 12.5, alpha
    last.new_value = np.float32(last.old_value + alpha * last.error)
    lines = update_lines(setup, last)
    is_shown, is_explained = lines[0].result != lines[-1].result, bool(remark_on(setup, last))
    assert (is_shown, is_explained) == (alpha > 1e-6, alpha <= 1e-6)


@pytest.mark.parametrize("game", ["snake", "trail", "treasure"])
def test_senses_that_no_overlay_knows_get_the_general_one(game):
    setup = Setup.choose(game)
    assert overlays_for(setup)["Senses"] is not FACTS_OVERLAY
    strange = replace(setup.senses, name="strange")
    setup = replace(setup, preset=replace(setup.preset, senses=strange))
    assert overlays_for(setup)[opening_overlay(setup)] is FACTS_OVERLAY


def test_a_close_up_adds_up_to_the_same_games():
    run = trained("snake", steps=0)
    run.advance(episodes=700)
    fine = bucketed(run.recent_games(3)[1], 3, run.steps, 50)
    assert (fine["last_episode"][-1], fine["last_step"][-1]) == (700, run.steps)
    for name in ("episodes", "steps", "score", "earned", "outcomes"):
        assert np.array_equal(fine[name].sum(axis=0), run.curve[name][3:].sum(axis=0))


def test_tapes_keep_the_milestones_and_which_moves_were_random():
    run, explored = trained("snake", steps=0, epsilon=0.5), []
    while run.episodes == 0:
        run.advance(1)
        explored.append(bool(run.last.explored))
    run.advance(episodes=1233)
    tapes = run.duplicate().history.then_and_now()
    assert [tape.game for tape in tapes] == [1, 10, 100, 1000, 1234]
    assert tapes[0].explored.tolist() == explored
    assert len(tapes[-1].moves) == run.world.steps


def test_a_practice_boards_scores_give_way_to_the_real_boards():
    run = trained("snake", steps=0)
    history, tally, world = run.history, run.tally, run.world
    world.steps, bests = 1, []
    for practice, score in ((True, 30), (True, 36), (False, 5), (True, 64), (False, 9)):
        world.practice, world.score = practice, score
        record_game(history, tally, world, 0)
        bests.append((tally.best_score, history.tape(BEST).game))
    assert bests == [(30, 1), (36, 2), (5, 3), (5, 3), (9, 5)]
