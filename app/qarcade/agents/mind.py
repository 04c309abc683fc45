"""What every agent has: its knobs, and the ε-greedy way of choosing an action."""

import math
from itertools import permutations
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from qarcade.core.chance import DRAW_RANGE, Seeded, two_draws
from qarcade.core.compiling import compiled, natural
from qarcade.core.record import Floats
from qarcade.core.settings import setting

UNDECIDED = -1
MAX_ORDERS = 720
RATES = (
    0,
    0.0001,
    0.0002,
    0.0005,
    0.001,
    0.002,
    0.005,
    0.01,
    0.02,
    0.05,
    0.1,
    0.2,
    0.3,
    0.5,
    0.7,
    1,
)
COUNTS = (0, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000)


class Mind(Seeded):
    alpha: float = setting(
        0.1, "α: how far each step moves a value toward its target.", stops=RATES
    )
    gamma: float = setting(
        0.9,
        "γ: how much a reward still counts for each step that it lies ahead.",
        stops=(0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.97, 0.98, 0.99, 0.995, 0.999, 1),
    )
    epsilon: float = setting(0.1, "ε: the chance of a random move, before it falls.", stops=RATES)
    epsilon_decay: float = setting(
        1.0,
        "ε is multiplied by this on every step, so 1 keeps it steady.",
        stops=(0.9, 0.99, 0.999, 0.9999, 0.99999, 0.999999, 0.9999999, 1),
    )
    epsilon_episodes: int = setting(
        0, "ε falls in a straight line over this many games, or not if 0.", 0, 10**9, stops=COUNTS
    )
    epsilon_min: float = setting(0.0, "ε stops falling here.", stops=RATES)

    epsilon_now: float
    explored: bool  # whether the latest choice was a random one
    decided: int  # an action that is already chosen: SARSA's next, or a person's


class Values(Protocol):
    @property
    def values(self) -> Floats:
        """A row of action values for each `s`."""

    @property
    def actions(self) -> tuple[int, ...]:
        """0, 1, 2 and so on. The compiler knows a tuple's length, and unrolls loops over it."""

    @property
    def orders(self) -> NDArray[np.uint8]:
        """From `orders_of`."""


def orders_of(actions: int) -> NDArray[np.uint8]:
    """Every order of the actions or, if there are too many, a fair sample."""
    if math.factorial(actions) <= MAX_ORDERS:
        return np.array(list(permutations(range(actions))), np.uint8)
    shuffle = np.random.default_rng(0).permutation
    shuffles = [shuffle(actions) for _ in range(MAX_ORDERS // actions)]
    return np.array([np.roll(each, by) for each in shuffles for by in range(actions)], np.uint8)


@compiled
def best_value(brain: Values, s: int) -> float:
    q = brain.values
    best = q[s, 0]
    for a in range(1, len(brain.actions)):
        if q[s, a] > best:
            best = q[s, a]
    return float(best)


@compiled
def choose(brain: Values, s: int, mind: Mind) -> int:
    """ε-greedy: now and then a random action, otherwise the best one known."""
    if mind.decided != UNDECIDED:
        a, mind.decided = mind.decided, UNDECIDED
        return natural(a)
    if mind.epsilon_now == 0:  # then luck is needed only for a tie
        first, last = first_and_last_best(brain, s)
        if first == last:
            mind.explored = False
            return first

    # The actions are looked at in a random order, so ties break at random.
    coin, die = two_draws(mind)
    q, order = brain.values, brain.orders[natural(die * len(brain.orders) // DRAW_RANGE)]
    any_action = choice = order[0]
    best = q[s, choice]
    for i in range(1, len(brain.actions)):
        if q[s, order[i]] > best:
            choice, best = order[i], q[s, order[i]]
    mind.explored = coin < mind.epsilon_now * DRAW_RANGE
    return int(np.int64(any_action if mind.explored else choice))


@compiled
def first_and_last_best(brain: Values, s: int) -> tuple[int, int]:
    first, last, best = 0, 0, brain.values[s, 0]
    for a in range(1, len(brain.actions)):
        value = brain.values[s, a]
        first, last = a if value > best else first, a if value >= best else last
        best = value if value > best else best
    return first, last


@compiled
def lower_epsilon(mind: Mind, lowered: float) -> None:
    # Snapping to the floor keeps ε out of the tiny numbers that processors are slow with.
    mind.epsilon_now = lowered if lowered > mind.epsilon_min + 1e-9 else mind.epsilon_min


@compiled
def after_step(mind: Mind) -> None:
    if mind.epsilon_now > mind.epsilon_min:
        lower_epsilon(mind, mind.epsilon_now * mind.epsilon_decay)


@compiled
def after_episode(mind: Mind) -> None:
    mind.decided = UNDECIDED
    if mind.epsilon_episodes > 0 and mind.epsilon_now > mind.epsilon_min:
        fall = (mind.epsilon - mind.epsilon_min) / mind.epsilon_episodes
        lower_epsilon(mind, mind.epsilon_now - max(fall, 0.0))
