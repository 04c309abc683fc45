"""A tabular agent on disk. Its CSV or .npy holds the values, and a side file the rest."""

import io
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from qarcade.agents.table import BLANK, Table
from qarcade.core.errors import UserError
from qarcade.games import GAMES
from qarcade.storage import (
    bare_table,
    bare_text,
    qtable,
    rule_memory,
    run_state,
    side_file,
)
from qarcade.storage.bare_table import BareTable
from qarcade.storage.csv_text import csv_chunks
from qarcade.storage.numbering import Numbering, layout_of, numbering_of
from qarcade.storage.placing import check_whole, place
from qarcade.storage.qtable import Contents, stored
from qarcade.storage.run_state import Arrays, Facts
from qarcade.storage.sheet import Sheet
from qarcade.training.run import Run
from qarcade.training.setup import Setup


class Listing(NamedTuple):
    states: NDArray[np.int64]
    values: NDArray[np.float32]
    visits: NDArray[np.int64]


def capture(run: Run) -> tuple[Facts, Arrays]:
    table, layout = cast(Table, run.q), layout_of(run.setup)
    rows = table.filled
    arrays = {
        "states": table.states[rows],
        "visits": table.visits[rows],
        **rule_memory.capture(table, run.setup.agent),
    }
    # These show up rows that were sorted, and keep the squares that a smaller map has lost.
    if layout.headerless or layout.grid:
        arrays["values"] = stored(table.values[rows])
    return {"values_digest": _digest(table)}, arrays


def restore(run: Run, facts: Facts, arrays: Arrays) -> None:
    """Make the table's rows in their saved order, with their visits and the rule's memory."""
    setup = run.setup
    states = run_state.array(arrays, "states", np.int64, (None,), setup.senses.space.state_count)
    table = cast(Table, run.q).with_states(states)
    if table.used[0] != len(states) + 1:
        raise UserError("its array 'states' repeats a state")
    shape, rows = (len(states), table.values.shape[1]), table.filled
    table.visits[rows] = run_state.array(arrays, "visits", np.int64, shape, run_state.MAX_COUNT)
    if "values" in arrays:
        table.values[rows] = run_state.array(arrays, "values", np.float32, shape)
    run.q = rule_memory.restore(table, setup.agent, arrays)


def write_csv(run: Run) -> Iterator[bytes]:
    if layout_of(run.setup).headerless:
        return csv_chunks(list(full_array(run).T))
    return qtable.write_named(cast(Table, run.q), run.setup.senses.space)


def write_npy(run: Run) -> Iterator[bytes]:
    """The full array or, where states are too many for that, a record for each row of the CSV."""
    file = io.BytesIO()
    np.save(file, full_array(run) if numbering_of(run.setup) else _records(run), allow_pickle=False)
    yield file.getvalue()


def full_array(run: Run) -> NDArray[np.float32]:
    """Every state's values, visited or not, in the task's own order."""
    table, numbering = cast(Table, run.q), numbering_of(run.setup)
    if numbering is None:
        raise UserError(f"{run.setup.title} has too many possible states to list them all")
    return stored(table.look_up(numbering.states))


def listing(run: Run) -> Listing:
    """In the file's order, but with every state if the rows' numbers could be taken for states."""
    table, space, numbering = cast(Table, run.q), run.setup.senses.space, numbering_of(run.setup)
    if numbering and (len(space.facts) == 1 or layout_of(run.setup).headerless):
        states, rows = numbering.states, table.rows_of(numbering.states)
    else:
        rows = qtable.listed_rows(table, space)
        states = table.states[rows]
    return Listing(states, stored(table.values[rows]), table.visits[rows])


def read_csv(run: Run, sheet: Sheet, facts: Facts) -> bool:
    """There are no facts if it came with no side file."""
    table, setup = cast(Table, run.q), run.setup
    space, numbering = setup.senses.space, numbering_of(setup)
    lists_all = layout_of(setup).headerless
    # The actions over a single fact's values may be named by numbers, or in another language.
    if numbering and (lists_all or len(space.facts) == 1) and not qtable.find_header(sheet, space):
        _check_no_other_senses(sheet, setup)
        bare = bare_text.from_sheet(sheet, space.actions, 1, numbering.states.size)
        contents = _placed(bare, setup, numbering)
        if lists_all:
            check_whole(bare, setup, numbering)
            return _take(run, contents, facts, lists_all)
    else:
        contents = qtable.read_named(sheet, space)
    listed = table.states[qtable.listed_rows(table, space)]
    side_file.check_rows(listed, contents.states, sheet.line_count)
    table.values[table.filled] = table.values[BLANK]  # a row that was removed is untried again
    return _take(run, contents, facts, lists_all=False)


