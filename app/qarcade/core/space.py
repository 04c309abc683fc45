"""All that an agent knows of a game: the facts that make up a state, and its actions.

A state is a short vector of facts. For speed, small senses pack it into one whole number, whose
digits are the facts, lowest first, each in a base of its own.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from qarcade.core.compiling import compiled

State = int | NDArray[Any]


@dataclass(frozen=True)
class Fact:
    """One thing that the agent senses: a whole number from `low` up, or one of some words.

    A state holds its digit, which counts from 0 to below `size`.
    """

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
class Measure(Fact):
    """A fact that can be any number. A state holds that number, and only a network can take it."""

    size: int = 0

    def show(self, digit: float) -> str:
        return f"{digit:.4g}"


@dataclass(frozen=True)
class Space:
    """States that are packed into one whole number."""

    facts: tuple[Fact, ...]
    actions: tuple[str, ...]
    # For a sum of tables: each table's name, and the places of the facts that it looks at.
    groups: tuple[tuple[str, tuple[int, ...]], ...] = ()

    @property
    def shape(self) -> tuple[int, ...]:
        """Of one state, as an array."""
        return ()

    @property
    def dtype(self) -> DTypeLike:
        return np.int64

    @property
    def state_count(self) -> int:
        return math.prod(fact.size for fact in self.facts)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        return np.array([fact.size for fact in self.facts], np.int64)

    @cached_property
    def place_values(self) -> NDArray[np.int64]:
        return np.cumprod([1, *self.sizes[:-1]], dtype=np.int64)

    @cached_property
    def digit(self) -> Callable[[Any, int], Any]:
        """For compiled code: `digit(state, i)` is the state's fact number i."""
        place_values, sizes = self.place_values, self.sizes

        @compiled
        def digit(state: int, i: int) -> int:
            return int(state // place_values[i] % sizes[i])

        return digit

    def unpack(self, states: ArrayLike) -> NDArray[Any]:
        """Each state's digits, along a last axis."""
        return np.asarray(states, np.int64)[..., None] // self.place_values % self.sizes

    def pack(self, digits: ArrayLike) -> NDArray[Any]:
        return np.asarray(digits, np.int64) @ self.place_values

    def sorting_order(self, states: ArrayLike) -> NDArray[np.intp]:
        """The order that sorts states by their first fact, then by the next."""
        states, key = np.asarray(states), np.int64(0)
        for place, size in zip(self.place_values, self.sizes, strict=True):
            key = key * size + states // place % size
        return np.argsort(key)

    def read(self, state: State) -> dict[str, str]:
        """One state, fact by fact."""
        digits = self.unpack(state).tolist()
        return {fact.name: fact.show(digit) for fact, digit in zip(self.facts, digits, strict=True)}


@compiled
def digit_of_vector(state: NDArray[Any], i: int) -> Any:
    return state[i]


@dataclass(frozen=True)
class WideSpace(Space):
    """States that stay vectors: `sense` fills an array in the world's record, and returns it."""

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.facts),)

    @property
    def dtype(self) -> DTypeLike:
        return np.int32 if self.sizes.all() else np.float32

    @cached_property
    def digit(self) -> Callable[[Any, int], Any]:
        return digit_of_vector

    def unpack(self, states: ArrayLike) -> NDArray[Any]:
        return np.asarray(states, self.dtype)

    def pack(self, digits: ArrayLike) -> NDArray[Any]:
        return np.asarray(digits, self.dtype)


def plain(state: Any) -> State:
    """A state that compiled code gave, as an int or as a vector of its own."""
    return np.array(state) if isinstance(state, np.ndarray) else int(state)
