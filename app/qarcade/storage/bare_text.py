"""A bare table out of text: find its header, its labels and its columns of values."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from qarcade.core.errors import UserError
from qarcade.storage.action_names import columns_named, columns_numbered
from qarcade.storage.bare_table import (
    BareTable,
    Label,
    from_cells,
    is_index,
    label_in,
)
from qarcade.storage.sheet import Row, Sheet, as_name, as_number

LABEL_HEADERS = {"", "state", "states", "index", "unnamed:_0", "observation", "obs"}
ROW_AND_COLUMN = {("row", "col"), ("row", "column"), ("r", "c"), ("y", "x")}


def from_sheet(sheet: Sheet, actions: Sequence[str], axes: int, most_rows: int) -> BareTable:
    """`axes` is the number of facts that could label a row together."""
    header, after_line, width = _find_header(sheet)
    named = columns_named(header, actions)
    is_named = len(named) == len(actions)
    is_long = "action" in map(as_name, header) and not is_named  # a line for each state and action
    needed = max(named.values()) + 1 if is_named else width
    if "state" in (titles := [*map(as_name, header)]):
        needed = max(needed, titles.index("state") + 1)

    most_lines = most_rows * (len(actions) if is_long else 1)
    lines, columns, unread = _gather(sheet.columns(after_line, needed, width), needed, most_lines)
    if not lines:
        raise UserError(f"line {after_line}: no rows follow the header; is it cut off?")

    if is_long:
        at = titles.index("action")
        states = _labels(columns[:at], titles[:at], lines, axes)[0] or []
        values = sheet.numbers(columns[-1], lines, "the value").tolist()
        return from_cells(list(zip(map(str, states), columns[at], values, strict=False)))
    if is_named:
        chosen = [named[action] for action in actions]
        others = [at for at in range(needed) if at < min(chosen) or titles[at] == "state"]
    else:
        lead = _count_label_columns(columns, titles, width - len(actions), axes)
        chosen, others = list(range(lead, width)), list(range(lead))
        if titles[-1:] == ["state"] or is_index(np.array([*map(as_number, columns[-1])])):
            others.append(chosen.pop())
        _check_no_order_is_given_above(sheet, actions, after_line if header else after_line + 1)
    if not chosen:
        raise UserError(f"line {lines[0]}: it has labels, but no values")
    names = [header[at].strip() for at in chosen] if header else []
    called = names or (actions if len(chosen) == len(actions) else ["a value"] * len(chosen))
    values = [
        sheet.numbers(columns[at], lines, name) for at, name in zip(chosen, called, strict=True)
    ]
    titles = [titles[at] if titles else "" for at in others]
    labels, rows_first = _labels([columns[at] for at in others], titles, lines, axes)
    return BareTable(np.transpose(values), names, labels, lines, after_line, rows_first, unread)


def _gather(
    chunks: Iterable[tuple[Sequence[int], list[Sequence[str]]]], count: int, most_lines: int
) -> tuple[list[int], list[list[str]], int]:
    """The lines' numbers, the first columns, and how many lines were too many to keep."""
    lines: list[int] = []
    columns: list[list[str]] = [[] for _ in range(count)]
    unread = 0
    for numbers, chunk in chunks:
        if len(lines) > most_lines:
            unread += len(numbers)
            continue
        lines += numbers
        for column, cells in zip(columns, chunk, strict=False):
            column += cells
    return lines, columns, unread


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


def _check_no_order_is_given_above(sheet: Sheet, actions: Sequence[str], line: int) -> None:
    """A comment or a title can list the actions, though not over their columns."""
    for row in sheet.rows_with_words:
        named = columns_named(re.findall(r"\w\w+", " ".join(row.cells)), actions)
        order = sorted(named, key=named.__getitem__)
        if row.line < line and len(order) == len(actions) and order != list(actions):
            raise UserError(
                f"line {row.line}: the order of its actions is in doubt, as this line lists them "
                f"as {', '.join(order)}: make it a header, with one name over each column"
            )


def _count_numbers(row: Row) -> int:
    return sum(not math.isnan(as_number(cell)) for cell in row.cells)


def _is_numbered_header(row: Row) -> bool:
    """As pandas writes it: 0,1,2,3, after the name of any index."""
    cells = [cell.strip() for cell in row.cells]
    while math.isnan(as_number(cells[0])):
        del cells[0]
    before = [as_name(cell) for cell in row.cells[: -len(cells)]]
    if before and all(name in LABEL_HEADERS or not label_in(name) for name in before):
        return all(map(str.isdigit, cells)) and columns_numbered(cells) is not None
    return {cell.strip() for cell in row.cells} == {*map(str, range(len(row.cells)))}


def _count_label_columns(columns: list[list[str]], titles: list[str], spare: int, axes: int) -> int:
    """How many columns come before the values. `spare` is how many the task has no action for."""
    for at, cells in enumerate(columns[:-1]):
        numbers = np.array([as_number(cell) for cell in cells])
        is_whole = all(map(label_in, cells))
        if not (
            (titles and titles[at] in LABEL_HEADERS)
            or is_index(numbers)
            or np.isnan(numbers).all()
            or (at < spare and is_whole and (len(set(cells)) == len(cells) or 1 < axes <= spare))
        ):
            return at
    return len(columns) - 1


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
        if not all(parts := [*map(label_in, cells)]):
            raise UserError(f"line {line}: {','.join(cells)[:40]!r} does not number a state")
        labels.append(sum(parts, ()))
    return labels, tuple(titles[-2:]) in ROW_AND_COLUMN
