"""A Q-table as CSV: a header and a row for each state, or the C program's bare 256 × 5 values."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarcade.agents.table import MAX_ROWS, Table
from qarcade.core.errors import UserError
from qarcade.core.space import Fact, Space
from qarcade.games.game import Senses
from qarcade.storage.csv_text import csv_chunks
from qarcade.storage.sheet import Row, Sheet, as_name, as_number

TITLE_ROWS = 10


class Contents(NamedTuple):
    states: NDArray[np.int64]
    values: NDArray[np.float32]
    lines: NDArray[np.int64]


class Layout(NamedTuple):
    header_line: int  # the data comes after it
    facts: list[tuple[int, Fact]]  # each with its column
    actions: list[int]
    width: int


def listed_states(table: Table, senses: Senses) -> NDArray[np.int64]:
    """The states that the file lists, in its order: sorted by the first column, then the next."""
    if senses.headerless:
        return np.arange(senses.space.state_count)
    states, space = table.states[table.filled], senses.space
    backwards = Space(space.facts[::-1], space.actions)
    return states[np.argsort(backwards.pack(space.unpack(states)[:, ::-1]))]


def write_table(table: Table, senses: Senses) -> Iterator[bytes]:
    space, states = senses.space, listed_states(table, senses)
    columns = list(table.look_up(states).T)
    if not senses.headerless:
        yield ",".join([*(fact.name for fact in space.facts), *space.actions]).encode() + b"\n"
        columns[:0] = [
            np.array([as_name(word) for word in fact.words], object)[digits]
            if fact.words
            else digits + fact.low
            for fact, digits in zip(space.facts, space.unpack(states).T, strict=True)
        ]
    yield from csv_chunks(columns)


def recognise(sheet: Sheet, candidates: Sequence[Senses]) -> Senses | None:
    """The senses whose columns the header names, or else those that need no header."""
    named = [senses for senses in candidates if _named_layout(sheet, senses.space)]
    if named:
        return max(named, key=lambda senses: len(senses.space.facts))
    for senses, row in product(candidates, sheet.head[:TITLE_ROWS]):
        names, wanted = {*map(as_name, row.cells)}, _column_names(senses.space)
        if len(missing := [name for name in wanted if name not in names]) == 1:
            raise UserError(f"line {row.line}: the header has no column {missing[0]}")
    return next((senses for senses in candidates if senses.headerless), None)


def read_table(sheet: Sheet, senses: Senses) -> Contents:
    space = senses.space
    layout = _named_layout(sheet, space) or (senses.headerless and _bare_layout(sheet, space))
    if not layout:
        names = ", ".join(_column_names(space))
        raise UserError(f"line {sheet.head[0].line}: no header with the columns {names}")
    places = Space(tuple(fact for _, fact in layout.facts), ())
    parts = [
        Contents(
            np.zeros(0, np.int64),
            np.zeros((0, len(space.actions)), np.float32),
            np.zeros(0, np.int64),
        )
    ]
    count, readers = 0, {at: Digits(fact) for at, fact in layout.facts}
    needed = 1 + max(*layout.actions, *(at for at, _ in layout.facts), 0)
    for lines, columns in sheet.columns(layout.header_line, needed, layout.width):
        digits = [reader.read(columns[at], lines) for at, reader in readers.items()]
        states = places.pack(np.transpose(digits)) if digits else count + np.arange(len(lines))
        named = zip(layout.actions, space.actions, strict=True)
        values = [sheet.numbers(columns[at], lines, name) for at, name in named]
        parts.append(Contents(states, np.transpose(values).astype(np.float32), np.array(lines)))
        count += len(lines)
        if count > MAX_ROWS:
            raise UserError(f"the table has more than the limit of {MAX_ROWS:,} rows")
    contents = Contents(*map(np.concatenate, zip(*parts, strict=True)))

    order = np.argsort(contents.states, kind="stable")
    if len(twins := np.flatnonzero(np.diff(contents.states[order]) == 0)):
        first, again = contents.lines[order[twins[0] : twins[0] + 2]]
        raise UserError(f"line {again}: this state is already on line {first}")
    if senses.headerless and count != space.state_count:
        cause = "it is cut off, or rows are missing" if count < space.state_count else "too many"
        raise UserError(
            f"line {contents.lines[-1] if count else layout.header_line}: the table ends after "
            f"{count} rows, but it needs {space.state_count}: {cause}"
        )
    return contents


class Digits(dict[str, int]):
    """What each way of writing one fact stands for, worked out when it is first met."""

    def __init__(self, fact: Fact) -> None:
        self._fact, self._words = fact, [as_name(word) for word in fact.words]

    def __missing__(self, cell: str) -> int:
        fact, words = self._fact, self._words
        if words:
            digit = words.index(as_name(cell)) if as_name(cell) in words else math.nan
        else:
            digit = as_number(cell) - fact.low
        if not (0 <= digit < fact.size and digit == int(digit)):
            raise KeyError(cell)
        return self.setdefault(cell, int(digit))

    def read(self, cells: Sequence[str], lines: Sequence[int]) -> list[int]:
        try:
            return list(map(self.__getitem__, cells))
        except KeyError as error:
            fact, cell = self._fact, error.args[0]
            allowed = ", ".join(self._words) or f"{fact.low} to {fact.low + fact.size - 1}"
            raise UserError(
                f"line {lines[cells.index(cell)]}: {fact.name} cannot be {cell.strip()[:40]!r}, "
                f"only {allowed}"
            ) from None


def _column_names(space: Space) -> list[str]:
    return [as_name(name) for name in (*(fact.name for fact in space.facts), *space.actions)]


def _named_layout(sheet: Sheet, space: Space) -> Layout | None:
    for row in sheet.head:
        if columns := _find_columns(row, _column_names(space)):
            unnamed = _unnamed_labels(row, [each for each in sheet.head if each.line > row.line])
            columns = [column + unnamed for column in columns]
            facts = list(zip(columns, space.facts, strict=False))
            return Layout(row.line, facts, columns[len(facts) :], len(row.cells) + unnamed)
    return None


def _unnamed_labels(header: Row, rows: list[Row]) -> int:
    """1 if every row starts with a label that the header skips, as R writes them."""
    return int(bool(rows) and all(len(row.cells) == len(header.cells) + 1 for row in rows))


def _find_columns(row: Row, wanted: list[str]) -> list[int] | None:
    names = [name for cell in row.cells if (name := as_name(cell)) or cell.strip() != "#"]
    if not set(wanted) <= set(names):
        return None
    if repeated := [name for name in wanted if names.count(name) > 1]:
        raise UserError(f"line {row.line}: two columns are called {repeated[0]}")
    return [names.index(name) for name in wanted]


def _bare_layout(sheet: Sheet, space: Space) -> Layout:
    """Columns of values, perhaps after row labels, perhaps under action names or numbers."""
    count = len(space.actions)
    numeric = [row for row in sheet.head if _is_mostly_numbers(row.cells, count)]
    if not numeric:
        raise UserError(f"line {sheet.head[0].line}: this is not a Q-table of any game or preset")
    first, width = numeric[0], Counter(len(row.cells) for row in numeric).most_common(1)[0][0]
    above = [row for row in sheet.head if row.line < first.line]
    header_line, actions, label = first.line - 1, list(range(width - count, width)), 0

    names = [as_name(action) for action in space.actions]
    if columns := _find_columns(first, [str(action) for action in range(count)]):  # from pandas
        header_line, actions = first.line, columns
    elif above and len({*names} & {as_name(cell) for cell in above[-1].cells}) > 1:
        header = above[-1]
        if not (columns := _find_columns(header, names)):
            raise UserError(f"line {header.line}: the header must name {', '.join(space.actions)}")
        unnamed = _unnamed_labels(header, numeric)
        actions = [column + unnamed for column in columns]
        label = (_find_columns(header, ["state"]) or [0])[0]
    elif not count <= width <= count + 1:
        raise UserError(
            f"line {first.line}: {width} columns and no header that is known; "
            f"a table without a header has {count}"
        )
    facts = [(label, Fact("the row's label", space.state_count))] if label not in actions else []
    return Layout(header_line, facts, actions, max(width, max(actions) + 1))


def _is_mostly_numbers(cells: list[str], count: int) -> bool:
    numbers = sum(not math.isnan(as_number(cell)) for cell in cells)
    return 2 * numbers > max(count, len(cells))
