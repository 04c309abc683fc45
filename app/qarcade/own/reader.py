"""Turns what a user's `state` returns into the form that the agent's Q-function takes."""

import re
from collections.abc import Sequence
from typing import Any

from qarcade.core.mistakes import BadResultError
from qarcade.core.space import Measure, Space, State, WideSpace
from qarcade.own.vocabulary import MAX_FACTS, OpenFact, OpenSpace, as_numbers, as_word, facts_of

MAX_INPUTS = 4096


class Reader:
    """The first state that it is shown fixes the facts."""

    def __init__(self, first: Any, actions: tuple[str, ...], takes: str) -> None:
        self._keys, values = facts_of(first)
        self._count = len(values)
        if not 1 <= self._count <= MAX_FACTS:
            raise BadResultError(f"state must return 1 to {MAX_FACTS} facts, not {self._count}.")
        for value in values:
            as_word(value)
        names = column_names(self._keys or [f"fact_{n + 1}" for n in range(self._count)], actions)
        self.facts = () if takes == "measures" else tuple(map(OpenFact, names))
        self.space: Space
        if takes == "number":
            self.space = OpenSpace(self.facts, actions)
        elif takes == "digits":
            self.space = WideSpace(self.facts, actions)
        else:
            self.space = WideSpace(tuple(map(Measure, input_names(names, values))), actions)

    def state_of(self, result: Any) -> State:
        if isinstance(self.space, OpenSpace):
            return self.space.number_of(self.digits(result))
        return self.space.pack(self.digits(result) if self.facts else self.measures(result))

    def digits(self, result: Any) -> list[int]:
        pairs = zip(self.facts, self._values(result), strict=True)
        return [fact.digit_of(as_word(value)) for fact, value in pairs]

    def measures(self, result: Any) -> list[float]:
        numbers = list(as_numbers(self._values(result)))
        if len(numbers) != len(self.space.facts):
            raise BadResultError(
                f"A network needs the same count of numbers every time. state gave "
                f"{len(self.space.facts)} at first, and now {len(numbers)}."
            )
        return numbers

    def _values(self, result: Any) -> Sequence[Any]:
        keys, values = facts_of(result)
        if len(values) == self._count and (not keys or not self._keys or keys == self._keys):
            return values
        if isinstance(result, dict) and result.keys() == set(self._keys):
            return [result[key] for key in self._keys]
        first, now = (
            ", ".join(map(str, names))[:100] or f"{count} facts"
            for names, count in ((self._keys, self._count), (keys, len(values)))
        )
        raise BadResultError(
            f"state must return the same facts every time. It gave {first} at first, and now "
            f"{now}.\nIf their number varies, put them in a tuple of their own, as one fact."
        )


def column_names(keys: Sequence[Any], actions: tuple[str, ...]) -> list[str]:
    """Names that can head a table's columns, beside those of the actions."""
    taken, names = {action.lower() for action in actions}, []
    for key in keys:
        name = re.sub(r"\W+", "_", str(key)).strip("_").lower()[:60]
        name = name if name[:1].isalpha() else f"fact_{name}"
        while name in taken:
            name += "_fact"
        taken.add(name)
        names.append(name)
    return names


def input_names(names: Sequence[str], values: Sequence[Any]) -> list[str]:
    inputs: list[str] = []
    for name, value in zip(names, values, strict=True):
        count = sum(1 for _ in as_numbers(value))
        inputs += [name] if count == 1 else [f"{name}_{n + 1}" for n in range(count)]
    if len(inputs) > MAX_INPUTS:
        raise BadResultError(f"state gives {len(inputs):,} numbers: the limit is {MAX_INPUTS:,}.")
    return inputs
