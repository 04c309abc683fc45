"""SARSA (Sutton & Barto, 2nd edition, section 6.4).

Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]
"""

from qarcade.agents.agent import Agent, Update
from qarcade.agents.table import TABLE, Table, TableMind, move_toward, value
from qarcade.core.compiling import compiled


@compiled
def learn(
    table: Table, mind: TableMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    a_next = mind.decided  # the move that it will really make next
    future = 0.0 if terminated else value(table, s_next, a_next)
    return move_toward(table, mind, s, a, r, future)


SARSA = Agent(
    "sarsa",
    "SARSA",
    "Learns from the move that it really makes next, random or not.",
    learn,
    "value of its next move",
    TABLE,
    TableMind,
    remark="The next move is already chosen, and may be a random one.",
    on_policy=True,
    equation="Q(s,a) ← Q(s,a) + α [r + γ Q(s′,a′) − Q(s,a)]",
)
