"""A bare table out of JSON: lists, or dicts by state, by action or by both."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from qarcade.core.errors import UserError
from qarcade.storage.bare_table import (
    BareTable,
    array_of,
    from_array,
    from_cells,
    label_in,
)
from qarcade.storage.reading import decoded, first_bytes, read_bytes

MAX_JSON_BYTES = 100_000_000


def is_json(path: Path) -> bool:
    """Not so an array as `print` shows it, which has no commas."""
    start = decoded(first_bytes(path, 4096)).lstrip()
    return start.startswith("{") or (start.startswith("[") and "," in start)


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
        tables = [key for key, item in data.items() if _is_nested(item) and not label_in(key)]
        data = data[tables[0]] if len(tables) == 1 else data
    if isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        data = {str(row.pop("state", at)): row for at, row in enumerate(data)}
    return _from_mapping(data, actions) if isinstance(data, dict) else from_array(array_of(data))


def _is_nested(item: object) -> bool:
    rows = item.values() if isinstance(item, dict) else item if isinstance(item, list) else []
    return any(isinstance(row, list | dict) for row in rows)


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
    return from_cells(cells)
