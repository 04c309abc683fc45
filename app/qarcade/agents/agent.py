"""What an agent is made of: a brain that holds values, and a rule that changes them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self

from numpy.typing import ArrayLike

from qarcade.agents.mind import Mind, Values
from qarcade.core.record import Floats, Ints
from qarcade.core.space import Space


class Update(NamedTuple):
    """The numbers of one update: new = old + alpha × error, error = r + γ × future − old."""

    old: float
    future: float
    error: float
    alpha: float
    new: float


class QFunction(Values, Protocol):
    """A named tuple of arrays, so that compiled code can use it."""

    def look_up(self, states: ArrayLike) -> Floats:
        """Each state's action values, along a new last axis. Changes nothing."""

    def experience(self) -> tuple[Ints, Ints]:
        """The states that it has met, and how often it has acted in each."""

    def with_room(self) -> Self:
        """This Q-function, or a larger copy if it is full."""

    def duplicate(self) -> Self: ...

    def is_sound(self) -> bool:
        """False once the values have diverged."""


@dataclass(frozen=True, eq=False)
class Representation:
    """How the compiled loop reaches one kind of Q-function."""

    name: str
    new: Callable[[Space, Any, "Agent"], QFunction]  # also takes the agent's mind
    enter: Callable[[Any, int], int]  # a state → the `s` that the rule knows it by
    find: Callable[[Any, int], int]  # the same for frozen play, which adds nothing
    recall: Callable[[Any, int], int]  # `s` → the row of `values` that holds its action values
    is_full: Callable[[Any], bool]


@dataclass(frozen=True, eq=False)
class Agent:
    name: str
    title: str
    summary: str
    # (q, mind, s, a, reward, s_next, terminated)
    learn: Callable[[Any, Any, int, int, float, int, bool], Update]
    future_name: str  # what *Step* calls the update's `future`
    representation: Representation
    mind: type[Mind]
    notes: tuple[str, ...] = ()  # kept for each state and action; one named *_row holds a row
    remark: str = ""  # what *Step* adds about this rule
