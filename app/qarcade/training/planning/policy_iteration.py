"""Policy iteration (Sutton & Barto, 2nd edition, section 4.3).

    Evaluate:  V(s) ← Σ p × (r + γ × V(s′)), for the action that the policy takes in s
    Improve:   policy(s) ← the action with the highest Σ p × (r + γ × V(s′))

It takes turns at the two, until neither changes anything.
"""

from collections.abc import Iterator

from qarcade.training.planning.mdp import (
    MDP,
    SETTLED,
    Policy,
    Sweep,
    Values,
    action_values,
    any_action,
    best_actions,
    largest_change,
)

# With γ = 1, the values of a policy that walks in circles fall for ever. So an evaluation is cut
# short, which leads to the same best policy (section 4.6).
MOST_EVALUATION_SWEEPS = 20


def policy_iteration(mdp: MDP, gamma: float) -> Iterator[Sweep]:
    values, policy = dict.fromkeys(mdp, 0.0), any_action(mdp)
    while True:
        for _ in range(MOST_EVALUATION_SWEEPS):
            old_values, values = values, evaluate(mdp, policy, values, gamma)
            yield Sweep("evaluation", values, policy)
            has_settled = largest_change(old_values, values) < SETTLED
            if has_settled:
                break

        old_policy, policy = policy, improve(mdp, values, gamma)
        yield Sweep("improvement", values, policy)
        if has_settled and policy == old_policy:
            return


def evaluate(mdp: MDP, policy: Policy, values: Values, gamma: float) -> Values:
    new_values = {}
    for state, actions in policy.items():
        q = action_values(mdp, state, values, gamma)
        new_values[state] = sum(q[action] for action in actions) / len(actions)
    return new_values


def improve(mdp: MDP, values: Values, gamma: float) -> Policy:
    return {state: best_actions(action_values(mdp, state, values, gamma)) for state in mdp}
