"""States with no ranges declared: each value of a fact gets a digit when it is first met."""

import math
import re
import threading
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any
from urllib.parse import quote

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qarcade.core.mistakes import BadResultError
from qarcade.core.space import Fact, Space

MAX_STATES = 1_000_000  # also the most values that all facts together may take
MAX_FACTS = 256
INPUTS_FOR_A_WORD = 8
PLAIN_WORD = re.compile(r"(?!(?i:true|false|nan|inf|infinity|none)$)[^\W\d_](?:[\w -]{0,60}\w)?")
NUMBER = re.compile(r"[-+−]?\d*[.,]?\d+([eE][-+]?\d+)?")
OTHER_WORD = re.compile(r"\[[\w%<>\[\] .+~/-]*\]|<[\w%.~/-]*>|_-?\d+|-?inf|none")


def facts_of(result: Any) -> tuple[Sequence[Any], Sequence[Any]]:
    """The names, if it gave any, and the values of the facts that a `state` function returned."""
    if result is None:
        raise BadResultError("state returned nothing. Does it end with `return`?")
    if isinstance(result, dict):
        return list(result), list(result.values())
    if isinstance(result, np.ndarray) and result.ndim:
        return (), list(result)
    if isinstance(result, tuple | list):
        return getattr(result, "_fields", ()), result
    return ("state",), (result,)


def as_word(value: Any) -> str:
    """A fact's value as text that is safe in a CSV cell, and that a spreadsheet leaves alone."""
    if isinstance(value, np.ndarray):
        value = list(value) if value.ndim else value[()]
    if isinstance(value, np.generic):  # by way of its text, a 32-bit 0.2 stays 0.2
        value = float(str(value)) if isinstance(value, np.floating) else value.item()
    if isinstance(value, Enum):
        value = value.name
    if isinstance(value, int):
        return str(int(value)) if abs(value) < 10**12 else f"_{value}"
    if isinstance(value, float):
        if math.isnan(value):
            raise BadResultError("state returned a fact that is not a number (nan).")
        return f"{value + 0:.12g}"
    if isinstance(value, str):
        return value if PLAIN_WORD.fullmatch(value) else f"<{quote(value, errors='replace')}>"
    if isinstance(value, tuple | list):
        return f"[{' '.join(as_word(each).replace(' ', '%20') for each in value)}]"
    if isinstance(value, set | frozenset):
        return f"[{' '.join(sorted(map(as_word, value)))}]"
    if value is None:
        return "none"
    raise BadResultError(
        "The facts that state returns must be True or False, numbers, strings or tuples of those. "
        f"One is a {type(value).__name__}."
        + (" Is a pair of brackets missing, to call it?" if callable(value) else "")
    )


def is_word(text: str) -> bool:
    """Whether `as_word` could have made it."""
    return (
        any(kind.fullmatch(text) for kind in (PLAIN_WORD, NUMBER, OTHER_WORD)) and "," not in text
    )


def as_numbers(value: Any) -> Iterator[float]:
    """A fact's value as a network's inputs. A word becomes a fixed pattern of ones and zeros."""
    if isinstance(value, tuple | list | np.ndarray):
        for each in value:
            yield from as_numbers(each)
    elif isinstance(value, int | float | np.number | np.bool_):
        if not abs(float(value)) < 1e30:
            raise BadResultError(f"state returned {value}, which a network cannot take.")
        yield float(value)
    else:
        bits = zlib.crc32(as_word(value).encode())
        yield from (bits >> i & 1 for i in range(INPUTS_FOR_A_WORD))


@dataclass(frozen=True, eq=False)
class OpenFact(Fact):
    size: int = MAX_STATES
    met: list[str] = field(default_factory=list)  # its values as words, by digit
    _digits: dict[str, int] = field(default_factory=dict, repr=False)
    _lock: Any = field(default_factory=threading.Lock, repr=False)

    __eq__, __hash__ = object.__eq__, object.__hash__

    def show(self, digit: int) -> str:
        return self.met[digit] if digit < len(self.met) else "?"

    def digit_of(self, word: str) -> int:
        with self._lock:
            if word not in self._digits:
                if len(self.met) >= self.size:
                    raise BadResultError(too_many(f"{self.name} has", "values", self))
                self.met.append(word)
                self._digits[word] = len(self.met) - 1
            return self._digits[word]

    def read_cell(self, cell: str) -> int:
        """The digit of a value that may have been through a spreadsheet."""
        word = cell.strip()
        if word not in self._digits:
            if NUMBER.fullmatch(word):
                word = as_word(float(word.replace(",", ".").replace("−", "-")))
            elif not is_word(word):
                word = as_word(word)
        return self.digit_of(word)

    def ranks(self) -> NDArray[np.int64]:
        """Each digit's place when the values are sorted, numbers first."""
        keys = [_sorting_key(word) for word in list(self.met)]
        return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))


@dataclass(frozen=True, eq=False)
class OpenSpace(Space):
    """States that are numbered as they are first met."""

    _numbers: dict[bytes, int] = field(default_factory=dict, repr=False)
    _digits: list[bytes] = field(default_factory=list, repr=False)
    _lock: Any = field(default_factory=threading.Lock, repr=False)

    __eq__, __hash__ = object.__eq__, object.__hash__

    @property
    def state_count(self) -> int:
        return MAX_STATES

    @property
    def states_met(self) -> int:
        return len(self._digits)

    def number_of(self, digits: ArrayLike) -> int:
        key = np.asarray(digits, np.int32).tobytes()
        with self._lock:
            if key not in self._numbers:
                if len(self._digits) >= MAX_STATES:
                    raise BadResultError(too_many("It has given", "states", self.finest_fact()))
                self._digits.append(key)
                self._numbers[key] = len(self._digits) - 1
            return self._numbers[key]

    def sorting_order(self, states: ArrayLike) -> NDArray[np.intp]:
        digits = self.unpack(states).T
        ranks = [
            fact.ranks()[column] for fact, column in zip(self._open_facts, digits, strict=True)
        ]
        return np.lexsort(ranks[::-1])

    @property
    def _open_facts(self) -> list[OpenFact]:
        return [fact for fact in self.facts if isinstance(fact, OpenFact)]

    def finest_fact(self) -> OpenFact:
        return max(self._open_facts, key=lambda fact: len(fact.met))

    def unpack(self, states: ArrayLike) -> NDArray[np.int64]:
        states, blank = np.asarray(states, np.int64), bytes(4 * len(self.facts))
        known = self._digits or [blank]
        digits = np.frombuffer(b"".join([known[n] for n in states.ravel().tolist()]), np.int32)
        return digits.reshape(*states.shape, len(self.facts)).astype(np.int64)

    def pack(self, digits: ArrayLike) -> NDArray[np.int64]:
        digits = np.asarray(digits, np.int32)
        numbers = [self.number_of(row) for row in digits.reshape(-1, len(self.facts))]
        return np.array(numbers, np.int64).reshape(digits.shape[:-1])


def too_many(subject: str, what: str, finest: OpenFact, count: int = MAX_STATES) -> str:
    return (
        f"The state hardly ever repeats, so there is nothing to learn from. {subject} {count:,} "
        f"different {what}.\nThe finest fact is {finest.name}, with {len(finest.met):,} values: "
        "round it, or leave it out."
    )


def _sorting_key(word: str) -> tuple[float, str]:
    try:
        return float(word), ""
    except ValueError:
        return math.inf, word
