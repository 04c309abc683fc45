"""What *Step* shows for the rules whose sum is not r + γ × future − old.

Each function takes the latest step, with the numbers of its `Update`, and the settings.
"""

from collections.abc import Mapping
from typing import Any

from qarcade.agents.agent import Line
from qarcade.core.settings import Value


def explain_monte_carlo(last: Any, settings: Mapping[str, Value]) -> list[Line]:
    if last.alpha == 0:
        return waiting(last, "until the game ends")
    return to_the_end(last, "the game's first move")


def explain_n_steps(last: Any, settings: Mapping[str, Value]) -> list[Line]:
    n, gamma = int(settings["n_steps"]), float(settings["gamma"])
    if last.terminated:
        return to_the_end(last, "the oldest move waiting")
    if last.alpha == 0:
        return waiting(last, f"until {n} rewards are in")
    target = last.old_value + last.error
    rewards = round(target - gamma**n * last.future, 9)
    which = {1: "this move", 2: "the move before"}.get(n, f"{n - 1} moves back")
    return [
        Line("old value Q(s,a)", last.old_value, which),
        Line("rewards from then on", rewards, f"n = {n}, discounted"),
        Line("value of its next move", last.future),
        Line("return G", target, "{} + {} × {} =", (rewards, gamma**n, last.future)),
        toward(last, target),
    ]


def explain_traces(last: Any, settings: Mapping[str, Value]) -> list[Line]:
    gamma, old, alpha, error = float(settings["gamma"]), last.old_value, last.alpha, last.error
    fade = gamma * float(settings["trace_decay"])
    return [
        Line("old value Q(s,a)", old),
        Line("TD error δ", error, "{} + {} × {} − {} =", (last.reward, gamma, last.future, old)),
        Line(
            "trace z one move back", fade, "γλ = {} × {} =", (gamma, float(settings["trace_decay"]))
        ),
        Line("new value", last.new_value, "{} + {} × {} =", (old, alpha, error)),
    ]


def waiting(last: Any, until: str) -> list[Line]:
    return [
        Line("reward r", last.reward, f"kept {until}"),
        Line("value Q(s,a)", last.old_value, "no change yet"),
    ]


def to_the_end(last: Any, which: str) -> list[Line]:
    target = round(last.old_value + last.error, 9)
    return [
        Line("last reward", last.reward),
        Line("old value Q(s,a)", last.old_value, which),
        Line("return G", target, "from that move to the end"),
        toward(last, target),
    ]


def toward(last: Any, target: float) -> Line:
    numbers = (last.old_value, last.alpha, target, last.old_value)
    return Line("new value", last.new_value, "{} + {} × ({} − {}) =", numbers)
