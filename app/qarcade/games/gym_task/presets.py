"""The defaults for a task. They go by what kind of task it is, and never by its name."""

from collections.abc import Sequence

from qarcade.core.settings import Value
from qarcade.games.game import Budget, Preset, Senses
from qarcade.games.gym_task.observations import Dimension

MOST_FOR_A_TABLE = 12  # numbers to cut into bins. With more, the default agent is a network
FEW_STEPS = 5
TEST_STEPS = 100_000

Settings = dict[str, Value]
USUAL: Settings = {"alpha": 0.5, "alpha_halflife": 1000, "gamma": 0.99}
EXPLORING: Settings = {"epsilon": 1.0, "epsilon_decay": 0.9999, "epsilon_min": 0.1}
# Where a game is a move or two, there is little to pass back and much luck to average out.
FOR_SHORT_GAMES: Settings = {
    **{"alpha": 1.0, "alpha_halflife": 2},
    **{"epsilon": 1.0, "epsilon_decay": 0.99999, "epsilon_min": 0.2},
}
FOR_BINS: Settings = {
    **{"alpha": 0.6, "alpha_halflife": 100, "gamma": 0.999},
    **{"epsilon": 0.5, "epsilon_decay": 0.999995},
}
FOR_TILES: Settings = {
    **{"alpha": 0.3, "alpha_halflife": 1000, "gamma": 0.99, "trace_decay": 0.9},
    **{"epsilon": 0.1, "epsilon_decay": 0.99999},
}
FOR_A_NETWORK: Settings = {
    **{"alpha": 0.001, "alpha_halflife": 2000, "gamma": 0.99},
    **{"batch": 64, "learn_every": 4, "reward_steps": 16, "target_every": 50, "warm_up": 1000},
    **{"epsilon": 1.0, "epsilon_decay": 0.9997, "epsilon_min": 0.05},
}


def table_preset(senses: Senses, step_limit: int) -> Preset:
    return Preset(
        "table",
        "Sees the task's own state number.",
        senses,
        Budget(steps=20_000_000),
        opening_speed=1000,
        settings=USUAL | {"max_steps": step_limit},
        test_episodes=100_000,
        rule_settings={
            "dqn": FOR_A_NETWORK | EXPLORING | {"alpha_halflife": 10_000, "reward_steps": 3}
        },
    )


def bins_for(dimensions: Sequence[Dimension], states: int = 20_000, most: int = 30) -> int:
    """As many as make about this many states."""
    ranges = sum(not each.size for each in dimensions)
    return min(max(int(states ** (1 / max(ranges, 1))), 3), most)


def live_preset(
    senses: Senses, dimensions: Sequence[Dimension], step_limit: int, usual_length: float
) -> Preset:
    ranges = sum(not each.size for each in dimensions)
    if ranges:
        summary = "Sees the task's observation: in bins for a table, and as it is for a network."
        settings, steps = FOR_BINS | {"bins": bins_for(dimensions)}, 1_000_000
        for_linear = FOR_TILES | {"bins": bins_for(dimensions, states=5000, most=10)}
    else:
        summary = "Sees the task's own observation."
        is_short = usual_length < FEW_STEPS
        settings, steps = (FOR_SHORT_GAMES, 150_000) if is_short else (EXPLORING, 300_000)
        for_linear = {}
    needs_network = ranges > MOST_FOR_A_TABLE or bool(senses.space.shape)
    return Preset(
        "live",
        summary,
        senses,
        Budget(steps=steps),
        opening_speed=2000,
        settings=USUAL | settings | {"max_steps": step_limit},
        agent="dqn" if needs_network else "q-learning",
        unused=() if ranges else ("bins",),
        test_episodes=int(float(f"{max(TEST_STEPS / usual_length, 100):.1g}")),
        rule_settings={"dqn": FOR_A_NETWORK, "linear": for_linear},
        rule_budgets={"dqn": Budget(steps=60_000), "linear": Budget(steps=min(steps, 500_000))},
    )