def read_npy(run: Run, path: Path, facts: Facts) -> bool:
    array, numbering = bare_table.load_npy(path), numbering_of(run.setup)
    if array.dtype.names or numbering is None:
        return read_csv(run, sheet_of_records(array), facts)
    contents = _placed(bare_table.from_array(array, may_have_index=False), run.setup, numbering)
    return _take(run, contents, facts, lists_all=True)


def sheet_of_records(records: NDArray[Any]) -> Sheet:
    names = records.dtype.names
    if not names or records.ndim != 1 or any(records[name].ndim != 1 for name in names):
        raise UserError("it must have a record for each state, with named facts and actions")
    chunks = [
        ",".join(names).encode() + b"\n",
        *csv_chunks([records[name] for name in names]),
    ]
    return Sheet(lambda: map(bytes.decode, chunks))


def fill(run: Run, contents: Contents, lists_all: bool) -> None:
    """Put the values in the run's table. If every state is listed, untried ones get no row."""
    table = cast(Table, run.q)
    is_new = _new_rows(table, contents, lists_all)
    if is_new.any():
        run.q = table = table.with_more_states(contents.states[is_new])
    rows = table.rows_of(contents.states)
    table.values[rows[rows != BLANK]] = stored(contents.values[rows != BLANK])


def _records(run: Run) -> NDArray[Any]:
    table, space = cast(Table, run.q), run.setup.senses.space
    rows = qtable.listed_rows(table, space)
    columns = [*qtable.fact_columns(space, table.states[rows]), *stored(table.values[rows]).T]
    names = [*(fact.name for fact in space.facts), *space.actions]
    return np.rec.fromarrays(columns, [*zip(names, (each.dtype for each in columns), strict=True)])


def _check_no_other_senses(sheet: Sheet, setup: Setup) -> None:
    spaces = [preset.senses.space for game in GAMES.values() for preset in game.presets]
    if any(qtable.find_header(sheet, space) for space in spaces):
        raise UserError(f"its columns are not those of {setup.title}, which its side file names")


def _placed(bare: BareTable, setup: Setup, numbering: Numbering) -> Contents:
    return place(bare, setup, numbering, order=setup.senses.space.actions)[0]


def _take(run: Run, contents: Contents, facts: Facts, lists_all: bool) -> bool:
    """Fill a restored table, and return whether its values differ from those that were saved."""
    table = cast(Table, run.q)
    is_new = _new_rows(table, contents, lists_all)
    if facts:  # without them, the world that it was trained in is not known
        _check_possible(run.setup, contents.states[is_new], contents.lines[is_new])
    looks_sorted = lists_all and layout_of(run.setup).headerless and _looks_sorted(table, contents)
    fill(run, contents, lists_all)
    is_edited = _digest(cast(Table, run.q)) != facts.get("values_digest")
    if is_edited and looks_sorted:
        raise UserError(
            "its rows were sorted or moved, but a row's place says which state it is; "
            f"undo that or, {side_file.ADVICE}"
        )
    return is_edited


def _digest(table: Table) -> str:
    return side_file.digest(stored(table.values[table.filled]))


def _new_rows(table: Table, contents: Contents, lists_all: bool) -> NDArray[np.bool_]:
    is_new: NDArray[np.bool_] = table.rows_of(contents.states) == BLANK
    if lists_all:
        is_new &= _differ_from_blank(table, contents).any(axis=1)
    return is_new


def _differ_from_blank(table: Table, contents: Contents) -> NDArray[np.bool_]:
    return np.asarray(stored(contents.values) != table.values[BLANK])


def _check_possible(setup: Setup, states: NDArray[np.int64], lines: NDArray[np.int64]) -> None:
    space = setup.senses.space
    ceilings = setup.senses.ceilings(setup.values) if setup.senses.ceilings else {}
    for fact, column in zip(space.facts, space.unpack(states).T, strict=True):
        if fact.name in ceilings and (over := column + fact.low > int(ceilings[fact.name])).any():
            most = ceilings[fact.name]
            raise UserError(
                f"line {lines[over][0]}: impossible state, as {fact.name} is at most {most}"
            )


def _looks_sorted(saved: Table, contents: Contents) -> bool:
    """A line's place says which state it is. An edit makes new lines; sorting moves old ones."""
    rows = saved.rows_of(contents.states)
    # Values have strayed to moves that were never tried, though there are no more of them.
    is_set, was_tried = _differ_from_blank(saved, contents), saved.visits[rows] > 0
    strays = (is_set & ~was_tried).any(axis=1).sum()
    if is_set.sum() <= was_tried.sum() and strays > max(2, is_set.any(axis=1).sum() / 5):
        return True
    # Or the lines that changed are the old ones again, as far as a spreadsheet's rounding shows.
    with np.errstate(over="ignore"):
        before, after = (each.astype(np.float16) for each in (saved.values[rows], contents.values))
    differs = (before != after).any(axis=1)
    old, new = (Counter(map(tuple, each[differs].tolist())) for each in (before, after))
    return bool((old & new).total() > max(2, 0.8 * differs.sum()))
