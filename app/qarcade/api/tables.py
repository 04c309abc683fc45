"""An agent's values as arrays and as a DataFrame."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from qarcade.core.errors import UserError
from qarcade.core.record import Floats
from qarcade.own.vocabulary import OpenSpace
from qarcade.storage import qtable
from qarcade.storage.formats import format_of
from qarcade.storage.numbering import numbering_of
from qarcade.storage.table_save import Listing
from qarcade.training.run import Run

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class QTable:
    """Where a state is just a number, that is its row. Otherwise each visited state has a row."""

    facts: tuple[str, ...]
    actions: tuple[str, ...]
    states: NDArray[Any]  # [row, fact]; a built-in word is given as its place among the words
    values: Floats  # [row, action]
    visits: NDArray[np.int64]


def table_of(run: Run) -> QTable:
    space, (states, values, visits) = run.setup.senses.space, _listing(run)
    if isinstance(space, OpenSpace):
        facts = np.array([*map(_as_given, qtable.fact_columns(space, states))], object).T
    else:
        facts = space.unpack(states) + np.array([fact.low for fact in space.facts], np.int64)
    return QTable(tuple(fact.name for fact in space.facts), space.actions, facts, values, visits)


def array_of(run: Run) -> Floats:
    numbering = numbering_of(run.setup)
    if numbering is None:
        raise UserError(f"the states of {run.setup.title} cannot all be listed: use to_dataframe()")
    return run.q.look_up(numbering.states)


def dataframe_of(run: Run) -> "pandas.DataFrame":
    try:
        import pandas
    except ImportError as error:
        raise UserError("a DataFrame needs pandas: pip install pandas") from error
    space, (states, values, _) = run.setup.senses.space, _listing(run)
    names, columns = [fact.name for fact in space.facts], qtable.fact_columns(space, states)
    facts = pandas.DataFrame(dict(zip(names, map(_as_given, columns), strict=True)))
    return pandas.DataFrame(values, facts.set_index(names).index, list(space.actions))


def _listing(run: Run) -> Listing:
    listing = format_of(run.setup).listing
    if listing is None:
        raise UserError(
            f"{run.setup.agent.name} keeps no single table: ask for values(state) or to_array()"
        )
    return listing(run)


def _as_given(column: NDArray[Any]) -> list[Any]:
    """A user's facts are kept as words. Those that were numbers become numbers again."""
    for kind in (int, float):
        with suppress(ValueError):
            return [kind(cell) for cell in column.tolist()]
    return list(column.tolist())
