"""Dyna-Q (Sutton & Barto, 2nd edition, section 8.2).

Learn from the real step by Q-learning, remember what it led to, and then learn again from a few
remembered steps. The book remembers a move's last outcome. We keep its last few, which is the same
where nothing is random, and far better where something is.
"""

from qarcade.agents import q_learning
from qarcade.agents.agent import Agent, Update
from qarcade.agents.table import BLANK, TABLE, Table, TableMind
from qarcade.core.chance import below
from qarcade.core.compiling import compiled
from qarcade.core.settings import setting

OUTCOMES_KEPT = 8
NOTES = ("reward", "next_row", "terminated") * OUTCOMES_KEPT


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
    model, at = table.notes[s, a], table.visits[s, a] % OUTCOMES_KEPT * 3
    model[at], model[at + 1], model[at + 2] = r, s_next, terminated
    update = q_learning.learn(table, mind, s, a, r, s_next, terminated)

    for _ in range(mind.planning_steps):
        for _ in range(100):  # a table that came without its model has few moves to recall
            s, a = 1 + below(mind, table.used[0] - 1), below(mind, len(table.actions))
            model, at = table.notes[s, a], below(mind, min(table.visits[s, a], OUTCOMES_KEPT)) * 3
            r, s_next, terminated = float(model[at]), int(model[at + 1]), bool(model[at + 2])
            if s_next != BLANK:
                q_learning.learn(table, mind, s, a, r, s_next, terminated)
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
    notes=NOTES,
    remark="It then makes the same update for some remembered steps.",
    equation="Q(s,a) ← Q(s,a) + α [r + γ max Q(s′,·) − Q(s,a)]",
)
