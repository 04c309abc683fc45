"""The learning rules, against worked sums. These run as plain Python."""

import base64
import json
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from qarcade.agents import AGENTS, dyna_model, table
from qarcade.agents.mind import epsilon_greedy
from qarcade.core.errors import UserError
from qarcade.storage import rule_memory, run_state, saves
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from tests.helpers import FIXTURES, RULES, learned, trained

HERE, NEXT, THIRD = 1, 2, 3
MULTI_STEP = ["monte-carlo", "n-step-sarsa", "sarsa-lambda"]
PLAIN = {"alpha": 0.5, "alpha_halflife": 0, "gamma": 0.9, "epsilon": 0, "epsilon_decay": 1}


def bench(agent, **settings):
    run = Run(Setup.choose("treasure", "cliff", agent, PLAIN | settings))
    q = run.q.with_states([0, 1, 2])
    q.values[HERE, 0], q.values[NEXT] = 2, (10, 0, 4, 2)
    run.mind.decided = 2  # A′, for the rules that ask
    return q, run.mind, run.setup.agent.learn


@pytest.mark.parametrize(
    ("agent", "settings", "terminated", "expected"),
    [
        ("q-learning", {}, False, 6.0),  # 2 + 0.5 × (1 + 0.9 × 10 − 2)
        ("q-learning", {}, True, 1.5),  # 2 + 0.5 × (1 − 2): nothing follows the end
        ("sarsa", {}, False, 3.3),  # 2 + 0.5 × (1 + 0.9 × 4 − 2)
        ("sarsa", {}, True, 1.5),
        ("expected-sarsa", {"epsilon": 0.5}, False, 4.65),  # 0.5 × 10 + 0.5 × 4 comes next
        ("expected-sarsa", {}, True, 1.5),
        ("double-q", {}, False, 4.0),  # one of the two goes from 2 to 6
        ("dyna-q", {"planning_steps": 0}, False, 6.0),
        ("dyna-q", {"planning_steps": 2}, False, 9.0),  # 6, then 8, then 9
        ("monte-carlo", {}, True, 1.5),
        ("n-step-sarsa", {"n_steps": 1}, False, 3.3),
        ("sarsa-lambda", {}, False, 3.3),
    ],
)
def test_one_update_matches_the_worked_sum(agent, settings, terminated, expected):
    q, mind, learn = bench(agent, **settings)
    learn(q, mind, HERE, 0, 1.0, NEXT, terminated)
    assert q.values[HERE, 0] == pytest.approx(expected)
    assert q.visits.sum() == 1


@pytest.mark.parametrize(
    ("agent", "settings", "expected"),
    [
        # The returns are 1 + 0.9 × 7.4 = 7.66, 2 + 0.9 × 6 = 7.4, and 6.
        ("monte-carlo", {}, (4.83, 5.7, 3)),
        ("n-step-sarsa", {"n_steps": 3}, (4.83, 5.7, 3)),
        ("n-step-sarsa", {"n_steps": 2}, (2.4, 5.7, 3)),  # the first is 1 + 0.9 × 2 + 0.81 × 0
        # The errors are 2.6, −2 and 6, and fade by 0.45 a step.
        ("sarsa-lambda", {"trace_decay": 0.5}, (3.4575, 4.35, 3)),
    ],
)
def test_a_game_of_three_moves_matches_the_worked_sum(agent, settings, expected):
    q, mind, learn = bench(agent, **settings)
    learn(q, mind, HERE, 0, 1.0, NEXT, False)
    mind.decided = 1
    learn(q, mind, NEXT, 2, 2.0, THIRD, False)
    learn(q, mind, THIRD, 1, 6.0, THIRD, True)
    assert q.values[[HERE, NEXT, THIRD], [0, 2, 1]] == pytest.approx(expected)


@pytest.mark.parametrize("agent", ["monte-carlo", "n-step-sarsa"])
def test_a_time_out_ends_the_return_with_the_next_value(agent):
    q, mind, learn = bench(agent)
    mind.truncated = True
    learn(q, mind, HERE, 0, 1.0, NEXT, False)
    assert (q.values[HERE, 0], q.remembered[0]) == (pytest.approx(3.3), 0)


@pytest.mark.parametrize("agent", MULTI_STEP)
def test_an_abandoned_game_gets_no_credit_for_the_next(agent):
    q, mind, learn = bench(agent)
    learn(q, mind, HERE, 0, 1.0, NEXT, False)
    before = q.values[HERE, 0]
    learn(q, mind, THIRD, 1, 6.0, THIRD, True)
    assert (q.values[HERE, 0], q.values[THIRD, 1]) == (before, 3)


def test_traces_match_the_book_with_a_trace_for_every_move():
    q, mind, learn = bench("sarsa-lambda", trace_decay=0.7)
    values, traces, chance = q.values.astype(float), defaultdict(float), random.Random(0)
    s, a = HERE, 0
    for _ in range(200):
        r, s_next, mind.decided = chance.random(), chance.randint(1, 3), chance.randrange(4)
        learn(q, mind, s, a, r, s_next, False)
        error, traces[s, a] = r + 0.9 * values[s_next, mind.decided] - values[s, a], 1
        for move, trace in traces.items():
            values[move] += 0.5 * error * trace * (trace >= 0.01)
            traces[move] *= 0.9 * 0.7
        s, a = s_next, mind.decided
    assert q.values == pytest.approx(values, abs=1e-4)


@pytest.mark.parametrize(
    ("agent", "settings"), [("n-step-sarsa", {"n_steps": 1}), ("sarsa-lambda", {"trace_decay": 0})]
)
def test_with_one_step_they_are_sarsa(agent, settings):
    same = PLAIN | {"epsilon": 0.2, "steps": 600}
    run = trained("treasure", "four-by-three", agent, **same, **settings)
    assert learned(run) == learned(trained("treasure", "four-by-three", "sarsa", **same))


