"""What an agent is made of: a Q-function that holds values, and a rule that changes them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from qarcade.agents.mind import Mind, Values, epsilon_greedy
from qarcade.core.compiling import compiled
from qarcade.core.record import Floats, Ints, Record
from qarcade.core.settings import Value
from qarcade.core.space import Space


class Update(NamedTuple):
    """The numbers of one update: new = old + alpha × error, error = r + γ × future − old."""

    old: float
    future: float
    error: float
    alpha: float
    new: float


class Line(NamedTuple):
    """One line of the sum that *Step* shows."""

    name: str
    result: float
    working: str = ""  # with {} for each of the numbers
    numbers: tuple[float, ...] = ()


class QFunction(Values, Protocol):
    """A table, a sum of tables or a network: a named tuple of arrays, which numba can take."""

    def look_up(self, states: ArrayLike) -> Floats:
        """Each state's action values, along a last axis. Changes nothing."""

    def experience(self) -> tuple[Ints, Ints]:
        """The states that it remembers meeting, and how often it has acted in each."""

    def with_room(self) -> Self:
        """This Q-function, or a larger copy if it is full."""

    def forget_game(self) -> None:
        """The next step will not follow on from the last one."""

    def duplicate(self) -> Self: ...

    def is_sound(self) -> bool:
        """False once the values have diverged."""


class Access(NamedTuple):
    """The compiled functions through which the loop reaches a Q-function.

    A rule knows a state by a whole number, `s`: in a table, its row. Only the latest two need hold.
    """

    enter: Callable[[Any, Any], int]  # a state → its `s`; may be asked twice for the same step
    find: Callable[[Any, Any], int]  # the same for frozen play, which adds nothing
    recall: Callable[[Any, int], int]  # `s` → the row of `values` that holds its action values
    is_full: Callable[[Any], bool]  # whether `with_room` must come before another step


@dataclass(frozen=True, eq=False)
class Representation:
    """One kind of Q-function."""

    name: str
    new: Callable[[Space, Any, "Agent"], QFunction]  # also takes the agent's mind
    access: Callable[[Space], Access]  # must give the same functions for the same space
    # Senses that can be cut to measure, a user's or a Gymnasium task's, give it a state as one
    # number, as a vector of digits, or as a vector of `Measure`s.
    takes: Literal["number", "digits", "measures"] = "number"
    objection: Callable[[Space], str] = lambda space: ""  # why it cannot take these senses
    for_rule: Callable[[Any, "Agent"], Any] = lambda q, agent: q  # to go on under another rule
    for_a_player: Callable[[Any], Any] = lambda q: q  # the same values, with its own room to work
    starts_uncompiled: bool = True  # False if plain Python would be too slow, or round otherwise


@compiled
def nothing_to_finish(q: Any, mind: Any) -> None:
    pass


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
    equation: str = ""  # the update in symbols
    choose: Callable[[Any, int, Any], int] = epsilon_greedy  # (q, row of its values, mind)
    on_policy: bool = False  # A′ is chosen before `learn`, which finds it in `mind.decided`
    finish: Callable[[Any, Any], None] = nothing_to_finish  # (q, mind), after a game's last `learn`
    settings: Mapping[str, Value] = field(default_factory=dict)  # its defaults, on others' presets
    steps: int | None = None  # its budget on others' presets, if theirs would take far too long
    value_type: DTypeLike = np.float32  # of a table's values, in memory
    memory: type[Record] | None = None  # what a tabular rule keeps a list of: moves, or a model
    # (the last step, the settings), where *Step*'s usual sum is not this rule's
    explain: Callable[[Any, Mapping[str, Value]], list[Line]] | None = None
