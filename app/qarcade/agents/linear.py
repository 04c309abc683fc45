"""A sum of small tables, learned from λ-returns (Sutton & Barto, 2nd edition, chapter 12).

Moves wait until 64 have gathered, or the game ends. Then, from the latest back to the first:

G ← R + γ [(1 − λ) max Q(S′,·) + λ G]
each of the n rows that make up Q(S,A) ← itself + α [G − Q(S,A)] / n

As in Watkins's Q(λ), a return is cut where a random move follows.
"""

from qarcade.agents.agent import Agent, Update
from qarcade.agents.linear_tables import HORIZON, SUM_OF_TABLES, SumOfTables, add_up, value_of
from qarcade.agents.mind import best_value
from qarcade.agents.table import TableMind, step_size
from qarcade.core.compiling import compiled, natural
from qarcade.core.record import Rows
from qarcade.core.settings import setting


class LinearMind(TableMind):
    trace_decay: float = setting(
        0.3,
        "λ: how far a target trusts the rewards that really followed. 0 is plain Q-learning.",
        stops=(0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1),
    )


@compiled
def work_out_returns(moves: Rows, count: int, gamma: float, trace_decay: float) -> None:
    """Give each move its λ-return, as its target."""
    for t in range(count - 1, -1, -1):
        move = moves[t]
        onward = move.future
        if t + 1 < count and not move.is_cut:
            onward = (1 - trace_decay) * move.future + trace_decay * moves[t + 1].target
        move.target = move.reward + gamma * onward


@compiled
def learn_from_moves(q: SumOfTables, mind: LinearMind) -> None:
    """Move each Q(S,A) toward its λ-return. The small tables share the change."""
    progress = q.progress[0]
    work_out_returns(q.moves, progress.waiting, mind.gamma, mind.trace_decay)
    for t in range(progress.waiting - 1, -1, -1):
        move, rows, a = q.moves[t], q.rows_moved[t], natural(q.moves[t].action)
        move.old = value_of(q, rows, a)
        share = (move.target - move.old) / len(q.tables)
        for k in range(len(q.tables)):
            q.changes[t, k] = step_size(q.table, mind, rows[k], a) * share
            q.table.values[rows[k], a] += q.changes[t, k]
    if progress.waiting:
        progress.learned, progress.waiting = progress.waiting, 0


@compiled
def learn(
    q: SumOfTables, mind: LinearMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    old, future = float(q.values[s, a]), 0.0 if terminated else best_value(q, s_next)
    t = natural(q.progress[0].waiting)
    if t > 0 and old < best_value(q, s):
        q.moves[t - 1].is_cut = True
    move = q.moves[t]
    move.action, move.reward, move.future, move.is_cut = a, r, future, False
    for k in range(len(q.tables)):
        q.rows_moved[t, k] = q.rows[s, k]
    q.progress[0].waiting = t + 1

    error = r + mind.gamma * future - old
    if t + 1 < HORIZON and not terminated:
        return Update(old, future, error, 0.0, old)
    learn_from_moves(q, mind)
    add_up(q, s_next)  # its rows may have changed too
    return Update(old, future, error, mind.alpha, value_of(q, q.rows[s], a))


LINEAR = Agent(
    "linear",
    "Sum of tables",
    "Adds up small tables that each see a few facts, so it carries lessons over to new states.",
    learn,
    "best next value",
    SUM_OF_TABLES,
    LinearMind,
    remark=f"Moves wait until {HORIZON} have gathered or the game ends, and are learned together.",
    equation="G = r + γ [(1 − λ) max Q(s′,·) + λ G′]\neach of n rows ← itself + α [G − Q(s,a)] / n",
    finish=learn_from_moves,
)
