"""The usual Q-table, a states × actions array, out of text, JSON or a NumPy file.

These readers only find the values, and any names and labels. `placing` fits them to a task.
"""

import io
import json
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarcade.core.errors import UserError
from qarcade.storage.action_names import columns_named, columns_numbered
from qarcade.storage.reading import decoded, first_bytes, read_bytes
from qarcade.storage.sheet import LARGEST, Row, Sheet, as_name, as_number

Label = tuple[int, ...]  # a state's number, or its facts
LABEL_HEADERS = {"", "state", "states", "index", "unnamed:_0", "observation", "obs"}
ROW_AND_COLUMN = {("row", "col"), ("row", "column"), ("r", "c"), ("y", "x")}
MAX_JSON_BYTES = 100_000_000


@dataclass(frozen=True)
class BareTable:
    values: NDArray[np.floating[Any]]  # the last axis is the actions'
    names: Sequence[str] = ()  # over the columns
    labels: Sequence[Label] | None = None  # beside the rows
    lines: Sequence[int] = ()
    header_line: int = 0
    rows_first: bool = False  # its header says that a label is a row and then a column
    unread: int = 0  # rows past all that the task could have


def is_npy(path: Path) -> bool:
    return first_bytes(path).startswith(np.lib.format.MAGIC_PREFIX)


def is_json(path: Path) -> bool:
    """Not so an array as `print` shows it, which has no commas."""
    start = decoded(first_bytes(path, 4096)).lstrip()
    return start.startswith("{") or (start.startswith("[") and "," in start)


def load_npy(path: Path) -> NDArray[Any]:
    data = io.BytesIO(read_bytes(path))
    try:
        return np.lib.format.read_array(data, allow_pickle=False)
    except Exception as error:  # NumPy, and the parser of its header, fail in many ways
        if "allow_pickle" in str(error):
            raise UserError(
                "it holds pickled objects, which could run code: save an array of numbers, or JSON"
            ) from error
        raise UserError(f"the array is damaged or cut off ({error})") from error


def from_array(array: NDArray[Any]) -> BareTable:
    if array.dtype.kind not in "fiu":
        raise UserError("it holds something other than numbers")
    if array.ndim < 2:
        raise UserError(
            f"it is a single list of {array.size:,} numbers: a Q-table has a row for each state "
            "and a column for each action"
        )
    values = array if array.dtype == np.float32 else array.astype(np.float64)
    _check_sound(values)
    if values.ndim == 2 and values.shape[1] > 1 and _is_index(values[:, 0]):
        return BareTable(values[:, 1:], labels=[(int(label),) for label in values[:, 0]])
    return BareTable(values)


def from_json(path: Path, actions: Sequence[str]) -> BareTable:
    try:
        data = json.loads(decoded(read_bytes(path, MAX_JSON_BYTES)))
    except json.JSONDecodeError as error:
        raise UserError(f"line {error.lineno}: this is not whole JSON ({error.msg})") from error
    except RecursionError as error:
        raise UserError("this JSON is nested too deeply to be a table") from error
    if isinstance(data, dict) and {"format", "arrays"} <= set(data):
        raise UserError("this is a side file, and its table is not beside it")
    if isinstance(data, dict):  # {"q_table": …, "alpha": 0.1}
        tables = [key for key, item in data.items() if _is_nested(item) and not _label(key)]
        data = data[tables[0]] if len(tables) == 1 else data
    if isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        data = {str(row.pop("state", at)): row for at, row in enumerate(data)}
    return _from_mapping(data, actions) if isinstance(data, dict) else from_array(_array_of(data))


