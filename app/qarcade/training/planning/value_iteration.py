"""Value iteration (Sutton & Barto, 2nd edition, section 4.4).

    V(s) ← max over a of Σ p × (r + γ × V(s′))

After k sweeps, a state's value is the most that can be earned from it in k steps. So news of a
reward spreads outward, one step a sweep.
"""

from collections.abc import Iterator

from qarcade.training.planning.mdp import (
    MDP,
    SETTLED,
    Sweep,
    action_values,
    best_actions,
    largest_change,
)


def value_iteration(mdp: MDP, gamma: float) -> Iterator[Sweep]:
    values = dict.fromkeys(mdp, 0.0)
    while True:
        new_values, policy = {}, {}
        for state in mdp:
            q = action_values(mdp, state, values, gamma)
            new_values[state] = max(q)
            policy[state] = best_actions(q)
        yield Sweep("sweep", new_values, policy)

        if largest_change(values, new_values) < SETTLED:
            return
        values = new_values
