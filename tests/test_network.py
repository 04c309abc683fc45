import numpy as np
import pytest

from qarcade.agents.dqn import add_batch_gradient
from qarcade.agents.network import Layers, adam
from qarcade.agents.network_brain import GRADIENT, ONLINE, TARGET
from qarcade.core.chance import below
from qarcade.core.compiling import Kernel
from qarcade.core.record import copy_of
from tests.helpers import trained

PARTS = ("w1", "b1", "w2", "b2", "w3", "b3")


def plain(layers):
    return {name: layers[name].astype(float) for name in PARTS}


def outputs(net, x):
    """Of a plain 13-120-120-5 network, so the padding must play no part."""
    h1 = np.maximum(x @ net["w1"][:13, :120] + net["b1"][:, :120], 0)
    h2 = np.maximum(h1 @ net["w2"][:, :120].T + net["b2"][:, :120], 0)
    return h2 @ net["w3"][:5, :120].T + net["b3"][:, :5]


def batch_gradient(network, mind):
    return add_batch_gradient(network, mind)


def test_the_compiled_network_matches_plain_numpy():
    network = trained("snake", "dqn", steps=2000).q
    states = network.experience()[0]
    expected = outputs(plain(network.layers[ONLINE]), network.inputs[states])
    assert network.inputs.shape[1] == 13
    assert network.look_up(states) == pytest.approx(expected, abs=1e-3)
    assert expected.min() < -1  # the output is linear


def test_gradients_match_finite_differences():
    run = trained("snake", "dqn", steps=2000)
    network, twin = run.q, copy_of(run.mind)
    steps = network.replay[[below(twin, 2000) for _ in range(32)]]
    assert len(set(steps["state"])) < 32  # so shared rows are tested too
    future = outputs(plain(network.layers[TARGET]), network.inputs[steps["state_next"]]).max(axis=1)
    targets = steps["reward"] + run.mind.gamma * future * ~steps["terminated"]
    net = plain(network.layers[ONLINE])

    def loss():
        chosen = outputs(net, network.inputs[steps["state"]])[np.arange(32), steps["action"]]
        return np.mean((targets - chosen) ** 2)

    assert Kernel(batch_gradient, [add_batch_gradient])(network, run.mind) == pytest.approx(
        loss(), rel=1e-3
    )
    chance = np.random.default_rng(0)
    for name in PARTS:
        found, weights = network.layers[GRADIENT][name].ravel(), net[name].ravel()
        assert np.abs(found).max() > 1e-3
        for at in [*np.argsort(-np.abs(found))[:10], *chance.integers(len(found), size=20)]:
            weights[at] += 1e-6
            higher = loss()
            weights[at] -= 2e-6
            slope = (higher - loss()) / 2e-6
            weights[at] += 1e-6
            assert found[at] == pytest.approx(slope, rel=2e-3, abs=1e-4)


def test_adams_first_step_is_the_rate_against_the_gradient():
    net, gradient, mean, square = Layers.many(4)
    gradient.w2[0, :2] = (300, -0.02)
    adam(net, gradient, mean, square, 13, 0.01, 1)
    assert net.w2[0, :3] == pytest.approx((-0.01, 0.01, 0), rel=1e-3)
    assert not gradient.w2.any()


def test_the_target_network_is_copied_on_schedule():
    run = trained("snake", "dqn", steps=31 + 249)
    assert run.q.layers[ONLINE] != run.q.layers[TARGET]
    run.advance(1)
    assert run.q.layers[ONLINE] == run.q.layers[TARGET]
