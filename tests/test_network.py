import os

import numpy as np
import pytest

from qarcade.agents import dqn
from qarcade.agents.network import adam
from qarcade.agents.network_inputs import encode, encodings_for, measure
from qarcade.agents.network_q import GRADIENT, ONLINE, TARGET
from qarcade.agents.network_replay import add_up_rewards, new_replay
from qarcade.core.record import copy_of
from qarcade.core.space import Fact, Measure, WideSpace
from qarcade.storage import saves
from tests.helpers import FIXTURES, ROOT, python, trained

PARTS = ("w1", "b1", "w2", "b2", "w3", "b3")


def plain(layers):
    return {name: layers[name].astype(float) for name in PARTS}


def outputs(net, x):
    h1 = np.maximum(np.einsum("ri,ij->rj", x, net["w1"]) + net["b1"], 0)
    h2 = np.maximum(np.einsum("ri,ij->rj", h1, net["w2"]) + net["b2"], 0)
    return h2 @ net["w3"].T + net["b3"]


def inputs(encodings, count, facts):
    x = np.full(count, np.nan, np.float32)
    encode(encodings, np.array(facts, np.float32), x)
    return x.tolist()


def test_looking_up_matches_plain_numpy():
    run = trained("snake", "dqn", steps=2000)
    network, states = run.q, np.arange(0, 20_000, 7)
    facts = run.setup.senses.space.unpack(states)
    expected = outputs(plain(network.layers[ONLINE]), facts) * network.progress["value_scale"]
    assert facts.shape[1] == 13
    assert network.look_up(states) == pytest.approx(expected, abs=1e-3)
    assert network.look_up(states[5]) == pytest.approx(expected[5], abs=1e-3)
    assert expected.min() < -1  # the output is linear


def test_the_compiled_gradient_matches_finite_differences():
    run = trained("snake", "dqn", steps=2000, learn_every=1, reward_steps=1, batch=50)
    network, scale = run.q, run.q.progress["value_scale"][0]
    net, target = plain(network.layers[ONLINE]), plain(network.layers[TARGET])
    run.advance(1)
    steps = network.replay[network.draws["first"][:50]]
    future = outputs(target, steps["state_next"]).max(axis=1) * ~steps["terminated"]
    targets = steps["reward"] / scale + run.mind.gamma * future

    def loss():
        chosen = outputs(net, steps["state"])[np.arange(50), steps["action"]]
        return np.mean((targets - chosen) ** 2)

    chance = np.random.default_rng(0)
    for name in PARTS:
        found, weights = network.layers[GRADIENT][name].ravel(), net[name].ravel()
        assert np.abs(found).max() > 1e-4
        for at in [*np.argsort(-np.abs(found))[:10], *chance.integers(len(found), size=20)]:
            weights[at] += 1e-7
            higher = loss()
            weights[at] -= 2e-7
            slope = (higher - loss()) / 2e-7
            weights[at] += 1e-7
            assert found[at] == pytest.approx(slope, rel=2e-3, abs=1e-5)


def test_a_target_sums_rewards_up_to_a_random_move_or_the_end():
    run = trained("snake", "dqn", steps=0, batch=5)
    network, replay = run.q, run.q.replay
    network.flat[TARGET] = 0
    network.layers[TARGET].b3[2] = 64  # so every state is worth 64
    replay["reward"][:6] = 1, 2, 4, 8, 16, 32
    replay["leads_on"][:6] = True, True, True, False, True, False
    replay["terminated"][5] = True
    for place, draw in enumerate(network.draws[:5]):
        draw.first = place
        add_up_rewards(replay, draw, 3, 0.5)
    dqn.work_out_targets(network, run.mind)
    assert network.draws["target"][:5].tolist() == [3 + 8, 6 + 8, 8 + 16, 8 + 32, 32]


def test_steps_are_linked_only_within_a_game_and_by_chosen_moves():
    greedy = trained("snake", "dqn", steps=300, epsilon=0, cols=5, rows=5)
    links = greedy.q.replay["leads_on"][:299]
    assert greedy.episodes > 3
    assert (~links).sum() == greedy.episodes - greedy.world.over
    assert not trained("snake", "dqn", steps=300, epsilon_decay=1).q.replay["leads_on"].any()


def test_adams_first_step_is_the_rate_against_the_gradient():
    weights, gradient, mean, square = np.zeros((4, 3), np.float32)
    gradient[:2] = (300, -0.02)
    adam(weights, gradient, mean, square, 0.01, 1)
    assert weights == pytest.approx((-0.01, 0.01, 0), rel=1e-3)


def test_the_target_network_is_copied_on_schedule():
    run = trained("snake", "dqn", steps=31 + 249, warm_up=0, learn_every=1, target_every=250)
    assert run.q.layers[ONLINE] != run.q.layers[TARGET]
    run.advance(1)
    assert run.q.layers[ONLINE] == run.q.layers[TARGET]


def test_each_kind_of_fact_becomes_inputs_of_about_1():
    facts = Fact("on"), Fact.among("way", "a", "b", "c"), Fact("row", 6), Measure("speed")
    space = WideSpace(facts, ("go",))
    (encodings, count), steps = encodings_for(space), new_replay(space, 2)
    steps["state"][:, 3] = 1000, 1004
    measure(encodings, steps)
    assert inputs(encodings, count, [1, 2, 5, 999]) == [1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1, -1.5]
    assert 4 < inputs(encodings, count, [0, 0, 0, 1e9])[-1] < 30


def test_a_picture_makes_an_input_a_pixel_and_a_memory_that_fits_a_laptop():
    space = WideSpace(tuple(Fact(str(i), 100) for i in range(5000)), ("go",))
    assert encodings_for(space)[1] == 5000
    assert 100e6 < new_replay(space, 100_000).nbytes <= 150e6


def test_a_released_network_keeps_its_values_and_memory_and_trains_on():
    path = FIXTURES / "snake-dqn.npz"
    run, saved = saves.load(path).run, np.load(path)
    net = {name: saved[f"online_{name}"] for name in PARTS} | {"w3": saved["online_w3"].T}
    facts = run.setup.senses.space.unpack(saved["replay_state"])
    assert np.array_equal(run.q.replay["state"][:200], facts)
    assert run.q.look_up(saved["replay_state"]) == pytest.approx(outputs(net, facts), abs=1e-3)
    run.advance(10)
    assert run.q.progress[["updates", "value_scale"]].tolist() == [(179, 1)]


def test_a_copy_shares_nothing():
    run = trained("snake", "dqn", steps=1500)
    twin, mind = run.duplicate(), copy_of(run.mind)
    run.advance(200)
    assert twin.mind == mind
    assert not np.array_equal(twin.q.flat, run.q.flat)
    twin.advance(200)
    assert np.array_equal(twin.q.flat, run.q.flat)


def test_it_runs_with_the_compiler_switched_off():
    settings = ("batch=45", "warm_up=0", "learn_every=40")
    given = [word for setting in settings for word in ("--set", setting)]
    command = ROOT / "main.py", "train", "snake", "--preset", "dqn", "--steps", "80", *given
    done = python(*command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert done.returncode == 0, done.stderr


def test_learning_ends_at_the_last_update():
    run = trained("snake", "dqn", steps=200, last_update=100, learn_every=1)
    weights = run.q.flat[ONLINE].copy()
    run.advance(500)
    assert run.q.progress["updates"] == 100
    assert np.array_equal(run.q.flat[ONLINE], weights)
