"""Q-learning in a jitted JAX scan, vmapped over seeds. Random numbers are drawn in bulk."""

import time
from collections.abc import Callable
from typing import Any

import gymnasium
import jax
import jax.numpy as jnp
import numpy as np

COLS, ROWS, STRIDE = 32, 18, 34
CHUNK = 1 << 16  # so that the random numbers stay in the cache


def timed_scan(step: Callable[[Any, Any], Any], start: Any, steps: int, width: int) -> float:
    """Steps a second, of all `width` agents together."""
    shape: tuple[int, ...] = (CHUNK,)
    if width > 1:
        step, shape = jax.vmap(step), (CHUNK // width, width)
        start = jax.tree.map(lambda part: jnp.stack([part] * width), start)

    def chunk(carry: Any, key: Any) -> Any:
        return jax.lax.scan(step, carry, jax.random.bits(key, shape))

    keys = jax.random.split(jax.random.key(0), steps // CHUNK)
    train = jax.jit(lambda *given: jax.lax.scan(chunk, *given)).lower(start, keys).compile()
    began = time.perf_counter()
    jax.block_until_ready(train(start, keys))
    return len(keys) * CHUNK / (time.perf_counter() - began)


def choose(values: Any, bits: Any, epsilon: Any) -> Any:
    explores = (bits & 0xFFFF) < epsilon * 65536
    return jnp.where(explores, ((bits >> 16) % len(values)).astype(jnp.int32), values.argmax())


def taxi(steps: int, width: int = 1) -> float:
    env: Any = gymnasium.make("Taxi-v4").unwrapped
    table = np.array([[env.P[s][a][0] for a in range(6)] for s in range(500)])
    targets, rewards, ends = (
        jnp.array(table[..., i], kind) for i, kind in ((1, "i4"), (2, "f4"), (3, "?"))
    )
    starts = jnp.array(np.flatnonzero(env.initial_state_distrib), "i4")

    def step(carry: Any, bits: Any) -> Any:
        q, s, age = carry
        a = choose(q[s], bits, 0.1)
        s_next, ended = targets[s, a], ends[s, a]
        target = rewards[s, a] + jnp.where(ended, 0, 0.99 * q[s_next].max())
        q = q.at[s, a].add(0.5 * (target - q[s, a]))
        over = ended | (age == 199)
        return (q, jnp.where(over, starts[(bits >> 8) % 300], s_next), (age + 1) * ~over), None

    return timed_scan(step, (jnp.zeros((500, 6)), starts[0], jnp.int32(0)), steps, width)


def snake(steps: int, width: int = 1) -> float:
    """Each square holds the time at which the head entered it, so nothing is ever cleared."""
    inside = np.pad(np.ones((ROWS, COLS), bool), 1).ravel()
    squares, middle = jnp.array(np.flatnonzero(inside), "i4"), 10 * STRIDE + 17
    offsets, sides = jnp.array([0, -STRIDE, STRIDE, -1, 1]), jnp.array([STRIDE, -STRIDE, -1, 1])

    def step(carry: Any, bits: Any) -> Any:
        q, entered, clock, head, heading, length, apple, hunger, s, epsilon = carry
        a = choose(q[s], bits, epsilon)
        heading = jnp.where((a == 0) | (offsets[a] == -heading), heading, offsets[a])
        head, clock = head + heading, clock + 1
        ate = head == apple
        length, hunger = length + ate, (hunger + 1) * ~ate
        died = entered[head] > clock - length
        over = died | (hunger >= 2 * COLS * ROWS)
        head, heading = jnp.where(over, middle, head), jnp.where(over, -1, heading)
        length, hunger = jnp.where(over, 1, length), hunger * ~over
        entered = entered.at[head].set(clock)
        # An apple that lands on the body is left there, which spares JAX a loop.
        apple = jnp.where(ate | over, squares[(bits >> 8) % len(squares)], apple)
        down, right = apple // STRIDE - head // STRIDE, apple % STRIDE - head % STRIDE
        way = jnp.array([down > 0, down < 0, right < 0, right > 0])
        s_next = (jnp.append(way, entered[head + sides] > clock - length) << jnp.arange(8)).sum()
        target = jnp.where(died, -10, 10 * ate + 0.9 * q[s_next].max())
        q, epsilon = q.at[s, a].add(0.1 * (target - q[s, a])), epsilon * 0.9999
        return (q, entered, clock, head, heading, length, apple, hunger, s_next, epsilon), None

    numbers = map(jnp.int32, (1, middle, -1, 1, squares[0], 0, 0))
    entered = jnp.array(np.where(inside, -1, 2**31 - 1), "i4")
    return timed_scan(step, (jnp.zeros((256, 5)), entered, *numbers, jnp.float32(1)), steps, width)
