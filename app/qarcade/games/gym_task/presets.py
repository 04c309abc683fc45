"""The defaults for a task. They go by its kind of observation, and never by its name."""

from collections.abc import Sequence

from qarcade.core.settings import Value
from qarcade.games.game import Budget, Preset, Senses
from qarcade.games.gym_task.observations import Dimension

GRID_SQUARES, MOST_BINS = 20_000, 30  # the default bins make about this many states
TILE_SQUARES, MOST_TILE_BINS = 5000, 10
MOST_FOR_A_TABLE = 12  # numbers to cut into bins. With more, the default agent is a network
TEST_STEPS = 100_000

NETWORK: dict[str, Value] = {
    **{"alpha": 0.001, "alpha_halflife": 1000, "batch": 64, "learn_every": 4},
    **{"reward_steps": 5, "target_every": 50, "warm_up": 1000, "gamma": 0.99},
    **{"epsilon": 1.0, "epsilon_decay": 0.9997, "epsilon_min": 0.02},
}


def table_preset(senses: Senses, step_limit: int) -> Preset:
    return Preset(
        "table",
        "Sees the task's own state number.",
        senses,
        Budget(steps=20_000_000),
        opening_speed=1000,
        settings={"alpha": 0.5, "alpha_halflife": 1000, "gamma": 0.99, "max_steps": step_limit},
        test_episodes=100_000,
        rule_settings={"dqn": NETWORK | {"epsilon_decay": 0.9999, "epsilon_min": 0.1}},
        rule_budgets={"dqn": Budget(steps=200_000)},
    )


def bins_for(
    dimensions: Sequence[Dimension], squares: int = GRID_SQUARES, most: int = MOST_BINS
) -> int:
    ranges = sum(not each.size for each in dimensions)
    return min(max(int(squares ** (1 / max(ranges, 1))), 3), most)


def live_preset(
    senses: Senses, dimensions: Sequence[Dimension], step_limit: int, usual_length: float
) -> Preset:
    ranges = sum(not each.size for each in dimensions)
    settings: dict[str, Value] = {"gamma": 0.99, "max_steps": step_limit}
    rule_settings: dict[str, dict[str, Value]] = {"dqn": NETWORK}
    if ranges:  # unlike moments share a bin, so values must keep following the play
        settings |= {"bins": bins_for(dimensions), "alpha": 0.6, "alpha_halflife": 100}
        settings |= {"epsilon": 0.5, "epsilon_decay": 0.999995, "gamma": 0.999}
        tiles = bins_for(dimensions, TILE_SQUARES, MOST_TILE_BINS)
        rule_settings["linear"] = {"bins": tiles, "alpha": 0.3, "alpha_halflife": 1000}
        rule_settings["linear"] |= {"epsilon": 0.1, "epsilon_decay": 0.99999, "trace_decay": 0.9}
        rule_settings["linear"] |= {"gamma": 0.99}
    else:  # a quickly falling α averages out the luck
        settings |= {"alpha": 1.0, "alpha_halflife": 5, "epsilon": 1.0}
        settings |= {"epsilon_decay": 0.99999, "epsilon_min": 0.2}
    needs_network = ranges > MOST_FOR_A_TABLE or bool(senses.space.shape)
    return Preset(
        "live",
        "Sees the task's own observation."
        if not ranges
        else "Sees the task's observation: cut into bins for a table, and as it is for a network.",
        senses,
        Budget(steps=50_000 if needs_network else 1_000_000 if ranges else 300_000),
        opening_speed=2000,
        settings=settings,
        agent="dqn" if needs_network else "q-learning",
        unused=() if ranges else ("bins",),
        test_episodes=int(float(f"{max(TEST_STEPS / usual_length, 100):.1g}")),
        rule_settings=rule_settings,
        rule_budgets={"dqn": Budget(steps=50_000), "linear": Budget(steps=500_000)},
    )
