"""DQN updates in JAX: sampling, both networks, the gradient and Adam, in one jitted scan."""

import time
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp

SIZES = (13, 120, 120, 5)
REPLAY, TARGET_EVERY, GAMMA, RATE = 100_000, 250, 0.9, 5e-4


def forward(layers: Any, x: Any) -> Any:
    for w, b in layers[:-1]:
        x = jax.nn.relu(x @ w + b)
    return x @ layers[-1][0] + layers[-1][1]


def updates_per_second(batch: int, rounds: int) -> float:
    keys = iter(jax.random.split(jax.random.key(0), 16))
    layers = [
        (jax.random.normal(next(keys), (m, n)) / m**0.5, jnp.zeros(n)) for m, n in pairwise(SIZES)
    ]
    states, nexts = jax.random.bernoulli(next(keys), 0.3, (2, REPLAY, SIZES[0])).astype(jnp.float32)
    actions = jax.random.randint(next(keys), (REPLAY,), 0, SIZES[-1])
    rewards = jax.random.normal(next(keys), (REPLAY,))
    goes_on = jax.random.bernoulli(next(keys), 0.99, (REPLAY,)).astype(jnp.float32)

    def loss(online: Any, target: Any, rows: Any) -> Any:
        goal = rewards[rows] + GAMMA * goes_on[rows] * forward(target, nexts[rows]).max(axis=1)
        chosen = jnp.take_along_axis(forward(online, states[rows]), actions[rows, None], axis=1)
        return jnp.mean((chosen[:, 0] - goal) ** 2)

    def one_round(carry: Any, key: Any) -> Any:
        target = carry[0]

        def update(carry: Any, rows: Any) -> Any:
            online, mean, square, t = carry
            gradient = jax.grad(loss)(online, target, rows)
            mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradient)
            square = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, square, gradient)
            size = RATE * jnp.sqrt(1 - 0.999**t) / (1 - 0.9**t)
            online = jax.tree.map(
                lambda w, m, v: w - size * m / (jnp.sqrt(v) + 1e-8), online, mean, square
            )
            return (online, mean, square, t + 1), None

        return jax.lax.scan(
            update, carry, jax.random.randint(key, (TARGET_EVERY, batch), 0, REPLAY)
        )

    zeros = jax.tree.map(jnp.zeros_like, layers)
    start, plan = (layers, zeros, zeros, jnp.float32(1)), jax.random.split(next(keys), rounds)
    train = jax.jit(lambda *given: jax.lax.scan(one_round, *given)).lower(start, plan).compile()
    began = time.perf_counter()
    jax.block_until_ready(train(start, plan))
    return rounds * TARGET_EVERY / (time.perf_counter() - began)
