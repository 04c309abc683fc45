"""A lesson's conditions and blanks, such as `left.steps < 2 * right.steps` and `{left.wins}`.

They are matched against a pattern and looked up. Nothing in them is ever run as code.
"""

import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from qarcade.core.errors import UserError
from qarcade.ui.kit.words import brief

Numbers = Mapping[str, float]  # by names such as `steps` and `sarsa.steps`

NAME = r"[a-z_]\w*(?:\.\w+)?"
NUMBER = r"-?(?:\d+(?:\.\d*)?|\.\d+)"
TERM = re.compile(rf"(?P<alone>{NUMBER})|(?:(?P<factor>{NUMBER}) ?\* ?)?(?P<name>{NAME})")
SIGN = re.compile(r"(<=|>=|==?|<|>)")
BLANK = re.compile(r"\{([^{}]*)\}")


def nearly_equal(left: float, right: float) -> bool:
    return math.isclose(left, right, rel_tol=1e-4, abs_tol=1e-6)


SIGNS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": nearly_equal,
    "==": nearly_equal,
}


class Term(NamedTuple):
    factor: float
    name: str | None

    def value(self, numbers: Numbers) -> float:
        return self.factor * (numbers[self.name] if self.name else 1)


@dataclass(frozen=True)
class Condition:
    left: Term
    sign: str
    right: Term

    @classmethod
    def parse(cls, text: str, known: Iterable[str]) -> "Condition":
        parts = [" ".join(part.split()) for part in SIGN.split(text.replace("−", "-"))]
        matches = [TERM.fullmatch(part) for part in parts[::2]]
        terms = [Term(float(m["alone"] or m["factor"] or 1), m["name"]) for m in matches if m]
        if len(parts) != 3 or len(terms) != 2:
            raise UserError(f"{text[:60]!r} is not a condition such as 'left.steps < right.steps'")
        check_names([term.name for term in terms if term.name], known)
        return cls(terms[0], parts[1], terms[1])

    def holds(self, numbers: Numbers) -> bool:
        return SIGNS[self.sign](self.left.value(numbers), self.right.value(numbers))


def all_hold(conditions: Iterable[Condition], numbers: Numbers) -> bool:
    return all(condition.holds(numbers) for condition in conditions)


def check_names(names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            near = get_close_matches(name, known, n=1, cutoff=0.4)
            hint = f": did you mean {near[0]}?" if near else ""
            raise UserError(f"nothing called {name[:40]!r} is measured here{hint}")


def fill_in(text: str, numbers: Numbers) -> str:
    def written(blank: re.Match[str]) -> str:
        name, value = blank[1], numbers[blank[1]]
        is_share = name.endswith("wins") or name.rpartition(".")[2].startswith("ended_")
        return f"{value:.0%}" if is_share and not math.isnan(value) else brief(value)

    return BLANK.sub(written, text)
