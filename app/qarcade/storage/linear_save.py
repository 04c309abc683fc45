"""A sum of small tables on disk: one CSV, with a line for each row of each small table.

A line names its table, fills in the facts that this table looks at, and leaves the others empty.
The side file has the order of the rows, their visits, and the moves that wait to be learned from.
"""

from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from qarcade.agents.linear_tables import HORIZON, KEY_RANGE, SumOfTables, groups_of, most_rows
from qarcade.agents.table import BLANK
from qarcade.core.errors import UserError
from qarcade.core.space import Fact, Space
from qarcade.storage import qtable, run_state, side_file
from qarcade.storage.csv_text import CHUNK, as_text, csv_chunks
from qarcade.storage.qtable import Contents, Digits
from qarcade.storage.run_state import Arrays, Facts
from qarcade.storage.sheet import Sheet, as_name
from qarcade.training.run import Run

MOVE_FIELDS = ["action", "reward", "future", "is_cut"]
EMPTY_CELLS = {"", "na", "nan"}  # R and pandas can write an empty cell so


def columns_of(space: Space) -> Space:
    """The file's columns: the table's name, then the facts and the actions."""
    names = Fact.among("small_table", *(name for name, _ in groups_of(space)))
    return Space((names, *space.facts), space.actions)


def capture(run: Run) -> tuple[Facts, Arrays]:
    q = cast(SumOfTables, run.q)
    rows, waiting = q.table.filled, int(q.progress[0].waiting)
    arrays: Arrays = {
        "keys": q.table.states[rows],
        "visits": q.table.visits[rows],
        "waiting_rows": q.rows_moved[:waiting],
        **run_state.columns_of("waiting", q.moves[MOVE_FIELDS][:waiting]),
    }
    return {"values_digest": side_file.digest(q.table.values[rows])}, arrays


def restore(run: Run, facts: Facts, arrays: Arrays) -> None:
    """Make the rows in their saved order, with no values yet."""
    q = cast(SumOfTables, run.q)
    keys = run_state.array(arrays, "keys", np.int64, (None,), KEY_RANGE)
    _check_size(q, len(keys))
    table = q.table.with_states(keys)
    if table.used[0] != len(keys) + 1:
        raise UserError("its array 'keys' repeats a row")
    shape = len(keys), len(q.actions)
    table.visits[table.filled] = run_state.array(
        arrays, "visits", np.int64, shape, run_state.MAX_COUNT
    )
    waiting = run_state.fill_columns(
        q.moves[MOVE_FIELDS][: HORIZON - 1], "waiting", arrays, {"action": len(q.actions)}
    )
    q.rows_moved[:waiting] = run_state.array(
        arrays, "waiting_rows", np.uint32, (waiting, len(q.tables)), len(keys) + 1
    )
    q.progress[0].waiting = waiting
    run.q = q._replace(table=table)


def write_csv(run: Run) -> Iterator[bytes]:
    q, space = cast(SumOfTables, run.q), run.setup.senses.space
    layout = columns_of(space)
    names = [*(fact.name for fact in layout.facts), *layout.actions]
    yield ",".join(map(as_text, names)).encode() + b"\n"
    listed = _listed_rows(q)
    for start in range(0, len(listed), CHUNK):
        rows = listed[start : start + CHUNK]
        keys = q.table.states[rows]
        digits = [q.table_of(keys), *(q.digits_of(keys, at) for at in range(len(space.facts)))]
        cells = [_cells(fact, column) for fact, column in zip(layout.facts, digits, strict=True)]
        yield from csv_chunks([*cells, *q.table.values[rows].T], exact=True)


def read_csv(run: Run, sheet: Sheet, facts: Facts) -> bool:
    """Return whether the values differ from those that were saved."""
    q = cast(SumOfTables, run.q)
    contents = _read_rows(q, run.setup.senses.space, sheet)
    side_file.check_rows(q.table.states[_listed_rows(q)], contents.states, sheet.line_count)
    table = q.table
    if (is_new := table.rows_of(contents.states) == BLANK).any():
        _check_size(q, int(table.used[0] - 1 + is_new.sum()))
        table = table.with_more_states(contents.states[is_new])
    table.values[table.rows_of(contents.states)] = contents.values
    run.q = q._replace(table=table)
    return side_file.digest(table.values[table.filled]) != facts.get("values_digest")


def _listed_rows(q: SumOfTables) -> NDArray[np.intp]:
    """In the file's order: table by table."""
    keys = q.table.states[q.table.filled]
    return np.lexsort((keys, q.table_of(keys))) + int(q.table.filled.start)


def _cells(fact: Fact, digits: NDArray[np.integer[Any]]) -> NDArray[np.object_]:
    distinct, places = np.unique(digits, return_inverse=True)
    words = [fact.show(digit) if digit >= 0 else "" for digit in distinct.tolist()]
    if fact.words:
        words = [as_text(as_name(word)) for word in words]
    return np.array(words, object)[places]


def _check_size(q: SumOfTables, rows: int) -> None:
    if rows > most_rows(q):
        raise UserError(f"the small tables have more than the limit of {most_rows(q):,} rows")


def _read_rows(q: SumOfTables, space: Space, sheet: Sheet) -> Contents:
    layout = columns_of(space)
    header = qtable.find_header(sheet, layout)
    if header is None:
        qtable.check_no_column_is_missing(sheet, layout)
        raise UserError(
            f"line {sheet.head[0].line}: no header with the columns small_table, "
            f"{space.facts[0].name} and so on, and {', '.join(space.actions)}"
        )
    room = min(sheet.line_count, most_rows(q))
    keys, numbers = np.zeros((2, room), np.int64)
    values, readers = np.zeros((room, len(space.actions))), list(map(Digits, layout.facts))
    count, needed = 0, 1 + max(*header.facts, *header.actions)
    for lines, columns in sheet.columns(header.line, needed, header.width):
        rows = slice(count, count := count + len(lines))
        _check_size(q, count)
        keys[rows] = _keys(q, layout, readers, [columns[at] for at in header.facts], lines)
        numbers[rows] = lines
        for action, (at, name) in enumerate(zip(header.actions, space.actions, strict=True)):
            values[rows, action] = sheet.numbers(columns[at], lines, name)
    contents = Contents(keys[:count], values[:count], numbers[:count])
    qtable.check_no_twins(contents)
    return contents


def _keys(
    q: SumOfTables,
    layout: Space,
    readers: Sequence[Digits],
    columns: Sequence[Sequence[str]],
    lines: Sequence[int],
) -> NDArray[np.int64]:
    """The keys of some lines, from their columns of the table's name and of the facts."""
    tables = np.array(readers[0].read(columns[0], lines), np.int64)
    keys, all_lines = tables.copy(), np.array(lines)
    for at, (reader, column) in enumerate(zip(readers[1:], columns[1:], strict=True)):
        place_values = q.place_values[tables, at]
        is_seen = place_values > 0
        if not is_seen.any() and not any(column):
            continue
        cells = np.array(column, object)
        digits = reader.read(cells[is_seen].tolist(), all_lines[is_seen].tolist())
        keys[is_seen] += place_values[is_seen] * np.array(digits, np.int64)
        for row in np.flatnonzero(~is_seen & (cells != "")).tolist():
            if as_name(column[row]) not in EMPTY_CELLS:
                raise UserError(
                    f"line {lines[row]}: the table {layout.facts[0].show(tables[row])} does not "
                    f"look at {layout.facts[at + 1].name}, so that cell must be empty"
                )
    return keys
