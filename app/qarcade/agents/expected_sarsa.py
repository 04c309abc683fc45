"""Expected SARSA (Sutton & Barto, 2nd edition, section 6.6).

Q(S,A) ← Q(S,A) + α [R + γ Σ π(a|S′) Q(S′,a) − Q(S,A)]
"""

from qarcade.agents.agent import Agent, Update
from qarcade.agents.mind import best_value
from qarcade.agents.table import TABLE, Table, TableMind, move_toward
from qarcade.core.compiling import compiled


@compiled
def learn(
    table: Table, mind: TableMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    q, epsilon, future = table.values, mind.epsilon_now, 0.0
    if not terminated:
        total = 0.0
        for a_next in range(len(table.actions)):
            total += float(q[s_next, a_next])
        future = (1 - epsilon) * best_value(table, s_next) + epsilon * total / len(table.actions)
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
)
