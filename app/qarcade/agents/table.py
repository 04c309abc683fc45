"""The Q-table. A state gets a row when it is first met, so memory follows what was visited."""

from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qarcade.agents.agent import Access, Agent, Representation, Update
from qarcade.agents.mind import COUNTS, Mind
from qarcade.core.chance import GOLDEN
from qarcade.core.compiling import Kernel, compiled
from qarcade.core.errors import UserError
from qarcade.core.record import Floats, Ints, Record, Rows, dtype_of
from qarcade.core.settings import REWARD_LIMIT, setting
from qarcade.core.space import Space

BLANK = 0  # the row that stands for every state not met yet
FIRST_ROWS = 256
FIRST_ENTRIES = 256
MAX_ROWS = 4_000_000
TOO_MANY_STATES = f"the table has reached its limit of {MAX_ROWS:,} states"
DIRECT_STATES = 1 << 16  # up to here each possible state has a slot of its own, with no hashing


class TableMind(Mind):
    alpha_halflife: int = setting(
        0,
        "α is a half after this many tries of a move, a third after twice as many. 0 keeps it.",
        0,
        10**9,
        stops=COUNTS,
    )
    initial_value: float = setting(
        0.0,
        "The value of an untried move. A high one makes the agent curious.",
        -REWARD_LIMIT,
        REWARD_LIMIT,
        needs_fresh_agent=True,
    )


class Entry(Record):
    """One item in a rule's memory. Each rule adds what it keeps about the move."""

    row: int
    action: int


