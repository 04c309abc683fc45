"""Q as a sum of small tables: linear function approximation (Sutton & Barto, sections 9.5, 10.1).

Each small table looks at a few facts, and so picks one of its rows. Q(s, ·) is the sum of those
rows. States that agree on those few facts share the row, so what is learned in one state carries
over to others that were never met.

The rows of all the small tables are kept in one `Table`, under keys that tell them apart.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qarcade.agents import table
from qarcade.agents.agent import Access, Agent, Representation
from qarcade.agents.table import BLANK, MAX_ROWS, Table, TableMind
from qarcade.core.compiling import compiled, natural
from qarcade.core.errors import UserError
from qarcade.core.record import Floats, Ints, Record, Rows, copy_of_rows
from qarcade.core.space import Fact, Space

HORIZON = 64  # the moves that are learned from together
KEY_RANGE = 2**62
MAX_CELLS = 40_000_000  # rows × columns, which keeps a saved file well within what can be opened


class Move(Record):
    """One move that waits to be learned from."""

    action: int
    reward: float
    future: float  # max Q(S′,·)
    is_cut: bool  # the next move says nothing about this one: it was random, or in another game
    target: float  # the λ-return
    old: float  # Q(S,A), just before it was learned from


class Progress(Record):
    waiting: int  # moves
    learned: int  # how many moves were learned from last time
    newest: int  # the latest `s`, which is 0 and 1 in turn


class SumOfTables(NamedTuple):
    table: Table
    # A key's lowest digit is the number of its small table. The others are that table's facts.
    place_values: NDArray[np.int64]  # [small table, fact]: 0 if it does not look at that fact
    sizes: NDArray[np.int64]  # [fact]
    is_packed: bool  # whether a state is one number, and not a vector

    keys: NDArray[np.int64]  # [small table]: room to work in
    rows: NDArray[np.uint32]  # [s, small table]: the rows that the state picks
    values: NDArray[np.float32]  # [s, action]: their sum

    moves: Rows  # [t]
    rows_moved: NDArray[np.uint32]  # [t, small table]
    changes: NDArray[np.float32]  # [t, small table]: what learning added, for the window to show
    progress: Rows  # one record

    tables: tuple[int, ...]  # 0, 1, 2 and so on, like `actions`
    actions: tuple[int, ...]

    def keys_of(self, states: ArrayLike) -> NDArray[np.int64]:
        """The key that each state has in each small table, along a last axis."""
        digits = np.asarray(states, np.int64)
        if self.is_packed:
            digits = digits[..., None] // np.cumprod([1, *self.sizes[:-1]]) % self.sizes
        return np.asarray(digits @ self.place_values.T + self.tables)

    def table_of(self, keys: Ints) -> Ints:
        return keys % len(self.tables)

    def digits_of(self, keys: Ints, fact: int) -> NDArray[np.int64]:
        """One fact's digit in each key, or -1 where the key's table does not look at it."""
        place_values = self.place_values[self.table_of(keys), fact]
        digits = keys // np.maximum(place_values, 1) % self.sizes[fact]
        return np.where(place_values > 0, digits, -1)

    def terms(self, states: ArrayLike) -> Floats:
        """What each small table adds to each action, as [..., small table, action]."""
        return self.table.look_up(self.keys_of(states))

    def look_up(self, states: ArrayLike) -> Floats:
        # In the order that `add_up` takes, and so with the same rounding.
        return np.cumsum(self.terms(states), axis=-2)[..., -1, :]

    def experience(self) -> tuple[Ints, Ints]:
        """It keeps no list of states, but the latest ones can be read back from their rows."""
        progress = self.progress[0]
        keys = self.table.states[self.rows_moved[: max(progress.waiting, progress.learned)]]
        columns = [self.digits_of(keys, fact).max(axis=1) for fact in range(len(self.sizes))]
        states = np.maximum(np.column_stack(columns), 0)
        if self.is_packed:
            states = states @ np.cumprod([1, *self.sizes[:-1]])
        return np.unique(states, axis=0, return_counts=True)

    def with_room(self) -> Self:
        if not is_full(self):
            return self
        if rows_after_a_step(self) > (limit := most_rows(self)):
            raise UserError(f"the small tables have reached their limit of {limit:,} rows")
        return self._replace(table=self.table.with_more_states([], room=2 * len(self.tables) + 1))

    def forget_game(self) -> None:
        """The next move belongs to another game. Those that wait are still worth learning from."""
        if waiting := self.progress[0].waiting:
            self.moves[waiting - 1].is_cut = True

    def for_a_player(self) -> Self:
        """The same tables, with room of its own to add them up in."""
        return self._replace(
            keys=self.keys.copy(), rows=self.rows.copy(), values=self.values.copy()
        )

    def duplicate(self) -> Self:
        return self.for_a_player()._replace(
            table=self.table.duplicate(),
            moves=copy_of_rows(self.moves),
            rows_moved=self.rows_moved.copy(),
            changes=self.changes.copy(),
            progress=copy_of_rows(self.progress),
        )

    def is_sound(self) -> bool:
        return self.table.is_sound()


def groups_of(space: Space) -> tuple[tuple[str, tuple[int, ...]], ...]:
    """Unless the senses say otherwise, each fact gets a table, and so does a packed state."""
    if space.groups:
        return space.groups
    alone = tuple((fact.name, (place,)) for place, fact in enumerate(space.facts))
    if space.shape or len(alone) == 1:
        return alone
    return (*alone, ("whole state", tuple(range(len(alone)))))


def place_values_of(space: Space) -> NDArray[np.int64]:
    groups = groups_of(space)
    place_values = np.zeros((len(groups), len(space.facts)), np.int64)
    for number, (_, members) in enumerate(groups):
        bases = [len(groups), *(space.facts[fact].size for fact in members[:-1])]
        place_values[number, list(members)] = np.cumprod(bases)
    return place_values


def new_sum(space: Space, mind: TableMind, agent: Agent) -> SumOfTables:
    count = len(groups_of(space))
    every_row = table.new_table(Space((Fact("key", KEY_RANGE),), space.actions), mind, agent)
    every_row.values[BLANK] /= count  # so that an untried move's rows add up to the initial value
    return SumOfTables(
        table=every_row,
        place_values=place_values_of(space),
        sizes=space.sizes,
        is_packed=not space.shape,
        keys=np.zeros(count, np.int64),
        rows=np.zeros((2, count), np.uint32),
        values=np.zeros((2, len(space.actions)), np.float32),
        moves=Move.many(HORIZON),
        rows_moved=np.zeros((HORIZON, count), np.uint32),
        changes=np.zeros((HORIZON, count), np.float32),
        progress=Progress.many(1),
        tables=tuple(range(count)),
        actions=tuple(range(len(space.actions))),
    )


@compiled
def value_of(q: SumOfTables, rows: NDArray[np.uint32], a: int) -> float:
    """Q(s, a): the sum of what the state's rows hold for this action."""
    total = np.float32(0)
    for k in range(len(q.tables)):
        total += q.table.values[rows[k], a]
    return float(total)


