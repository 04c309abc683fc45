import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarcade.agents import table as tables
from qarcade.core.errors import UserError
from qarcade.core.record import copy_of
from qarcade.training.episode import Episode
from qarcade.training.evaluation import evaluate
from qarcade.training.history import BEST, BUCKETS, LAST_LOSS, RECENT
from qarcade.training.setup import Setup
from tests.helpers import RULES, TABULAR, learned, same_curve, trained


@given(st.sampled_from(TABULAR), st.sampled_from(RULES), st.lists(st.integers(0, 25), max_size=8))
def test_slicing_never_changes_the_result(pair, rule, slices):
    whole, sliced = trained(*pair, rule, sum(slices)), trained(*pair, rule, 0)
    for steps in slices:
        sliced.advance(steps)
    assert learned(sliced) == learned(whole)
    assert same_curve(sliced, whole)


def test_another_seed_gives_another_table():
    assert learned(trained("snake", steps=999)) != learned(trained("snake", steps=999, seed=1))


def test_evaluation_is_repeatable_and_leaves_the_agent_alone():
    run = trained("trail", "classic", steps=50_000)
    before, result = learned(run), evaluate(run.setup, run.q, 200)
    assert learned(run) == before
    assert result == evaluate(run.setup, run.q, 200) != evaluate(run.setup, run.q, 200, 1)
    assert sum(result.outcomes.values()) == result.episodes == 200


def test_the_table_grows_with_the_states_visited():
    run = trained("trail", "classic", steps=300_000)
    states, visits = run.q.experience()
    assert run.setup.senses.space.state_count > 10**10
    assert 5000 < len(set(states)) == len(states) <= len(run.q.values) <= 2 * len(states)
    assert visits.sum() == 300_000


def test_a_table_at_its_limit_stops_with_a_message(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 1000)
    with pytest.raises(UserError, match="reached its limit"):
        trained("trail", "classic", steps=300_000)


def test_history_is_bounded_and_keeps_the_first_games():
    run = trained("treasure", steps=10_000_000)
    curve, (skipped, recent) = run.curve, run.recent_games()
    assert curve["episodes"].sum() == run.episodes > 4 * RECENT
    assert curve["steps"].sum() == run.steps - run.world.steps * (not run.world.over)
    assert (curve["episodes"][:100] == 1).all()
    assert len(curve) < BUCKETS / 2
    assert (skipped, len(recent)) == (run.episodes - RECENT, RECENT)


@pytest.mark.parametrize("game", ["snake", "trail", "treasure"])
def test_the_best_game_and_the_last_death_replay(game):
    run = trained(game, steps=200_000)
    games, scores = run.recent_games()[1], []
    for which in (BEST, LAST_LOSS):
        tape = run.history.tape(which)
        replay = Episode(run.setup, tape.seed, tape.age)
        replay.follow(tape.moves)
        assert (replay.world.over, replay.world.steps) == (True, len(tape.moves))
        scores.append(replay.world.score)
    assert scores == [games["score"].max(), games["score"][games["outcome"] != 0][-1]]


def taught(run, times):
    """The updates from one person's move, made again and again."""
    game = Episode(run.setup, 0)
    return [run.learn_from(copy_of(game.world), game.state, 0) for _ in range(times)]


def test_a_persons_move_is_learned_with_the_runs_own_epsilon():
    run = trained("treasure", "cliff", "expected-sarsa", steps=1500, epsilon=1, epsilon_decay=0.99)
    above = Episode(run.setup, 0).move(0)[0]
    values, before = run.q.look_up(above), (run.steps, run.mind.epsilon_now)
    assert values.max() > values.mean()
    assert taught(run, 1)[0].future == pytest.approx(values.max(), abs=1e-3)
    assert (run.steps, run.mind.epsilon_now) == before


def test_a_persons_moves_teach_both_of_double_qs_estimates():
    run = trained("treasure", "cliff", "double-q", steps=0, alpha=1, alpha_halflife=0)
    assert sum(last.old_value == 0 for last in taught(run, 20)) == 2  # each is new just once


def test_a_change_takes_effect_and_is_marked():
    run = trained("snake", steps=1000)
    run.change(run.setup.changed({"alpha": 0, "cols": 8}))
    before = run.q.look_up(np.arange(256))
    run.advance(1000)
    assert np.array_equal(run.q.look_up(np.arange(256)), before)
    assert run.world.width == 8
    assert [(mark.step, mark.text) for mark in run.marks] == [(1000, "alpha 0, cols 8")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("chess",), "no game 'chess'"),
        (("snake", "huge"), "no preset 'huge'"),
        (("snake", None, "td"), "no agent 'td'"),
        (("snake", "bare", "sarsa"), "cannot use sarsa"),
        (("snake", None, None, {"alpha": -1}), "alpha must be a number from 0 to 1"),
        (("snake", None, None, {"alpha": "nan"}), "alpha must be"),
        (("snake", None, None, {"cols": 65}), "from 4 to 64"),
        (("snake", None, None, {"cols": 6.5}), "whole number"),
        (("snake", None, None, {"gama": 1}), "did you mean gamma"),
        (("snake", None, None, {"planning_steps": 1}), "setting of dyna-q"),
        (("snake", None, None, {}, "ST\n.."), "not played on a map"),
        (("treasure", None, None, {"cols": 5}, "ST\n.."), "together with a map"),
        (("snake", None, None, {}, None, -1), "seed must be"),
    ],
)
def test_a_bad_setup_is_refused_with_its_cause(arguments, message):
    with pytest.raises(UserError, match=message):
        Setup.choose(*arguments)


def test_an_agent_alone_picks_the_preset_that_suits_it():
    assert Setup.choose("Snake", agent="DQN").preset.name == "dqn"
