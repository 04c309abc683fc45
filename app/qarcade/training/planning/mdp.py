"""A Markov decision process: all that can follow each action in each state."""

from typing import NamedTuple

Values = dict[int, float]  # V, by state
Policy = dict[int, list[int]]  # by state, the actions that it picks among at random

SETTLED = 1e-6  # values that change by less than this in a sweep have stopped changing
TIE = 1e-12


class Outcome(NamedTuple):
    chance: float
    reward: float
    next_state: int | None  # None if the game ends


MDP = dict[int, list[list[Outcome]]]  # mdp[state][action] lists its outcomes


class Sweep(NamedTuple):
    """How things stand after one pass over all the states."""

    kind: str  # start, sweep, evaluation or improvement
    values: Values
    policy: Policy


def action_values(mdp: MDP, state: int, values: Values, gamma: float) -> list[float]:
    """The Bellman backup: Q(s, a) = Σ p × (r + γ × V(s′)), over all that can follow a in s."""
    q = []
    for outcomes in mdp[state]:
        total = 0.0
        for chance, reward, next_state in outcomes:
            future = 0.0 if next_state is None else values[next_state]
            total += chance * (reward + gamma * future)
        q.append(total)
    return q


def best_actions(q: list[float]) -> list[int]:
    best = max(q)
    return [action for action, value in enumerate(q) if value >= best - TIE * abs(best)]


def any_action(mdp: MDP) -> Policy:
    """The policy that moves at random."""
    return {state: list(range(len(actions))) for state, actions in mdp.items()}


def largest_change(old: Values, new: Values) -> float:
    return max(abs(new[state] - old[state]) for state in old)