def from_sheet(sheet: Sheet, actions: Sequence[str], axes: int, most_rows: int) -> BareTable:
    """`axes` is the number of facts that could label a row together."""
    header, after_line, width = _find_header(sheet)
    named = columns_named(header, actions)
    is_named = len(named) == len(actions)
    is_long = "action" in map(as_name, header) and not is_named  # a line for each state and action
    needed = max(named.values()) + 1 if is_named else width
    if "state" in (titles := [*map(as_name, header)]):
        needed = max(needed, titles.index("state") + 1)

    lines: list[int] = []
    columns: list[list[str]] = [[] for _ in range(needed)]
    unread = 0
    for numbers, chunk in sheet.columns(after_line, needed, width):
        if len(lines) > most_rows * (len(actions) if is_long else 1):
            unread += len(numbers)
            continue
        lines += numbers
        for column, cells in zip(columns, chunk, strict=False):
            column += cells
    if not lines:
        raise UserError(f"line {after_line}: no rows follow the header; is it cut off?")

    if is_long:
        at = titles.index("action")
        states = _labels(columns[:at], titles[:at], lines, axes)[0] or []
        values = sheet.numbers(columns[-1], lines, "the value").tolist()
        return _from_cells(list(zip(map(str, states), columns[at], values, strict=False)))
    if is_named:
        chosen = [named[action] for action in actions]
        others = [at for at in range(needed) if at < min(chosen) or titles[at] == "state"]
    else:
        lead = _count_label_columns(columns, titles, width - len(actions), axes)
        chosen, others = list(range(lead, width)), list(range(lead))
    names = [header[at].strip() for at in chosen] if header else []
    called = names or (actions if len(chosen) == len(actions) else ["a value"] * len(chosen))
    values = [
        sheet.numbers(columns[at], lines, name) for at, name in zip(chosen, called, strict=True)
    ]
    titles = [titles[at] if titles else "" for at in others]
    labels, rows_first = _labels([columns[at] for at in others], titles, lines, axes)
    return BareTable(np.transpose(values), names, labels, lines, after_line, rows_first, unread)


