"""What a tabular rule keeps beside its values, as plain arrays, and the checked way back."""

import numpy as np

from qarcade.agents.agent import Agent
from qarcade.agents.dyna_model import OUTCOMES_KEPT, Outcomes
from qarcade.agents.table import BLANK, Table
from qarcade.core.record import dtype_of
from qarcade.storage import run_state
from qarcade.storage.run_state import Arrays


def capture(table: Table, agent: Agent) -> Arrays:
    arrays = {"notes": table.notes[table.filled]}
    if agent.memory:
        arrays |= run_state.columns_of("memory", table.entries(agent.memory))
    return arrays


def restore(table: Table, agent: Agent, arrays: Arrays) -> Table:
    """`table` already has its saved rows and visits."""
    if agent.memory is Outcomes and "memory_row" not in arrays:
        arrays = _model_of_format_1(table, arrays)
    rows, notes = int(table.used[0]), table.notes[table.filled]
    notes[:] = run_state.array(arrays, "notes", np.float32, notes.shape)
    for at, name in enumerate(agent.notes):
        if name.endswith("_row"):
            run_state.array({name: notes[..., at]}, name, np.float32, notes.shape[:2], rows)
    if agent.memory is None:
        return table
    count = len(run_state.array(arrays, "memory_row", np.int64, (None,)))
    entries = np.zeros(count, dtype_of(agent.memory))
    limits = {"row": rows, "next_row": rows, "action": len(table.actions)}
    run_state.fill_columns(entries, "memory", arrays, limits | {"tries": run_state.MAX_COUNT})
    return table.with_memory(entries)


def _model_of_format_1(table: Table, arrays: Arrays) -> Arrays:
    """Dyna-Q's model was in its notes: a reward, a next row and an ending for each outcome."""
    visits = table.visits[table.filled]
    notes = run_state.array(arrays, "notes", np.float32, (*visits.shape, 3 * OUTCOMES_KEPT))
    rows, actions = np.nonzero(notes[..., 1::3].any(axis=2))
    outcomes = notes[rows, actions].reshape(-1, OUTCOMES_KEPT, 3)
    is_blank = outcomes[..., 1] == BLANK  # there are gaps if another rule made the first tries
    order = np.argsort(is_blank, axis=1, kind="stable")[..., np.newaxis]
    outcomes, known = np.take_along_axis(outcomes, order, axis=1), (~is_blank).sum(axis=1)
    places = np.zeros((*visits.shape, 1), np.float32)
    places[rows, actions, 0] = np.arange(len(rows))
    tries = np.where(known == OUTCOMES_KEPT, np.maximum(visits[rows, actions], known), known)
    return {
        "notes": places,
        "memory_row": rows.astype(np.int64) + 1,
        "memory_action": actions.astype(np.int64),
        "memory_tries": tries.astype(np.int64),
        "memory_reward": outcomes[..., 0],
        "memory_next_row": outcomes[..., 1].clip(-1, table.used[0]).astype(np.int32),
        "memory_terminated": (outcomes[..., 2] != 0).astype(np.uint8),
    }
