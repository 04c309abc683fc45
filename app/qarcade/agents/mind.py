"""What every agent has: its knobs, and the ε-greedy way of choosing an action."""

from typing import Protocol

from qarcade.core.chance import Seeded, below, uniform
from qarcade.core.compiling import compiled
from qarcade.core.record import Floats
from qarcade.core.settings import setting

UNDECIDED = -1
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
    """An agent's settings, its ε of the moment and its random numbers."""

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
    truncated: bool  # whether time ran out on the step that is being learned from
    decided: int  # an action that is already chosen: SARSA's next, or a person's


class Values(Protocol):
    @property
    def values(self) -> Floats:
        """A row of action values for each `s`."""

    @property
    def actions(self) -> tuple[int, ...]:
        """0, 1, 2 and so on. The compiler knows a tuple's length, and unrolls loops over it."""


@compiled
def best_value(q: Values, s: int) -> float:
    best = q.values[s, 0]
    for a in range(1, len(q.actions)):
        if q.values[s, a] > best:
            best = q.values[s, a]
    return float(best)


@compiled
def epsilon_greedy(q: Values, s: int, mind: Mind) -> int:
    """Now and then a random action, and otherwise the best one known."""
    mind.explored = mind.epsilon_now > 0 and uniform(mind) < mind.epsilon_now
    if mind.explored:
        return below(mind, len(q.actions))
    return best_action(q, s, mind)


@compiled
def best_action(q: Values, s: int, mind: Mind) -> int:
    """Ties break at random."""
    first, last = first_and_last_best(q, s)
    if first == last:
        return first
    while True:
        a = first + below(mind, last - first + 1)
        if q.values[s, a] == q.values[s, first]:
            return a


@compiled
def first_and_last_best(q: Values, s: int) -> tuple[int, int]:
    first, last, best = 0, 0, q.values[s, 0]
    for a in range(1, len(q.actions)):
        value = q.values[s, a]
        first = a if value > best else first
        last = a if value >= best else last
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
