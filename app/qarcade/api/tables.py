"""An agent's values as arrays and as a DataFrame."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from qarcade.core.errors import UserError
from qarcade.core.record import Floats
from qarcade.storage import qtable
from qarcade.storage.formats import format_of
from qarcade.storage.numbering import numbering_of
from qarcade.training.run import Run

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class QTable:
    """Where a state is just a number, that is its row. Otherwise each visited state has a row."""

    facts: tuple[str, ...]
    actions: tuple[str, ...]
    states: NDArray[np.int64]  # [row, fact]; a word is given as its place among the fact's words
    values: Floats  # [row, action]
    visits: NDArray[np.int64]


def table_of(run: Run) -> QTable:
    space, listing = run.setup.senses.space, format_of(run.setup).listing
    if listing is None:
        raise UserError(
            f"{run.setup.agent.name} keeps no single table: ask for values(state) or to_array()"
        )
    states, values, visits = listing(run)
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
    table, space = table_of(run), run.setup.senses.space
    states = space.pack(table.states - [fact.low for fact in space.facts])
    facts = pandas.DataFrame(
        dict(zip(table.facts, qtable.fact_columns(space, states), strict=True))
    )
    index = facts.set_index(list(table.facts)).index
    return pandas.DataFrame(table.values, index, list(table.actions))
