"""What a tabular rule keeps beside its values, as plain arrays, and the checked way back."""

import numpy as np

from qarcade.agents.agent import Agent
from qarcade.agents.table import Table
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
    rows, notes = int(table.used[0]), table.notes[table.filled]
    notes[:] = run_state.array(arrays, "notes", np.float32, notes.shape)
    for at, name in enumerate(agent.notes):
        if name.endswith("_row"):
            run_state.array({name: notes[..., at]}, name, np.float32, notes.shape[:2], rows)
    if agent.memory is None:
        return table
    entries = np.zeros(
        len(run_state.array(arrays, "memory_row", np.int64, (None,))), dtype_of(agent.memory)
    )
    limits = {"row": rows, "next_row": rows, "action": len(table.actions)}
    run_state.fill_columns(entries, "memory", arrays, limits | {"tries": run_state.MAX_COUNT})
    return table.with_memory(entries)
