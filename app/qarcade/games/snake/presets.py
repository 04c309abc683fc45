"""Snake's presets."""

from collections.abc import Mapping
from dataclasses import replace

from qarcade.core.errors import UserError
from qarcade.core.settings import Value
from qarcade.games.game import Budget, Game, Preset
from qarcade.games.snake import far_senses, rules
from qarcade.games.snake.bare import BARE
from qarcade.games.snake.network_presets import DQN, DQN_BARE, DQN_SPACE, NETWORK_ON_SPACE
from qarcade.games.snake.senses import BYTE
from qarcade.games.snake.turns import TURNING
from qarcade.games.snake.view import STARTER, SnakeView
from qarcade.games.table_layout import TableLayout
from qarcade.games.visitors import ON_POLICY, ONE_STEP_SARSAS, SARSAS, TABULAR


def check_even_sides(values: Mapping[str, Value]) -> None:
    for side in ("cols", "rows", "practice_side"):
        if int(values[side]) % 2:
            raise UserError(f"one-way lanes need even sides, but {side} is {values[side]}")


# With no random moves left, a snake that has learned to fear them never leaves a safe circle.
KEEP_EXPLORING: dict[str, Value] = {"epsilon_min": 0.02, "alpha_halflife": 3000}
SLOW_AND_STEADY: dict[str, Value] = {
    "alpha": 0.05,
    "alpha_halflife": 1000,
    "epsilon_decay": 0.99999,
}

CLASSIC = Preset(
    "classic",
    "Eight bits: where the apple is, and what touches its head. It cannot see a trap.",
    BYTE,
    Budget(steps=10_000_000),
    opening_speed=2000,
    settings={"alpha": 0.1, "gamma": 0.9, "epsilon": 1.0, "epsilon_decay": 0.9999},
    rule_settings={
        **dict.fromkeys((*SARSAS, "double-q"), KEEP_EXPLORING),
        "dyna-q": {"epsilon_min": 0.1, "alpha_halflife": 300},
        "monte-carlo": {**KEEP_EXPLORING, **SLOW_AND_STEADY},
    },
    rule_budgets={"dyna-q": Budget(steps=2_000_000)},
)

# A small cost for turning keeps the body in tidy rows, which leave few holes.
OPEN_BOARD: dict[str, Value] = {
    **{"gamma": 0.8, "epsilon": 0.02, "epsilon_decay": 0.999999},
    **{"death_reward": -1000, "turn_reward": -1},
}

# One random move in fifty kills a long snake, so the on-policy rules make far fewer. Those that
# wait for real rewards must also look far enough ahead to see a trap close.
FAR_SIGHTED: dict[str, Value] = {
    **{"gamma": 0.95, "death_reward": -100},
    **{"epsilon": 0.01, "epsilon_decay": 0.999998, "epsilon_min": 0.0002},
}
SPACE_VISITORS: dict[str, dict[str, Value]] = {
    **{rule: {"epsilon": 0.001} for rule in ONE_STEP_SARSAS},
    # Both of its estimates must try each fatal move, which takes many endgames.
    "double-q": {
        **{"practice_side": 6, "initial_value": -50},
        **{"epsilon": 0.1, "epsilon_decay": 0.9999997, "epsilon_min": 0.01},
    },
    "monte-carlo": FAR_SIGHTED,
    "n-step-sarsa": FAR_SIGHTED,
    "sarsa-lambda": {**FAR_SIGHTED, "trace_decay": 0.5},
}

SPACE = Preset(
    "space",
    "Senses which moves would trap it or split the free space. No move is forbidden.",
    far_senses.SPACE,
    Budget(steps=40_000_000),
    opening_speed=100_000,
    settings={**OPEN_BOARD, "alpha": 0.1, "alpha_halflife": 1000, "practice_steps": 40_000_000},
    test_episodes=100,
    actions=TURNING,
    rules=far_senses.OPEN_RULES,
    aside=far_senses.practice_notice,
    rule_settings={**SPACE_VISITORS, "dqn": NETWORK_ON_SPACE},
    rule_budgets={
        "dyna-q": Budget(steps=20_000_000),
        "linear": Budget(steps=10_000_000),
        "dqn": DQN_SPACE.budget,
    },
)

# A loop costs nothing here, so a noisy rule can settle into one, unless starving is a death.
NO_LOOPS: dict[str, Value] = {
    **{"starving_kills": True, "alpha": 0.02, "alpha_halflife": 10_000, "gamma": 0.95},
    **{"epsilon_decay": 0.999997, "epsilon_min": 0.0002},
}

LANES = Preset(
    "lanes",
    "The same senses on one-way streets. It learns to fill the whole board.",
    far_senses.LANES,
    Budget(steps=20_000_000),
    opening_speed=1000,
    settings={
        **{"alpha": 0.1, "alpha_halflife": 1000, "gamma": 0.9},
        **{"epsilon": 0.02, "epsilon_decay": 0.999999},
        **{"death_reward": -100, "split_reward": -20},
    },
    test_episodes=200,
    check=check_even_sides,
    actions=far_senses.LANE_EXITS,
    rules=far_senses.LANE_RULES,
    aside=far_senses.practice_notice,
    rule_settings=dict.fromkeys((*ON_POLICY, "double-q"), NO_LOOPS),
    rule_budgets=dict.fromkeys(("dyna-q", "linear"), Budget(steps=4_000_000)),
)

# The same senses as `space`, so its visitors play just as they do there.
NOT_NETWORKS = (*TABULAR, "linear")
VISITED_DQN_SPACE = replace(
    DQN_SPACE,
    rule_settings={
        rule: {**SPACE.settings, "practice_side": 12, **SPACE.rule_settings.get(rule, {})}
        for rule in NOT_NETWORKS
    },
    rule_budgets={rule: SPACE.rule_budgets.get(rule, SPACE.budget) for rule in NOT_NETWORKS},
)

# Likewise, the network plays `bare` as it plays `dqn-bare`.
VISITED_BARE = replace(
    BARE,
    rule_settings={**BARE.rule_settings, "dqn": DQN_BARE.settings},
    rule_budgets={**BARE.rule_budgets, "dqn": DQN_BARE.budget},
)

SNAKE = Game(
    name="snake",
    title="Snake",
    challenge="Eat apples, grow long, and never crash.",
    world=rules.Snake,
    reset=rules.reset,
    step=rules.step,
    moves=rules.MOVES,
    outcomes=rules.OUTCOMES,
    score_name="length",
    presets=(CLASSIC, VISITED_BARE, SPACE, LANES, DQN, VISITED_DQN_SPACE, DQN_BARE),
    view=SnakeView,
    starter=STARTER,
    action_sets={"turns": TURNING},
    table_layouts={BYTE: TableLayout(headerless=True)},
)
