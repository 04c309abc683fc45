"""A rule of your own: explore by softmax, and learn what that way of exploring is worth.

    python main.py watch treasure --preset cliff --code examples/softmax_rule.py

ε-greedy jumps off the cliff as readily as it tries a harmless detour. The worse a move looks,
the less often softmax tries it.
"""

import math
import random

SETTINGS = {"temperature": 0.5}  # the higher, the more it explores


def chances(values, settings):
    best = max(values)
    weights = [math.exp((value - best) / max(settings.temperature, 1e-9)) for value in values]
    return [weight / sum(weights) for weight in weights]


def choose(values, settings):
    return random.choices(range(len(values)), chances(values, settings))[0]


def update(q, step, settings):
    """Expected SARSA: each next value counts by the chance that softmax picks it."""
    future = 0 if step.terminated else q[step.next_state] @ chances(q[step.next_state], settings)
    error = step.reward + settings.gamma * future - q[step.state, step.action]
    q[step.state, step.action] += settings.alpha * error