def _find_header(sheet: Sheet) -> tuple[list[str], int, int]:
    """A name for each column, or none; the line after which the rows come; and their width."""
    numeric = [row for row in sheet.head if _count_numbers(row) >= max(2, len(row.cells) // 3)]
    if not numeric:
        raise UserError(f"line {sheet.head[0].line}: this is not a Q-table: no row holds numbers")
    width = Counter(len(row.cells) for row in numeric).most_common(1)[0][0]
    first = next(row for row in numeric if 2 * len(row.cells) > width)
    above = [row for row in sheet.head if row.line < first.line]
    if _is_numbered_header(first):
        header = first
    elif above and len(above[-1].cells) >= max(2, width - 1):
        header = above[-1]
    else:
        return [], first.line - 1, width
    cells = header.cells[1:] if header.cells[0].strip() == "#" else header.cells
    if len(cells) > width and sheet.separator == " ":
        return [], first.line - 1, width  # a title
    cells = [""] * (width - len(cells)) + cells  # R writes no name over its labels
    return cells, header.line, len(cells)


def _count_numbers(row: Row) -> int:
    return sum(not math.isnan(as_number(cell)) for cell in row.cells)


def _is_numbered_header(row: Row) -> bool:
    """As pandas writes it: 0,1,2,3, after the name of any index."""
    cells = [cell.strip() for cell in row.cells]
    while math.isnan(as_number(cells[0])):
        del cells[0]
    if len(cells) < len(row.cells) and not any(map(_label, row.cells[: -len(cells)])):
        return all(map(str.isdigit, cells)) and columns_numbered(cells) is not None
    return {cell.strip() for cell in row.cells} == {*map(str, range(len(row.cells)))}


def _count_label_columns(columns: list[list[str]], titles: list[str], spare: int, axes: int) -> int:
    """How many columns come before the values. `spare` is how many the task has no action for."""
    for at, cells in enumerate(columns[:-1]):
        numbers = np.array([as_number(cell) for cell in cells])
        is_whole = all(map(_label, cells))
        if not (
            (titles and titles[at] in LABEL_HEADERS)
            or _is_index(numbers)
            or np.isnan(numbers).all()
            or (at < spare and is_whole and (len(set(cells)) == len(cells) or 1 < axes <= spare))
        ):
            return at
    return len(columns) - 1


def _is_index(numbers: NDArray[Any]) -> bool:
    """Whole numbers that count the rows in some order, or that only ever rise."""
    if len(numbers) < 4 or not (numbers >= 0).all() or (numbers != np.floor(numbers)).any():
        return False
    counts_rows = numbers.min() <= 1 and (np.diff(np.sort(numbers)) == 1).all()
    return bool(counts_rows or (np.diff(numbers) > 0).all())


def _labels(
    columns: list[list[str]], titles: list[str], lines: list[int], axes: int
) -> tuple[list[Label] | None, bool]:
    """Each row's label, and whether the header says that a row's number comes first."""
    if not columns:
        return None, False
    if "state" in titles:
        columns = [columns[titles.index("state")]]
    elif tuple(titles[:-3:-1]) in ROW_AND_COLUMN:
        columns, titles = columns[:-3:-1], titles[:-3:-1]
    elif len(set(columns[-1])) < len(lines):
        columns = columns[-axes:]
    else:
        columns = columns[-1:]
    labels = []
    for line, cells in zip(lines, zip(*columns, strict=True), strict=True):
        if not all(parts := [*map(_label, cells)]):
            raise UserError(f"line {line}: {','.join(cells)[:40]!r} does not number a state")
        labels.append(sum(parts, ()))
    return labels, tuple(titles[-2:]) in ROW_AND_COLUMN


def _label(cell: str) -> Label:
    """The whole numbers in `7`, `s7` or `(14, 10, True)`. Empty if it is no label."""
    number = math.nan if cell.strip().startswith(("(", "[")) else as_number(cell)
    if not math.isnan(number):
        return (int(number),) if abs(number) < 1e15 and number.is_integer() else ()
    text = re.sub(r"int\d+", "", cell.lower()).replace("true", "1").replace("false", "0")
    return tuple(map(int, re.findall(r"(?:(?<!\w)-)?\d{1,15}", text)))


def _check_sound(values: NDArray[np.floating[Any]]) -> None:
    if not (sound := np.abs(values) <= LARGEST).all():
        place = np.argwhere(~sound)[0].tolist()
        raise UserError(f"{place} is {values[*place]}, not a number that a table can hold")


def _is_nested(item: object) -> bool:
    rows = item.values() if isinstance(item, dict) else item if isinstance(item, list) else []
    return any(isinstance(row, list | dict) for row in rows)


def _array_of(lists: Any) -> NDArray[Any]:
    try:
        return np.array(lists, np.float64)  # which also reads numbers that were written as text
    except (ValueError, TypeError, OverflowError) as error:
        raise UserError("its rows have different lengths, or hold more than numbers") from error


def _from_mapping(data: Mapping[str, Any], actions: Sequence[str]) -> BareTable:
    """{state: [values]}, {state: {action: value}}, {"(state, action)": value}, or by action."""
    cells = []
    for key, row in data.items():
        if isinstance(row, list | dict):
            items = row.items() if isinstance(row, dict) else enumerate(row)
            cells += [(key, str(inner), value) for inner, value in items]
        else:
            state, action = re.sub(r"[,;|:_ ]+(?=[^,;|: ]*$)", "\0", "\0" + key).split("\0")[-2:]
            cells.append((state, action.strip("()[]'\" "), row))
    inner_count = len({action for _, action, _ in cells})
    if len(data) == len(actions) != inner_count:  # pandas puts the columns outermost
        cells = [(inner, key, value) for key, inner, value in cells]
    return _from_cells(cells)


def _from_cells(cells: Sequence[tuple[str, str, Any]]) -> BareTable:
    """From (state, action, value). An action that is left out was never tried, and is worth 0."""
    rows: dict[str, dict[str, Any]] = {}
    for state, action, value in cells:
        if not _label(state):
            raise UserError(f"{state[:40]!r} does not number a state")
        if action in rows.setdefault(state, {}):
            raise UserError(f"state {state[:40]} has two values for action {action[:40]}")
        rows[state][action] = value
    names = list(dict.fromkeys(action for _, action, _ in cells))
    if not rows or len(names) > 255:
        raise UserError("this is not a Q-table: it needs states, each with its actions' values")
    values = _array_of([[row.get(name, 0) for name in names] for row in rows.values()])
    if values.ndim != 2:
        raise UserError("each state must have one number for each action")
    _check_sound(values)
    return BareTable(values, names, [*map(_label, rows)])
