"""DQN updates in JAX: sampling, both networks, the gradient and Adam, in one jitted scan."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp

TARGET_EVERY, GAMMA, RATE = 250, 0.9, 5e-4


def forward(layers: Any, x: Any) -> Any:
    for w, b in layers[:-1]:
        x = jax.nn.relu(x @ w + b)
    return x @ layers[-1][0] + layers[-1][1]


def timer(layers: Any, steps: Sequence[Any], batch: int, updates: int) -> Callable[[], float]:
    """Compile, and return a function that gives the updates a second from these first weights."""
    states, actions, rewards, nexts, ended = map(jnp.asarray, steps)
    layers = jax.tree.map(jnp.array, layers)

    def loss(online: Any, target: Any, rows: Any) -> Any:
        future = forward(target, nexts[rows]).max(axis=1)
        goal = rewards[rows] + GAMMA * jnp.where(ended[rows], 0, future)
        values = forward(online, states[rows])
        chosen = (values * jax.nn.one_hot(actions[rows], values.shape[1])).sum(axis=1)
        return jnp.mean((chosen - goal) ** 2)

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

        drawn = jax.random.randint(key, (TARGET_EVERY, batch), 0, len(states))
        return jax.lax.scan(update, carry, drawn)

    zeros = jax.tree.map(jnp.zeros_like, layers)
    start = (layers, zeros, zeros, jnp.float32(1))
    plan = jax.random.split(jax.random.key(0), updates // TARGET_EVERY)
    train = jax.jit(lambda *given: jax.lax.scan(one_round, *given)).lower(start, plan).compile()

    def measure() -> float:
        began = time.process_time()
        jax.block_until_ready(train(start, plan))
        return updates / (time.process_time() - began)

    return measure
