"""n-step SARSA (Sutton & Barto, 2nd edition, section 7.2).

A move learns once n rewards have followed it. With n = 1 that is SARSA, and with n as long as the
game it is Monte Carlo.

G = R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ Q(Sₙ,Aₙ)
Q(S,A) ← Q(S,A) + α [G − Q(S,A)]
"""

from qarcade.agents import monte_carlo
from qarcade.agents.agent import Agent, Update
from qarcade.agents.explaining import explain_n_steps
from qarcade.agents.table import TABLE, Table, TableMind, move_toward, value
from qarcade.agents.trajectory import Move, forget_oldest, length, move_at, not_yet, remember
from qarcade.core.compiling import compiled
from qarcade.core.settings import setting


class NStepMind(TableMind):
    n_steps: int = setting(
        4,
        "n: the real rewards that a move waits for before it learns.",
        1,
        1000,
        stops=(1, 2, 3, 4, 6, 8, 12, 16, 32, 64),
    )


@compiled
def learn(
    table: Table, mind: NStepMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    remember(table, s, a, r, s_next)
    if terminated:  # the moves that are still waiting have seen all their rewards
        return monte_carlo.learn_from_returns(table, mind, 0.0)

    update, future = not_yet(table, s, a), value(table, s_next, mind.decided)
    while length(table) >= mind.n_steps:  # more than once only just after n is lowered
        g = future
        for t in range(length(table) - 1, 0, -1):
            g = move_at(table, t).reward + mind.gamma * g
        oldest = move_at(table, 0)
        old, _, error, alpha, new = move_toward(
            table, mind, oldest.row, oldest.action, oldest.reward, g
        )
        update = Update(old, future, error, alpha, new)
        forget_oldest(table)
    if mind.truncated and length(table) > 0:
        monte_carlo.learn_from_returns(table, mind, future)
    return update


N_STEP_SARSA = Agent(
    "n-step-sarsa",
    "n-step SARSA",
    "Learns from the next n rewards. News travels faster, but random moves get into it.",
    learn,
    "value of its next move",
    TABLE,
    NStepMind,
    remark="A move learns once n rewards have followed it, or when the game ends.",
    equation="G = r1 + γ r2 + … (n rewards) + γ^n Q(s′,a′)\nQ(s,a) ← Q(s,a) + α [G − Q(s,a)]",
    on_policy=True,
    memory=Move,
    explain=explain_n_steps,
)
