"""Double Q-learning (Sutton & Barto, 2nd edition, section 6.7).

Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmax Q₁(S′,·)) − Q₁(S,A)], or on a coin's toss the reverse.

The table holds their mean, which is what it plays by, and a note holds half their gap. So
Q₁ and Q₂ are value + gap and value − gap, and an edit to a saved value moves both.
"""

from qarcade.agents.agent import Agent, Update
from qarcade.agents.table import TABLE, Table, TableMind, step_size, value
from qarcade.core.chance import below
from qarcade.core.compiling import compiled

GAP = 0
FIRST, SECOND = 1, -1  # the sign with which each estimate takes the gap


@compiled
def learn(
    table: Table, mind: TableMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    learner, judge = (FIRST, SECOND) if below(mind, 2) else (SECOND, FIRST)
    future = 0.0
    if not terminated:
        future = estimate(table, judge, s_next, argmax(table, learner, s_next))
    old, alpha = estimate(table, learner, s, a), step_size(table, mind, s, a)
    error = r + mind.gamma * future - old
    add_to(table, learner, s, a, alpha * error)
    return Update(old, future, error, alpha, estimate(table, learner, s, a))


@compiled
def estimate(table: Table, which: int, s: int, a: int) -> float:
    return value(table, s, a) + which * float(table.notes[s, a, GAP])


@compiled
def argmax(table: Table, which: int, s: int) -> int:
    best = 0
    for a in range(1, len(table.actions)):
        if estimate(table, which, s, a) > estimate(table, which, s, best):
            best = a
    return best


@compiled
def add_to(table: Table, which: int, s: int, a: int, change: float) -> None:
    """Move one estimate, and leave the other where it is."""
    table.values[s, a] = value(table, s, a) + change / 2
    table.notes[s, a, GAP] = float(table.notes[s, a, GAP]) + which * change / 2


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
    equation="a′ = argmax Q1(s′,·)\nQ1(s,a) ← Q1(s,a) + α [r + γ Q2(s′,a′) − Q1(s,a)]",
)