@pytest.mark.parametrize("agent", MULTI_STEP)
def test_every_sum_that_step_shows_adds_up(agent):
    run, sums = trained("treasure", "four-by-three", agent, steps=0, gamma=0.9), 0
    for _ in range(200):
        run.advance(1)
        for line in AGENTS[agent].explain(run.last, run.setup.values):
            if line.numbers:
                working = line.working.format(*line.numbers).split("=")[-2]
                assert eval(working.replace("×", "*").replace("−", "-")) == pytest.approx(
                    line.result, abs=1e-6
                )
                sums += 1
    assert sums >= 3


@pytest.mark.parametrize("agent", RULES)
def test_a_save_in_the_middle_of_a_game_resumes_exactly(agent, tmp_path):
    run = trained("treasure", "cliff", agent, steps=300, patience=7)  # past the memory's first size
    saves.save(run, tmp_path / "half.qtable")
    resumed = saves.load(tmp_path / "half.qtable").run
    for each in (run, resumed):
        each.advance(60)
    assert learned(resumed) == learned(run)
    assert run.q.values[run.q.filled].any()


@pytest.mark.parametrize("column", ["memory_row", "memory_action", "memory_next_row"])
def test_a_memory_that_points_outside_the_table_is_refused(column):
    run = trained("treasure", "cliff", "monte-carlo", steps=5)
    arrays = rule_memory.capture(run.q, run.setup.agent)
    arrays[column] = arrays[column] + 1000
    with pytest.raises(UserError, match=column):
        rule_memory.restore(run.q, run.setup.agent, arrays)


def test_sarsa_makes_the_move_that_it_learned_from():
    run, futures = trained("treasure", "cliff", "sarsa", steps=300, epsilon=1), set()
    for _ in range(30):
        run.advance(1)
        future, state = run.last.future, run.state
        if not run.last.terminated and run.last.state != state:
            run.advance(1)
            assert run.last.old_value == future
            futures.add(future)
    assert len(futures) > 3


def test_double_q_lets_one_estimate_choose_and_the_other_judge():
    q, mind, learn = bench("double-q", alpha=0)
    q.notes[NEXT, :, 0] = (-5, 0, 3, 0)  # Q₁ is (5, 0, 7, 2) and Q₂ is (15, 0, 1, 2)
    assert {learn(q, mind, HERE, 0, 0.0, NEXT, False).future for _ in range(20)} == {1, 5}


def test_dyna_q_keeps_a_model_of_bounded_size(monkeypatch):
    monkeypatch.setattr(dyna_model, "MOVES_KEPT", 5)
    q, mind, learn = bench("dyna-q")
    moves = [(s, a) for s in (HERE, NEXT, THIRD) for a in range(4)]
    for s, a in moves * 3:
        learn(q, mind, s, a, 10.0 * s + a, HERE, False)
    model = q.entries(dyna_model.Outcomes)
    assert len(model) == len({(move.row, move.action) for move in model}) == 5
    assert all(move.reward[0] == 10 * move.row + move.action for move in model)


def test_a_format_1_model_opens_with_every_outcome():
    path = FIXTURES / "treasure-mapper-dyna-q.qtable"
    packed = json.loads(path.with_suffix(".qtable.json").read_text("utf-8"))["arrays"]
    notes = run_state.unpack(base64.b64decode(packed))["notes"]
    model = saves.load(path).run.q.entries(dyna_model.Outcomes)
    assert len(model) == notes[..., 1].astype(bool).sum() > 300
    for move in model:
        outcomes = np.transpose([move.reward, move.next_row, move.terminated])
        assert outcomes.ravel().tolist() == notes[move.row - 1, move.action].tolist()


def test_a_table_that_stopped_at_its_limit_can_be_made_again(monkeypatch):
    monkeypatch.setattr(table, "MAX_ROWS", 300)
    run = trained("trail", "classic", steps=0)
    with pytest.raises(UserError, match="limit"):
        for _ in range(1000):
            run.advance(1)
    states = run.q.states[run.q.filled]
    assert run.q.with_states(states).used[0] - 1 == len(states) >= 300


def test_alpha_is_a_half_and_then_a_third():
    q, mind, learn = bench("q-learning", alpha=0.6, alpha_halflife=3)
    alphas = [learn(q, mind, HERE, 0, 0.0, NEXT, True).alpha for _ in range(7)]
    assert alphas[::3] == pytest.approx([0.6, 0.3, 0.2])


def test_ties_break_at_random_and_only_among_the_best():
    q, mind, _ = bench("q-learning")
    q.values[HERE] = (1, 0, 1, 1)
    picks = Counter(epsilon_greedy(q, HERE, mind) for _ in range(900))
    assert picks == pytest.approx({0: 300, 2: 300, 3: 300}, abs=50)


def test_epsilon_follows_its_schedule():
    assert trained("snake", steps=500).mind.epsilon_now == pytest.approx(0.9999**500)
    assert trained("snake", steps=500, epsilon_decay=0.9, epsilon_min=0.05).mind.epsilon_now == 0.05
    run = trained("treasure", "classic", steps=0, layout="ST\n..", epsilon_episodes=100)
    while run.episodes < 25:
        run.advance(1)
    assert run.mind.epsilon_now == pytest.approx(0.45)


def test_a_time_out_still_bootstraps():
    run = trained("treasure", layout="S#\n#T", steps=4, patience=1, initial_value=7, alpha=0)
    assert run.world.over
    assert (run.last.terminated, run.last.future) == (False, 7)
