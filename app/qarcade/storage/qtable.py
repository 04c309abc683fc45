"""A Q-table as CSV: a header that names the facts and the actions, and a row for each state."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarcade.agents.table import MAX_ROWS, Table
from qarcade.core.errors import UserError
from qarcade.core.space import Fact, Space
from qarcade.own.vocabulary import OpenFact
from qarcade.storage.csv_text import CHUNK, csv_chunks
from qarcade.storage.sheet import Row, Sheet, as_name, as_number

TITLE_ROWS = 10
SPARE_ROWS = 4  # the step that fills a table can take it just past its limit


class Contents(NamedTuple):
    states: NDArray[np.int64]
    values: NDArray[np.floating[Any]]
    lines: NDArray[np.int64]


class Header(NamedTuple):
    line: int
    facts: list[int]  # their columns
    actions: list[int]
    width: int


def listed_rows(table: Table, space: Space) -> NDArray[np.intp]:
    """The table's rows in the file's order: sorted by the first column, then by the next."""
    return space.sorting_order(table.states[table.filled]) + int(table.filled.start)


def stored(values: NDArray[Any]) -> NDArray[np.float32]:
    """A table holds 32-bit values, though a user's `update` is shown them with 64."""
    return values.astype(np.float32, copy=False)


def fact_columns(space: Space, states: NDArray[np.int64]) -> list[NDArray[Any]]:
    """Each fact's cells, as numbers or as words."""
    return [*map(_cells_of, space.facts, space.unpack(states).T)]


def _cells_of(fact: Fact, digits: NDArray[np.int64]) -> NDArray[Any]:
    if isinstance(fact, OpenFact):
        return np.array([fact.show(digit) for digit in digits.tolist()], str)
    if fact.words:
        return np.array([as_name(word) for word in fact.words])[digits]
    return digits + fact.low


def write_named(table: Table, space: Space) -> Iterator[bytes]:
    yield ",".join([*(fact.name for fact in space.facts), *space.actions]).encode() + b"\n"
    listed = listed_rows(table, space)
    for start in range(0, len(listed), CHUNK):
        rows = listed[start : start + CHUNK]
        columns = [*fact_columns(space, table.states[rows]), *stored(table.values[rows]).T]
        yield from csv_chunks(columns)


def find_header(sheet: Sheet, space: Space) -> Header | None:
    names = _column_names(space)
    for row in sheet.rows_with_words:
        if columns := find_columns(row, names):
            unnamed = _unnamed_labels(row, [each for each in sheet.head if each.line > row.line])
            columns, count = [column + unnamed for column in columns], len(space.facts)
            return Header(row.line, columns[:count], columns[count:], len(row.cells) + unnamed)
    return None


def check_no_column_is_missing(sheet: Sheet, space: Space) -> None:
    """Explain a header that has all the columns but one."""
    for row in sheet.rows_with_words[:TITLE_ROWS]:
        names = {*map(as_name, row.cells)}
        missing = [name for name in _column_names(space) if name not in names]
        if len(missing) == 1 and len(space.facts) > 1:
            raise UserError(f"line {row.line}: the header has no column {missing[0]}")


def read_named(sheet: Sheet, space: Space) -> Contents:
    header = find_header(sheet, space)
    if header is None:
        check_no_column_is_missing(sheet, space)
        names = ", ".join(_column_names(space))
        raise UserError(f"line {sheet.head[0].line}: no header with the columns {names}")
    room = min(sheet.line_count, MAX_ROWS + SPARE_ROWS)
    states, numbers = np.zeros((2, room), np.int64)
    values = np.zeros((room, len(space.actions)), np.float32)
    count, readers = 0, dict(zip(header.facts, map(Digits, space.facts), strict=True))
    needed = 1 + max(*header.actions, *header.facts)
    for lines, columns in sheet.columns(header.line, needed, header.width):
        rows = slice(count, count := count + len(lines))
        if count > room:
            raise UserError(f"the table has more than the limit of {MAX_ROWS:,} rows")
        digits = [reader.read(columns[at], lines) for at, reader in readers.items()]
        states[rows], numbers[rows] = space.pack(np.transpose(digits)), lines
        for action, (at, name) in enumerate(zip(header.actions, space.actions, strict=True)):
            values[rows, action] = sheet.numbers(columns[at], lines, name)
    contents = Contents(states[:count], values[:count], numbers[:count])
    check_no_twins(contents)
    return contents


def check_no_twins(contents: Contents) -> None:
    order = np.argsort(contents.states, kind="stable")
    if len(twins := np.flatnonzero(np.diff(contents.states[order]) == 0)):
        first, again = contents.lines[order[twins[0] : twins[0] + 2]]
        raise UserError(f"line {again}: this state is already on line {first}")


class Digits(dict[str, int]):
    """What each way of writing one fact stands for, worked out when it is first met."""

    def __init__(self, fact: Fact) -> None:
        self._fact, self._words = fact, [as_name(word) for word in fact.words]

    def __missing__(self, cell: str) -> int:
        fact, words = self._fact, self._words
        if isinstance(fact, OpenFact):
            return self.setdefault(cell, fact.read_cell(cell))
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


def _unnamed_labels(header: Row, rows: list[Row]) -> int:
    """1 if every row starts with a label that the header skips, as R writes them."""
    return int(bool(rows) and all(len(row.cells) == len(header.cells) + 1 for row in rows))


def find_columns(row: Row, wanted: list[str]) -> list[int] | None:
    """Where each name is, or None if one is missing."""
    names = [name for cell in row.cells if (name := as_name(cell)) or cell.strip() != "#"]
    if not set(wanted) <= set(names):
        return None
    if repeated := [name for name in wanted if names.count(name) > 1]:
        raise UserError(f"line {row.line}: two columns are called {repeated[0]}")
    return [names.index(name) for name in wanted]
