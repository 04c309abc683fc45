"""Double Q-learning (Sutton & Barto, 2nd edition, section 6.7).

Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmax Q₁(S′,·)) − Q₁(S,A)], or on a coin's toss the reverse.

The table holds their mean, which is what it plays by, and a note holds half their gap. So
Q₁ and Q₂ are value + gap and value − gap, and an edit to a saved value moves both.
"""

from qarcade.agents.agent import Agent, Update
from qarcade.agents.table import TABLE, Table, TableMind, step_size
from qarcade.core.chance import below
from qarcade.core.compiling import compiled

GAP = 0


@compiled
def estimate(table: Table, side: int, s: int, a: int) -> float:
    return float(table.values[s, a]) + side * float(table.notes[s, a, GAP])


@compiled
def learn(
    table: Table, mind: TableMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    side = 2 * below(mind, 2) - 1  # this estimate learns, and the other one judges
    future = 0.0
    if not terminated:
        favourite = 0
        for other in range(1, len(table.actions)):
            if estimate(table, side, s_next, other) > estimate(table, side, s_next, favourite):
                favourite = other
        future = estimate(table, -side, s_next, favourite)
    old, alpha = estimate(table, side, s, a), step_size(table, mind, s, a)
    error = r + mind.gamma * future - old
    table.values[s, a] = float(table.values[s, a]) + alpha * error / 2
    table.notes[s, a, GAP] = float(table.notes[s, a, GAP]) + side * alpha * error / 2
    return Update(old, future, error, alpha, estimate(table, side, s, a))


DOUBLE_Q = Agent(
    "double-q",
    "Double Q-learning",
    "Keeps two estimates: one picks the best next move and the other values it.",
    learn,
    "other estimate's next value",
    TABLE,
    TableMind,
    notes=("gap",),
    remark="A coin picked which of two estimates learns. The table shows their mean.",
)
