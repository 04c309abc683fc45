"""Dyna-Q (Sutton & Barto, 2nd edition, section 8.2).

Learn from the real step by Q-learning, remember what it led to, and then learn again from a few
remembered steps.
"""

from qarcade.agents import q_learning
from qarcade.agents.agent import Agent, Update
from qarcade.agents.table import TABLE, Table, TableMind
from qarcade.core.chance import below
from qarcade.core.compiling import compiled
from qarcade.core.settings import setting

REWARD, NEXT_ROW, TERMINATED = range(3)


class Planner(TableMind):
    planning_steps: int = setting(
        5,
        "Remembered steps that it learns from again after each real one.",
        0,
        1000,
        stops=(0, 1, 2, 5, 10, 20, 50, 100, 200),
    )


@compiled
def learn(
    table: Table, mind: Planner, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    update = q_learning.learn(table, mind, s, a, r, s_next, terminated)
    model = table.notes
    model[s, a, REWARD], model[s, a, NEXT_ROW], model[s, a, TERMINATED] = r, s_next, terminated

    for _ in range(mind.planning_steps):
        for _ in range(100):  # a table that came without its model has few moves to recall
            s, a = 1 + below(mind, table.used[0] - 1), below(mind, table.values.shape[1])
            r, s_next = float(model[s, a, REWARD]), int(model[s, a, NEXT_ROW])
            if s_next > 0:
                q_learning.learn(table, mind, s, a, r, s_next, model[s, a, TERMINATED] > 0)
                table.visits[s, a] -= 1  # imagining a move is not trying it
                break
    return update


DYNA_Q = Agent(
    "dyna-q",
    "Dyna-Q",
    "Q-learning that also replays remembered steps between real ones.",
    learn,
    "best next value",
    TABLE,
    Planner,
    notes=("reward", "next_row", "terminated"),
    remark="It then makes the same update for some remembered steps.",
)
