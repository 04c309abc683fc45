"""Dyna-Q (Sutton & Barto, 2nd edition, section 8.2).

Learn from the real step by Q-learning, put what it led to in a model, and then learn again from a
few steps that the model recalls.
"""

from qarcade.agents import q_learning
from qarcade.agents.agent import Agent, Update
from qarcade.agents.dyna_model import NOTES, Outcomes, record, sample
from qarcade.agents.table import TABLE, Table, TableMind
from qarcade.core.compiling import compiled
from qarcade.core.settings import setting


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
    record(table, mind, s, a, r, s_next, terminated)
    for _ in range(mind.planning_steps):
        s, a, r, s_next, terminated = sample(table, mind)
        q_learning.learn(table, mind, s, a, r, s_next, terminated)
        table.visits[s, a] -= 1  # imagining a move is not trying it
    return update


DYNA_Q = Agent(
    "dyna-q",
    "Dyna-Q",
    "Q-learning that also replays remembered steps between real ones.",
    learn,
    "best next value",
    TABLE,
    Planner,
    notes=NOTES,
    remark="It then makes the same update for some remembered steps.",
    equation=q_learning.Q_LEARNING.equation,
    memory=Outcomes,
)
