"""Expected SARSA (Sutton & Barto, 2nd edition, section 6.6).

Q(S,A) ← Q(S,A) + α [R + γ Σ π(a|S′) Q(S′,a) − Q(S,A)]
"""

from qarcade.agents.agent import Agent, Update
from qarcade.agents.mind import best_value
from qarcade.agents.table import TABLE, Table, TableMind, move_toward, value
from qarcade.core.compiling import compiled


@compiled
def expected_value(table: Table, s: int, epsilon: float) -> float:
    """Σ π(a|s) Q(s,a), where π is ε-greedy."""
    total = 0.0
    for a in range(len(table.actions)):
        total += value(table, s, a)
    return (1 - epsilon) * best_value(table, s) + epsilon * total / len(table.actions)


@compiled
def learn(
    table: Table, mind: TableMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    future = 0.0 if terminated else expected_value(table, s_next, mind.epsilon_now)
    return move_toward(table, mind, s, a, r, future)


EXPECTED_SARSA = Agent(
    "expected-sarsa",
    "Expected SARSA",
    "Learns from the average of its next moves, each weighted by its chance.",
    learn,
    "expected next value",
    TABLE,
    TableMind,
    remark="Expected means (1 − ε) × the best next value + ε × their average.",
    equation="Q(s,a) ← Q(s,a) + α [r + γ Σ π(a′|s′) Q(s′,a′) − Q(s,a)]",
)
