"""Q-learning (Sutton & Barto, 2nd edition, section 6.5).

Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)]
"""

from qarcade.agents.agent import Agent, Update
from qarcade.agents.mind import best_value
from qarcade.agents.table import TABLE, Table, TableMind, step_size
from qarcade.core.compiling import compiled


@compiled
def learn(
    table: Table, mind: TableMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    """Move Q(s, a) toward what this step suggests."""
    q, alpha = table.values, step_size(table, mind, s, a)
    old = float(q[s, a])
    future = 0.0 if terminated else best_value(table, s_next)
    error = r + mind.gamma * future - old
    q[s, a] = old + alpha * error
    return Update(old, future, error, alpha, float(q[s, a]))


Q_LEARNING = Agent(
    "q-learning",
    "Q-learning",
    "Learns as if its next move will be the best one.",
    learn,
    "best next value",
    TABLE,
    TableMind,
    equation="Q(s,a) ← Q(s,a) + α [r + γ max Q(s′,·) − Q(s,a)]",
)
