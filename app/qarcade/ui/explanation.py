"""One update as sums that a reader can check by hand."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from qarcade.agents.agent import Line
from qarcade.training.loop import LastStep
from qarcade.training.setup import Setup
from qarcade.ui.kit.words import brief, exact, minus

LEAST_DIGITS, MOST_DIGITS = 6, 9  # nine tell any two stored values apart


class Sum(NamedTuple):
    name: str
    working: str
    result: str


def with_digits(value: float, digits: int) -> str:
    return minus(f"{value + 0.0:.{digits}g}")


def distinct(values: Sequence[float]) -> list[str]:
    """Briefly if that tells them apart, and otherwise with more digits."""
    words = [brief(value) for value in values]
    for digits in range(4, 8):
        if len(set(words)) < len(set(values)):
            words = [with_digits(value, digits) for value in values]
    return words


def digits_to_show(old: float, new: float) -> int:
    """Enough for the first two digits of the change to show."""
    if old == new or old == 0 or not math.isfinite(new - old):
        return LEAST_DIGITS
    needed = math.ceil(math.log10(abs(old / (new - old)))) + 2
    return min(max(needed, LEAST_DIGITS), MOST_DIGITS)


def bracketed(number: str) -> str:
    return f"({number})" if number.startswith("−") else number


def written_out(line: Line, digits: int) -> Sum:
    numbers = [bracketed(with_digits(number, digits)) for number in line.numbers]
    working = line.working.format(*numbers)
    if numbers and not working.endswith("="):
        working += " ="
    return Sum(line.name, working, with_digits(line.result, digits))


def update_lines(setup: Setup, last: LastStep) -> list[Sum]:
    digits = digits_to_show(last.old_value, last.new_value)
    if setup.learner.explain:
        return [written_out(line, digits) for line in setup.learner.explain(last, setup.values)]
    old, future, new = (
        with_digits(value, digits) for value in (last.old_value, last.future, last.new_value)
    )
    reward, gamma, error = (
        exact(last.reward),
        exact(float(setup.values["gamma"])),
        exact(last.error),
    )
    alpha = with_digits(last.alpha, 3)
    # A rule that shares the change out, or learns from a batch, has no such sum to show.
    adds_up = math.isclose(last.old_value + last.alpha * last.error, last.new_value, rel_tol=1e-6)
    return [
        Sum("old value Q(s,a)", "", old),
        Sum("reward r", "", reward),
        Sum(setup.learner.future_name, "none follows the end" if last.terminated else "", future),
        Sum("TD error", f"{reward} + {gamma} × {bracketed(future)} − {bracketed(old)} =", error),
        Sum("new value", f"{old} + {alpha} × {bracketed(error)} =" if adds_up else "", new),
    ]


def remark_on(setup: Setup, last: LastStep) -> str:
    """Why an error changed nothing or, if it did, what the rule has to add."""
    if last.error == 0 or last.new_value != last.old_value:
        return setup.learner.remark
    if float(setup.values["alpha"]) == 0:
        return "Nothing changes, because α is 0."
    change = last.alpha * last.error
    if 0 < abs(change) < 1e-7 * abs(last.old_value):
        return f"The change, {with_digits(change, 2)}, is lost: a value keeps about seven digits."
    return setup.learner.remark
