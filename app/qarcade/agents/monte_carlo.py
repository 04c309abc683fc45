"""Every-visit Monte Carlo control, with a step size (Sutton & Barto, 2nd edition, 5.4 and 6.1).

Wait for the game to end. Then, for each of its moves, from the last to the first:

G ← R + γ G
Q(S,A) ← Q(S,A) + α [G − Q(S,A)]
"""

from qarcade.agents.agent import Agent, Update
from qarcade.agents.explaining import explain_monte_carlo
from qarcade.agents.table import TABLE, Table, TableMind, move_toward, value
from qarcade.agents.trajectory import Move, keep_first, length, move_at, not_yet, remember
from qarcade.core.compiling import compiled

LONGEST_GAME = 1_000_000  # a longer one is learned from in pieces, so that memory is bounded


@compiled
def learn(
    table: Table, mind: TableMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    remember(table, s, a, r, s_next)
    if terminated:
        return learn_from_returns(table, mind, 0.0)
    if mind.truncated or length(table) >= LONGEST_GAME:
        # The value of the next move stands in for the rest of the game.
        return learn_from_returns(table, mind, value(table, s_next, mind.decided))
    return not_yet(table, s, a)


@compiled
def learn_from_returns(table: Table, mind: TableMind, g: float) -> Update:
    """`g` is the return that follows the last move. Reports the first move's update."""
    for t in range(length(table) - 1, -1, -1):
        move = move_at(table, t)
        update = move_toward(table, mind, move.row, move.action, move.reward, g)
        g = move.reward + mind.gamma * g
    keep_first(table, 0)
    return update


MONTE_CARLO = Agent(
    "monte-carlo",
    "Monte Carlo",
    "Learns from all that a game really paid. Slow in long games, where luck drowns one move.",
    learn,
    "return that followed",
    TABLE,
    TableMind,
    remark="When the game ends or time runs out, each of its moves learns from its own return.",
    equation="G = r1 + γ r2 + γ² r3 + … to the end\nQ(s,a) ← Q(s,a) + α [G − Q(s,a)]",
    on_policy=True,
    memory=Move,
    explain=explain_monte_carlo,
)
