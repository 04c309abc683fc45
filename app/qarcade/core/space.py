"""All that an agent knows of a game: the facts that make up a state, and its actions.

A state is one whole number. Its facts are the digits, lowest first, each in a base of its own.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

State = int | NDArray[Any]


@dataclass(frozen=True)
class Fact:
    """One thing that the agent senses: a number from `low` up, or one of some words."""

    name: str
    size: int = 2
    low: int = 0
    words: tuple[str, ...] = ()

    @classmethod
    def among(cls, name: str, *words: str) -> "Fact":
        return cls(name, len(words), words=words)

    def show(self, digit: int) -> str:
        return self.words[digit] if self.words else str(self.low + digit)


@dataclass(frozen=True)
class Space:
    facts: tuple[Fact, ...]
    actions: tuple[str, ...]

    @property
    def state_count(self) -> int:
        return math.prod(fact.size for fact in self.facts)

    @property
    def place_values(self) -> NDArray[np.int64]:
        return np.cumprod([1, *(fact.size for fact in self.facts[:-1])], dtype=np.int64)

    def unpack(self, states: ArrayLike) -> NDArray[np.int64]:
        """Each state's digits, along a new last axis."""
        sizes = np.array([fact.size for fact in self.facts], np.int64)
        return np.asarray(states, np.int64)[..., None] // self.place_values % sizes

    def pack(self, digits: ArrayLike) -> NDArray[np.int64]:
        return np.asarray(digits, np.int64) @ self.place_values

    def read(self, state: State) -> dict[str, str]:
        """One state, fact by fact."""
        digits = self.unpack(state).tolist()
        return {fact.name: fact.show(digit) for fact, digit in zip(self.facts, digits, strict=True)}
