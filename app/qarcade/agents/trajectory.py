"""The moves of the game in play, oldest first, for rules that learn about earlier moves."""

from qarcade.agents.agent import Update
from qarcade.agents.table import Entry, Table, value
from qarcade.core.compiling import compiled, natural
from qarcade.core.record import dtype_of


class Move(Entry):
    reward: float
    next_row: int
    z: float  # its trace, in SARSA(λ)
    alpha: float  # its own step size there, as α may fall with tries


MOVE = dtype_of(Move)


@compiled
def move_at(table: Table, t: int) -> Move:
    move: Move = table.memory.view(MOVE)[natural(t), 0]
    return move


@compiled
def copy_move(table: Table, t: int, to: int) -> None:
    moves = table.memory.view(MOVE)
    moves[natural(to), 0] = moves[natural(t), 0]


@compiled
def length(table: Table) -> int:
    return natural(int(table.remembered[0]))


@compiled
def remember(table: Table, s: int, a: int, r: float, s_next: int) -> None:
    """Add a move. If it does not follow on from the last one, that game was abandoned."""
    count = length(table)
    if count > 0 and move_at(table, count - 1).next_row != s:
        count = 0
    move = move_at(table, count)
    move.row, move.action, move.reward, move.next_row = s, a, r, s_next
    table.remembered[0] = count + 1


@compiled
def keep_first(table: Table, count: int) -> None:
    table.remembered[0] = count


@compiled
def forget_oldest(table: Table) -> None:
    for t in range(length(table) - 1):
        copy_move(table, t + 1, t)
    table.remembered[0] -= 1


@compiled
def not_yet(table: Table, s: int, a: int) -> Update:
    """What to report of a step that changes nothing so far. Its α is 0."""
    return Update(value(table, s, a), 0.0, 0.0, 0.0, value(table, s, a))