class Table(NamedTuple):
    values: NDArray[np.float32]  # [row, action]
    visits: NDArray[np.int64]  # [row, action]
    notes: NDArray[np.float32]  # [row, action, note], for rules that keep more than values
    states: NDArray[np.int64]  # [row]
    slots: NDArray[np.uint32]  # a hash table from state to row
    used: NDArray[np.int64]  # one number: the rows in use, with the blank one
    # A list of the rule's own: this game's moves, traces, or a model. It is held as bytes, so that
    # every rule's table has the same type, and frozen play is compiled once for them all.
    memory: NDArray[np.uint8]  # [entry, byte]
    remembered: NDArray[np.int64]  # one number: the entries of `memory` in use
    hashed: bool
    actions: tuple[int, ...]

    @property
    def filled(self) -> slice:
        """The rows that belong to a state."""
        return slice(1, int(self.used[0]))

    def rows_of(self, states: ArrayLike) -> NDArray[np.int64]:
        rows = np.array(states, np.int64, order="C")
        replace_by_rows(self, rows.reshape(-1), add=False)
        return rows

    def look_up(self, states: ArrayLike) -> Floats:
        return np.take(self.values, self.rows_of(states), axis=0).astype(np.float32, copy=False)

    def experience(self) -> tuple[Ints, Ints]:
        return self.states[self.filled], self.visits[self.filled].sum(axis=1)

    def with_states(self, states: ArrayLike, room: int = 0) -> Self:
        """A table like this one, with a blank row for each of these distinct states, in order."""
        states = np.array(states, np.int64)
        capacity = min(max(FIRST_ROWS, 2 * len(states) + room), MAX_ROWS + 4)
        if len(states) >= capacity:
            raise UserError(TOO_MANY_STATES)
        slot_count = 1 << (2 * capacity).bit_length() if self.hashed else len(self.slots)
        table = self._replace(
            values=np.zeros((capacity, *self.values.shape[1:]), self.values.dtype),
            visits=np.zeros((capacity, *self.visits.shape[1:]), np.int64),
            notes=np.zeros((capacity, *self.notes.shape[1:]), np.float32),
            states=np.zeros(capacity, np.int64),
            slots=np.zeros(slot_count, np.uint32),
            used=np.ones(1, np.int64),
        )
        table.values[BLANK] = self.values[BLANK]
        replace_by_rows(table, states, add=True)
        return table

    def with_room(self) -> Self:
        if not is_full(self):
            return self
        if self.remembered[0] == len(self.memory):
            return self.with_memory(self.memory).with_room()
        if self.used[0] > MAX_ROWS:
            raise UserError(TOO_MANY_STATES)
        return self.with_more_states([])

    def entries(self, kind: type[Record]) -> Rows:
        """The part of the memory that is in use, as the rule's own records."""
        return self.memory[: self.remembered[0]].view(dtype_of(kind))[:, 0]

    def with_memory(self, entries: Rows) -> Self:
        """The same values, with a copy of these entries as the rule's memory, and room for more."""
        raw = entries if entries.ndim == 2 else entries[:, np.newaxis].view(np.uint8)
        memory = np.zeros((len(raw) * 3 // 2 + FIRST_ENTRIES, raw.shape[1]), np.uint8)
        memory[: len(raw)] = raw
        return self._replace(memory=memory, remembered=np.array([len(raw)], np.int64))

    def for_rule(self, agent: Agent) -> Self:
        """The same values, with the blank notes and memory that this rule starts from."""
        notes = np.zeros((*self.values.shape, len(agent.notes)), np.float32)
        no_entries = np.zeros(0, dtype_of(agent.memory or Entry))
        return self._replace(notes=notes).with_memory(no_entries)

    def with_more_states(self, states: ArrayLike, room: int = 0) -> Self:
        rows = self.filled
        every = np.concatenate([self.states[rows], np.array(states, np.int64)])
        larger = self.with_states(every, room)
        larger.values[rows], larger.visits[rows] = self.values[rows], self.visits[rows]
        larger.notes[rows] = self.notes[rows]
        return larger

    def duplicate(self) -> Self:
        rows = min(int(self.used[0]) + 3, len(self.states))  # spare rows are not worth copying
        return self.with_memory(self.memory[: self.remembered[0]])._replace(
            values=self.values[:rows].copy(),
            visits=self.visits[:rows].copy(),
            notes=self.notes[:rows].copy(),
            states=self.states[:rows].copy(),
            slots=self.slots.copy(),
            used=self.used.copy(),
        )

    def forget_game(self) -> None:
        """Nothing to do: a move that does not follow on from the last starts a new trajectory."""

    def is_sound(self) -> bool:
        return bool(np.isfinite(self.values[self.filled]).all())


def new_table(space: Space, mind: TableMind, agent: Agent) -> Table:
    shape, hashed = (FIRST_ROWS, len(space.actions)), space.state_count > DIRECT_STATES
    return Table(
        values=np.full(shape, mind.initial_value, agent.value_type),
        visits=np.zeros(shape, np.int64),
        notes=np.zeros((*shape, 0), np.float32),
        states=np.zeros(FIRST_ROWS, np.int64),
        slots=np.zeros(4 * FIRST_ROWS if hashed else space.state_count, np.uint32),
        used=np.ones(1, np.int64),
        memory=np.zeros((0, 0), np.uint8),
        remembered=np.zeros(1, np.int64),
        hashed=hashed,
        actions=tuple(range(len(space.actions))),
    ).for_rule(agent)


@compiled
def value(table: Table, s: int, a: int) -> float:
    """Q(s, a), in double precision, so that machine code and plain Python round alike."""
    return float(np.float64(table.values[s, a]))


@compiled
def step_size(table: Table, mind: TableMind, s: int, a: int) -> float:
    """Count one more try of this move, and return the α to learn it with."""
    tries = table.visits[s, a]
    table.visits[s, a] = tries + 1
    if mind.alpha_halflife == 0:
        return mind.alpha
    return float(mind.alpha * mind.alpha_halflife / (mind.alpha_halflife + tries))


@compiled
def move_toward(table: Table, mind: TableMind, s: int, a: int, r: float, future: float) -> Update:
    """Q(s, a) ← Q(s, a) + α [r + γ × future − Q(s, a)]. The rules differ in their `future`."""
    old, alpha = value(table, s, a), step_size(table, mind, s, a)
    error = r + mind.gamma * future - old
    table.values[s, a] = old + alpha * error
    return Update(old, future, error, alpha, value(table, s, a))


@compiled
def slot_of(table: Table, state: int) -> np.uint64:
    if not table.hashed:
        if np.uint64(state) >= np.uint64(len(table.slots)):
            raise UserError("the senses gave a state that is outside the range of their facts")
        return np.uint64(state)
    mask = np.uint64(len(table.slots) - 1)
    slot: np.uint64 = np.multiply(np.uint64(state), GOLDEN) >> np.uint64(36) & mask
    while table.slots[slot] != BLANK and table.states[table.slots[slot]] != state:
        slot = (slot + np.uint64(1)) & mask
    return slot


@compiled
def find(table: Table, state: int) -> int:
    return int(np.int64(table.slots[slot_of(table, state)]))


@compiled
def enter(table: Table, state: int) -> int:
    slot = slot_of(table, state)
    if table.slots[slot] == BLANK:
        row = table.used[0]
        table.slots[slot], table.states[row], table.used[0] = row, state, row + 1
        for a in range(table.values.shape[1]):
            table.values[row, a] = table.values[BLANK, a]
    return int(np.int64(table.slots[slot]))


@compiled
def own_row(table: Table, s: int) -> int:
    return s


@compiled
def is_full(table: Table) -> bool:
    """A step can meet two new states, and add one entry to the memory."""
    return bool(table.used[0] + 2 > len(table.states) or table.remembered[0] == len(table.memory))


def index(table: Table, states: NDArray[np.int64], add: bool) -> None:
    """Replace each state by its row."""
    for i, state in enumerate(states):
        known = table.hashed or 0 <= state < len(table.slots)
        states[i] = BLANK if not known else enter(table, state) if add else find(table, state)


@cache
def index_kernel(values: np.dtype[Any]) -> Kernel[[Table, NDArray[np.int64], bool], None]:
    return Kernel(index)


def replace_by_rows(table: Table, states: NDArray[np.int64], add: bool) -> None:
    # Without its actions, every table has the same type, so one compilation serves all.
    index_kernel(table.values.dtype).for_size(len(states))(table._replace(actions=()), states, add)


def objection(space: Space) -> str:
    return "its senses have far too many states for one table" if space.shape else ""


ACCESS = Access(enter, find, own_row, is_full)
TABLE = Representation(
    "table", new_table, lambda space: ACCESS, objection=objection, for_rule=Table.for_rule
)
