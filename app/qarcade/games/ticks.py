"""Facts that a user can tick, with no code. Each is a line of the Python that they could write."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from qarcade.core.settings import Value


@dataclass(frozen=True)
class Tick:
    name: str
    label: str
    meaning: str
    facts: Mapping[str, str]  # name → an expression in `game`, and in `{step}` if it has steps
    count: Callable[[Mapping[str, Value], int], int]  # its states at most, by settings and step
    needs: tuple[str, ...] = ()  # lines that must come before
    steps: tuple[int, ...] = ()  # how coarse it can be made
    first: int = 0  # its step in a starter file: 0 leaves it out, and 1 is simply on


@dataclass(frozen=True)
class Starter:
    """What a game adds to a starter file."""

    view: str  # a sentence on what `game` has
    reward: str  # the body of a reward function to try
    ticks: tuple[Tick, ...]
