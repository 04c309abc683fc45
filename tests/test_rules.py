"""The learning rules, against worked sums."""

from collections import Counter

import pytest

from qarcade.agents.mind import choose
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from tests.helpers import trained

HERE, NEXT = 1, 2


def bench(agent, **settings):
    settings = {"alpha": 0.5, "gamma": 0.9, "epsilon": 0, **settings}
    run = Run(Setup.choose("treasure", "cliff", agent, settings))
    table = run.q.with_states([0, 1])
    table.values[HERE, 0], table.values[NEXT] = 2, (10, 0, 4, 2)
    return table, run.mind, run.setup.agent.learn


@pytest.mark.parametrize(
    ("agent", "settings", "terminated", "expected"),
    [
        ("q-learning", {}, False, 6.0),  # 2 + 0.5 × (1 + 0.9 × 10 − 2)
        ("q-learning", {}, True, 1.5),  # 2 + 0.5 × (1 − 2): nothing follows the end
        ("sarsa", {}, False, 6.0),
        ("sarsa", {}, True, 1.5),
        ("expected-sarsa", {"epsilon": 0.5}, False, 4.65),  # 0.5 × 10 + 0.5 × 4 comes next
        ("expected-sarsa", {}, True, 1.5),
        ("double-q", {}, False, 4.0),  # one of the two goes from 2 to 6
        ("dyna-q", {"planning_steps": 0}, False, 6.0),
        ("dyna-q", {"planning_steps": 2}, False, 9.0),  # 6, then 8, then 9
    ],
)
def test_one_update_matches_the_worked_sum(agent, settings, terminated, expected):
    table, mind, learn = bench(agent, **settings)
    learn(table, mind, HERE, 0, 1.0, NEXT, terminated)
    assert table.values[HERE, 0] == pytest.approx(expected)
    assert table.visits.sum() == 1


def test_sarsa_makes_the_move_that_it_learned_from():
    table, mind, learn = bench("sarsa", epsilon=1)
    futures = set()
    for _ in range(30):
        futures.add(future := learn(table, mind, HERE, 0, 1.0, NEXT, False).future)
        assert table.values[NEXT, choose(table, NEXT, mind)] == future
    assert futures == {10, 0, 4, 2}


def test_double_q_lets_one_estimate_choose_and_the_other_judge():
    table, mind, learn = bench("double-q", alpha=0)
    table.notes[NEXT, :, 0] = (-5, 0, 3, 0)  # Q₁ is (5, 0, 7, 2) and Q₂ is (15, 0, 1, 2)
    assert {learn(table, mind, HERE, 0, 0.0, NEXT, False).future for _ in range(20)} == {1, 5}


def test_alpha_halves_after_its_halflife():
    table, mind, learn = bench("q-learning", alpha_halflife=3)
    alphas = [learn(table, mind, HERE, 0, 0.0, NEXT, True).alpha for _ in range(4)]
    assert (alphas[0], alphas[3]) == (0.5, 0.25)


def test_ties_break_at_random_and_only_among_the_best():
    table, mind, _ = bench("q-learning")
    table.values[HERE] = (1, 0, 1, 1)
    picks = Counter(choose(table, HERE, mind) for _ in range(900))
    assert picks == pytest.approx({0: 300, 2: 300, 3: 300}, abs=50)


def test_epsilon_follows_its_schedule():
    assert trained("snake", steps=5000).mind.epsilon_now == pytest.approx(0.9999**5000)
    assert trained("snake", steps=50_000, epsilon_min=0.05).mind.epsilon_now == 0.05
    run = trained("treasure", "classic", steps=0)
    run.advance(episodes=2500)
    assert run.mind.epsilon_now == pytest.approx(0.45)


def test_a_time_out_still_bootstraps():
    run = trained("treasure", layout="S#\n#T", steps=4, patience=1, initial_value=7, alpha=0)
    assert run.world.over
    assert (run.last.terminated, run.last.future) == (False, 7)
