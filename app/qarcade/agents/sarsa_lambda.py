"""SARSA(λ), with replacing traces (Sutton & Barto, 2nd edition, section 12.7).

δ = R + γ Q(S′,A′) − Q(S,A), and z(S,A) ← 1. Then for every state and action:

Q(s,a) ← Q(s,a) + α δ z(s,a)
z(s,a) ← γ λ z(s,a)

Only traces that have not faded are kept, so a step takes no longer in a larger table.
"""

from qarcade.agents.agent import Agent, Update
from qarcade.agents.explaining import explain_traces
from qarcade.agents.table import TABLE, Table, TableMind, step_size, value
from qarcade.agents.trajectory import Move, copy_move, keep_first, length, move_at, remember
from qarcade.core.compiling import compiled
from qarcade.core.settings import setting

FADED = 0.01


class TraceMind(TableMind):
    trace_decay: float = setting(
        0.8,
        "λ: how much of each error is passed back to the move before. 0 is plain SARSA.",
        stops=(0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1),
    )


@compiled
def learn(
    table: Table, mind: TraceMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    q, old, alpha = table.values, value(table, s, a), step_size(table, mind, s, a)
    future = 0.0 if terminated else value(table, s_next, mind.decided)
    error = r + mind.gamma * future - old

    remember(table, s, a, r, s_next)
    latest, kept = length(table) - 1, 0
    move_at(table, latest).z, move_at(table, latest).alpha = 1.0, alpha
    for t in range(latest + 1):
        move = move_at(table, t)
        is_replaced = t < latest and move.row == s and move.action == a
        if move.z >= FADED and not is_replaced:
            change = move.alpha * error * move.z
            q[move.row, move.action] = value(table, move.row, move.action) + change
            move.z *= mind.gamma * mind.trace_decay
            copy_move(table, t, kept)
            kept += 1
    keep_first(table, kept)
    return Update(old, future, error, alpha, value(table, s, a))


@compiled
def finish(table: Table, mind: TraceMind) -> None:
    keep_first(table, 0)


SARSA_LAMBDA = Agent(
    "sarsa-lambda",
    "SARSA(λ)",
    "Passes each surprise back along a fading trail of moves, which also blames innocent ones.",
    learn,
    "value of its next move",
    TABLE,
    TraceMind,
    remark="Earlier moves get the same error, times their trace z, which fades by γλ a step.",
    equation="δ = r + γ Q(s′,a′) − Q(s,a)\nQ ← Q + α δ z, for every move with a trace z",
    on_policy=True,
    finish=finish,
    memory=Move,
    explain=explain_traces,
)
