"""Which values an update changed, found by looking before and after. It suits any rule."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarcade.agents.agent import QFunction
from qarcade.core.record import Floats

MOST_STATES = 5000  # beyond this, looking at every state would slow each step down


class Changes(NamedTuple):
    states: NDArray[Any]
    amounts: Floats  # [state, action]: the new value less the old


def changes_between(before: QFunction, after: QFunction) -> Changes | None:
    """None if there are too many states to look at."""
    states = after.experience()[0]
    if not 0 < len(states) <= MOST_STATES:
        return None
    amounts = after.look_up(states) - before.look_up(states)
    moved = np.any(amounts != 0, axis=-1)
    return Changes(states[moved], amounts[moved])
