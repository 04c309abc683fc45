"""Keeping first values optimistic when the world changes (Sutton & Barto, 2nd edition, 2.6).

An agent tries whatever it overrates, so it finds the best route as long as it underrates nothing.
A change that only makes things worse keeps that true. One that opens a way may not.
"""

import numpy as np

from qarcade.agents.agent import QFunction
from qarcade.agents.table import BLANK, Table

LEAD = 1e-4  # as a share of the value: enough to stay the best move, and too little to matter


def hope_again(q: QFunction, at_least: float, untried: float) -> None:
    """Bring every value between `at_least` and `untried`. Each state's best move stays its best."""
    if not isinstance(q, Table):
        return
    values = q.values[q.filled]
    is_best = values == values.max(axis=1, keepdims=True)
    if at_least > -np.inf or untried != q.values[BLANK, 0]:
        values[:] = values.clip(min(at_least, untried), untried)
    top = values.max(axis=1, keepdims=True)
    lost_its_lead = ((values == top) & ~is_best).any(axis=1, keepdims=True)
    values += (is_best & lost_its_lead) * LEAD * np.maximum(np.abs(top), 1)
    q.values[BLANK] = untried