@compiled
def add_up(q: SumOfTables, s: int) -> None:
    for a in range(len(q.actions)):
        q.values[s, a] = value_of(q, q.rows[s], a)


@compiled
def most_rows(q: SumOfTables) -> int:
    return min(MAX_ROWS, MAX_CELLS // (len(q.sizes) + len(q.actions)))


@compiled
def rows_after_a_step(q: SumOfTables) -> int:
    """At most: a step can meet two new states."""
    return int(q.table.used[0] + 2 * len(q.tables))


@compiled
def is_full(q: SumOfTables) -> bool:
    if not q.table.values.shape[1] == q.table.visits.shape[1] == len(q.actions):
        return True  # never so, but asking tells the compiler a row's length
    return bool(rows_after_a_step(q) > min(len(q.table.states), most_rows(q)))


def written_out(space: Space) -> Callable[[SumOfTables, Any], None]:
    """`keys_of` for compiled code, with a line for each table. That is faster than a loop.

    A line reads like `q.keys[2] = 2 + fact_4 * 16 + fact_7 * 96`.
    """
    lines = ["def work_out_keys(q, state):"]
    lines += [f"    fact_{i} = int(digit(state, {i}))" for i in range(len(space.facts))]
    for k, place_values in enumerate(place_values_of(space).tolist()):
        terms = [f"fact_{i} * {worth}" for i, worth in enumerate(place_values) if worth]
        lines.append(f"    q.keys[{k}] = {k} + {' + '.join(terms)}")
    namespace: dict[str, Any] = {"__name__": __name__, "digit": space.digit}
    exec("\n".join(lines), namespace)
    work_out_keys: Callable[[SumOfTables, Any], None] = namespace["work_out_keys"]
    work_out_keys.__qualname__ = "written_out.<locals>.work_out_keys"  # one of many of that name
    return compiled(work_out_keys)


@lru_cache(maxsize=64)
def access(space: Space) -> Access:
    work_out_keys = written_out(space)

    @compiled
    def enter(q: SumOfTables, state: Any) -> int:
        s = q.progress[0].newest = natural(1 - q.progress[0].newest)
        work_out_keys(q, state)
        for k in range(len(q.tables)):
            q.rows[s, k] = table.enter(q.table, q.keys[k])
        add_up(q, s)
        return s

    @compiled
    def find(q: SumOfTables, state: Any) -> int:
        work_out_keys(q, state)
        for k in range(len(q.tables)):
            q.rows[0, k] = table.find(q.table, q.keys[k])
        add_up(q, 0)
        return 0

    return Access(enter, find, table.own_row, is_full)


def objection(space: Space) -> str:
    groups = groups_of(space)
    for name, members in groups:
        rows = math.prod(space.facts[fact].size for fact in members)
        if rows == 0:
            return "its facts can be any number, and a table needs whole ones"
        if rows * len(groups) > KEY_RANGE:
            return f"its table {name!r} has too many possible rows"
    return ""


SUM_OF_TABLES = Representation(
    "linear",
    new_sum,
    access,
    takes="digits",
    objection=objection,
    for_a_player=SumOfTables.for_a_player,
)
