"""The replay memory: the latest steps, in a ring, where each new one replaces the oldest."""

from typing import Any

import numpy as np

from qarcade.core.compiling import compiled
from qarcade.core.record import Record, Rows, dtype_of, with_array
from qarcade.core.space import Space

MAX_BYTES = 150_000_000  # the window keeps a copy too


class Experience(Record):
    state: Any  # a vector of facts, like `state_next`
    state_next: Any
    action: int
    reward: float
    terminated: bool
    leads_on: bool  # the next step in the ring follows from this one, and was not a random move


class Draw(Record):
    """One row of a batch: a remembered step, and those after it whose rewards count."""

    first: int  # places in the ring
    last: int
    rewards: float  # discounted, and added up
    discount: float  # of the value that follows the last, which is 0 if the game ended
    target: float


@compiled
def add_up_rewards(replay: Rows, draw: Draw, most_steps: int, gamma: float) -> None:
    at, steps = draw.first, 1
    rewards, discount = replay[at].reward, gamma
    while steps < most_steps and replay[at].leads_on:
        at, steps = (at + 1) % len(replay), steps + 1
        rewards += discount * replay[at].reward
        discount *= gamma
    draw.last, draw.rewards = at, rewards
    draw.discount = discount * (not replay[at].terminated)


def new_replay(space: Space, steps: int) -> Rows:
    fits_a_byte = all(0 < fact.size <= 256 for fact in space.facts)
    kind = Experience
    for name in ("state", "state_next"):
        kind = with_array(kind, name, np.uint8 if fits_a_byte else np.float32, (len(space.facts),))
    return kind.many(min(steps, MAX_BYTES // dtype_of(kind).itemsize))


@compiled
def copy_row(source: Any, destination: Any) -> None:
    for i in range(len(source)):
        destination[i] = source[i]
