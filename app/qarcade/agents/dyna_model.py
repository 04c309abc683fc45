"""Dyna-Q's model: what each move has lately led to.

The book keeps a move's last outcome. This keeps its last few, which is the same where nothing is
random, and far better where something is.
"""

import numpy as np

from qarcade.agents.table import Entry, Table
from qarcade.core.chance import Seeded, below
from qarcade.core.compiling import compiled, natural
from qarcade.core.record import Floats, Ints, array, dtype_of

OUTCOMES_KEPT = 8
MOVES_KEPT = 200_000  # beyond these, each new move takes the place of a random old one
NOTES = ("place_in_model",)


class Outcomes(Entry):
    tries: int
    reward: Floats = array(np.float32, OUTCOMES_KEPT)
    next_row: Ints = array(np.int32, OUTCOMES_KEPT)
    terminated: Ints = array(np.uint8, OUTCOMES_KEPT)


OUTCOMES = dtype_of(Outcomes)


@compiled
def record(
    table: Table, rng: Seeded, s: int, a: int, r: float, s_next: int, terminated: bool
) -> None:
    move = entry_for(table, rng, s, a)
    at = move.tries % OUTCOMES_KEPT
    move.reward[at], move.next_row[at], move.terminated[at] = r, s_next, terminated
    move.tries += 1


@compiled
def sample(table: Table, rng: Seeded) -> tuple[int, int, float, int, bool]:
    """Any move that it has tried, with one of its outcomes: S, A, R, S′ and whether that ended."""
    move = entry_at(table, below(rng, table.remembered[0]))
    at = below(rng, min(move.tries, OUTCOMES_KEPT))
    r, s_next = float(np.float64(move.reward[at])), int(np.int64(move.next_row[at]))
    return move.row, move.action, r, s_next, bool(move.terminated[at])


@compiled
def entry_for(table: Table, rng: Seeded, s: int, a: int) -> Outcomes:
    """This move's entry, which is a new one if it has none, or has lost it."""
    count, place = int(table.remembered[0]), int(table.notes[s, a, 0])
    if 0 <= place < count:
        move = entry_at(table, place)
        if move.row == s and move.action == a:
            return move
    place = count if count < MOVES_KEPT else below(rng, count)
    table.remembered[0], table.notes[s, a, 0] = max(count, place + 1), place
    move = entry_at(table, place)
    move.row, move.action, move.tries = s, a, 0
    return move


@compiled
def entry_at(table: Table, place: int) -> Outcomes:
    entry: Outcomes = table.memory.view(OUTCOMES)[natural(place), 0]
    return entry
