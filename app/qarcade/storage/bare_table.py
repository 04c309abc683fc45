"""The usual Q-table: a states × actions array, perhaps with names and labels.

Readers only find what a file holds. `placing` then fits that to a task.
"""

import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarcade.core.errors import UserError
from qarcade.storage.reading import first_bytes, read_bytes
from qarcade.storage.sheet import LARGEST, as_number

Label = tuple[int, ...]  # a state's number, or its facts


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


def from_array(array: NDArray[Any], may_have_index: bool = True) -> BareTable:
    if array.dtype.kind not in "fiu":
        raise UserError("it holds something other than numbers")
    if array.ndim < 2:
        raise UserError(
            f"it is a single list of {array.size:,} numbers: a Q-table has a row for each state "
            "and a column for each action"
        )
    values = array if array.dtype == np.float32 else array.astype(np.float64)
    check_sound(values)
    if may_have_index and values.ndim == 2 and values.shape[1] > 1:
        for at in (0, -1):
            if is_index(values[:, at]):
                labels = [(int(label),) for label in values[:, at]]
                return BareTable(np.delete(values, at, axis=1), labels=labels)
    return BareTable(values)


def is_index(numbers: NDArray[Any]) -> bool:
    """Whether they count the rows, from 0 or from 1, in any order."""
    ordered = np.sort(numbers)
    return len(numbers) >= 4 and ordered[0] in (0, 1) and bool((np.diff(ordered) == 1).all())


def label_in(cell: str) -> Label:
    """The whole numbers in `7`, `s7` or `(14, 10, True)`. Empty if it is no label."""
    number = math.nan if cell.strip().startswith(("(", "[")) else as_number(cell)
    if not math.isnan(number):
        return (int(number),) if abs(number) < 1e15 and number.is_integer() else ()
    text = re.sub(r"int\d+", "", cell.lower()).replace("true", "1").replace("false", "0")
    return tuple(map(int, re.findall(r"(?:(?<!\w)-)?\d{1,15}", text)))


def check_sound(values: NDArray[np.floating[Any]]) -> None:
    if not (sound := np.abs(values) <= LARGEST).all():
        place = np.argwhere(~sound)[0].tolist()
        raise UserError(f"{place} is {values[*place]}, not a number that a table can hold")


def array_of(lists: Any) -> NDArray[Any]:
    try:
        return np.array(lists, np.float64)  # which also reads numbers that were written as text
    except (ValueError, TypeError, OverflowError) as error:
        raise UserError("its rows have different lengths, or hold more than numbers") from error


def from_cells(cells: Sequence[tuple[str, str, Any]]) -> BareTable:
    """From (state, action, value). An action that is left out was never tried, and is worth 0."""
    rows: dict[str, dict[str, Any]] = {}
    for state, action, value in cells:
        if not label_in(state):
            raise UserError(f"{state[:40]!r} does not number a state")
        if action in rows.setdefault(state, {}):
            raise UserError(f"state {state[:40]} has two values for action {action[:40]}")
        rows[state][action] = value
    names = list(dict.fromkeys(action for _, action, _ in cells))
    if not rows or len(names) > 255:
        raise UserError("this is not a Q-table: it needs states, each with its actions' values")
    values = array_of([[row.get(name, 0) for name in names] for row in rows.values()])
    if values.ndim != 2:
        raise UserError("each state must have one number for each action")
    check_sound(values)
    return BareTable(values, names, [*map(label_in, rows)])
