"""Fit a bare table to a task: which state each row is, and which action each column."""

import math
from collections.abc import Sequence
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from qarcade.core.errors import UserError
from qarcade.storage.action_names import columns_named, columns_numbered
from qarcade.storage.bare_table import BareTable
from qarcade.storage.numbering import MAX_DISCRETE, Numbering, layout_of
from qarcade.storage.qtable import Contents, check_no_twins
from qarcade.training.setup import Setup


def place(
    table: BareTable, setup: Setup, numbering: Numbering, order: Sequence[str] = ()
) -> tuple[Contents, list[str]]:
    """`order` names the columns if the table does not. Also return what had to be assumed."""
    space, rival, notes = setup.senses.space, layout_of(setup).rival_order, list[str]()
    count = math.prod(table.values.shape[:-1])
    if rival and numbering.states.size < count == space.state_count <= MAX_DISCRETE:
        numbering, rival = Numbering(np.arange(count)), ""  # as our own environment numbers them
    if table.values.shape[-1] != len(space.actions) or table.unread:
        _refuse_shape(table, setup, numbering)
    if table.labels is None:
        places = np.arange(count)
        _check_axes(table, setup, numbering, notes)
    else:
        places = _places_of_labels(table, setup, numbering, notes)
    columns = _columns_of_actions(table, order, space.actions, rival, notes)
    values = table.values.reshape(count, -1)[:, columns]
    lines = np.array(table.lines or range(1, count + 1))
    contents = Contents(numbering.states.ravel()[places], values, lines)
    check_no_twins(contents)
    return contents, notes


def check_whole(table: BareTable, setup: Setup, numbering: Numbering) -> list[str]:
    """A table with labels may leave out states that it never met, but not be another task's."""
    count, total = len(table.labels or ()), numbering.states.size
    if not 0 < count < total:
        return []
    labels = sorted(table.labels or ())
    is_unbroken = labels[0] in [(0,), (1,)] and labels[-1] == (labels[0][0] + count - 1,)
    if layout_of(setup).headerless or (is_unbroken and 3 * count < 2 * total):
        _refuse_shape(table, setup, numbering)
    return [f"it has {count:,} of the task's {total:,} states, and the rest count as untried"]


def _refuse_shape(table: BareTable, setup: Setup, numbering: Numbering) -> NoReturn:
    shape = (len(table.values) + table.unread, *table.values.shape[1:])
    wanted = (*numbering.shape, len(setup.senses.space.actions))
    count, total, line = math.prod(shape[:-1]), numbering.states.size, -1
    if shape == wanted[::-1]:
        cause = "its rows and columns look swapped"
    elif shape[-1] != wanted[-1]:
        cause, line = f"it has {shape[-1]} actions, and {setup.game.title} has {wanted[-1]}", 0
    elif count < total:
        cause = f"it has {count:,} of the task's {total:,} states, so it is cut off or another's"
    elif count > total:
        cause = "it has too many states"
    else:
        cause = "the order of its states is in doubt"
    where = f"line {table.lines[line]}: " if table.lines else ""
    folded = f" or {_in_words((*numbering.grid, wanted[-1]))}" if numbering.grid else ""
    raise UserError(
        f"{where}the table is {_in_words(shape)}, but {setup.title} needs "
        f"{_in_words(wanted)}{folded} (states × actions): {cause}"
    )


def _in_words(shape: Sequence[int]) -> str:
    return " × ".join(map(str, shape))


def _check_axes(table: BareTable, setup: Setup, numbering: Numbering, notes: list[str]) -> None:
    axes = table.values.shape[:-1]
    if axes == numbering.shape:
        if len(axes) > 1:
            facts = [fact.name for fact in setup.senses.space.facts]
            notes.append(f"its axes are taken as {' × '.join(facts)} × actions")
    elif axes == numbering.grid:
        notes.append("its axes are taken as rows × columns × actions")
    elif (math.prod(axes),) == numbering.shape and len(setup.senses.space.facts) == 1:
        if numbering.grid:
            _refuse_shape(table, setup, numbering)
        notes.append(
            f"its {_in_words(axes)} states are numbered with the last axis running fastest"
        )
    else:
        _refuse_shape(table, setup, numbering)


def _places_of_labels(
    table: BareTable, setup: Setup, numbering: Numbering, notes: list[str]
) -> NDArray[np.intp]:
    assert table.labels is not None
    shape, lows = numbering.shape, numbering.lows
    lengths = set(map(len, table.labels))
    if numbering.grid and lengths == {len(numbering.grid)}:
        if not table.rows_first:
            raise UserError(
                "the order of its states is in doubt, as a label may be (row, column) or (x, y): "
                "number the squares row by row, or give them two columns called row and column"
            )
        shape, lows = numbering.grid, (0, 0)
    elif lengths != {len(shape)}:
        raise UserError(
            f"its states are labelled with {max(lengths)} number(s), but those of {setup.title} "
            f"have {len(shape)}, so their order is in doubt"
        )
    digits = np.array(table.labels) - lows
    if np.array_equal(np.sort(digits, axis=None), np.arange(1, numbering.states.size + 1)):
        digits -= 1
        notes.append("its states are numbered from 1")
    if (outside := ((digits < 0) | (digits >= shape)).any(axis=1)).any():
        if len(digits) > numbering.states.size:
            _refuse_shape(table, setup, numbering)
        at = int(np.argmax(outside))
        where = f"line {table.lines[at]}: " if table.lines else ""
        raise UserError(
            f"{where}{setup.title} has no state {', '.join(map(str, table.labels[at]))}: "
            f"it has {_in_words(shape)} states, counted from {', '.join(map(str, lows))}"
        )
    return np.asarray(np.ravel_multi_index(tuple(digits.T), shape))


def _columns_of_actions(
    table: BareTable, order: Sequence[str], actions: Sequence[str], rival: str, notes: list[str]
) -> list[int]:
    names = table.names
    ours, named = ", ".join(actions), columns_named(names, actions)
    if len(named) == len(actions):
        return [named[action] for action in actions]
    numbered = columns_numbered(names)
    columns = numbered or list(range(len(actions)))
    if order:
        given = columns_named(order, actions)
        if not len(order) == len(given) == len(actions):
            raise UserError(f"--actions must name each of {ours} once")
        return [columns[given[action]] for action in actions]
    if rival:
        raise UserError(
            f"the order of its actions is unknown (ours is {ours}; {rival}): "
            "name its columns in a header, or give their order with --actions"
        )
    if names and not numbered:
        in_place = all(actions[at] == action for action, at in named.items())
        # One name can match by chance, as the French D for droite matches down.
        if len(named) > 1 and (not in_place or len(named) == len(actions) - 1):
            where = f"line {table.header_line}: " if table.header_line else ""
            raise UserError(
                f"{where}the header must name {ours}; or give their order with --actions"
            )
        notes.append(f"its columns {', '.join(names)[:200]} are taken as {ours}, in that order")
    return columns
