"""Snake's presets for the deep Q-network."""

from qarcade.core.settings import Value
from qarcade.games.game import Budget, Preset
from qarcade.games.snake import bare, far_senses, practice
from qarcade.games.snake.network_senses import THIRTEEN, WARY_RULES
from qarcade.games.snake.turns import TURNING
from qarcade.games.visitors import TABULAR

FOR_TABLES = {"alpha": 0.05, "alpha_halflife": 3000, "epsilon_decay": 0.9999, "epsilon_min": 0.02}

DQN = Preset(
    "dqn",
    "A 13-120-120-5 neural network in place of the table. It sees only a few squares ahead.",
    THIRTEEN,
    Budget(episodes=175),
    opening_speed=500,
    settings={
        **{"alpha": 0.001, "alpha_halflife": 3000, "gamma": 0.8, "learn_every": 2},
        **{"epsilon": 1.0, "epsilon_decay": 0.999},
        # Straight steps cost a little, since a zigzag walls off less of the board.
        **{"death_reward": -20, "step_reward": -0.4, "turn_reward": 0.4},
    },
    agent="dqn",
    rules=WARY_RULES,
    rule_settings={
        **dict.fromkeys(TABULAR, FOR_TABLES),
        "linear": {"alpha": 0.1, "alpha_halflife": 1000, "epsilon_decay": 0.99999},
    },
    rule_budgets=dict.fromkeys((*TABULAR, "linear"), Budget(steps=2_000_000)),
)

# Learning ends with the practice. On the real board it would die too seldom, and forget why.
NETWORK_ON_SPACE: dict[str, Value] = {
    **{"epsilon": 0.03, "epsilon_decay": 0.999996, "epsilon_min": 0.0},
    **{"alpha": 0.001, "alpha_halflife": 0, "last_update": 62_000},
    **{"batch": 64, "learn_every": 16, "target_every": 100, "reward_steps": 1},
    **{"replay": 1_000_000, "warm_up": 1000},
}

DQN_SPACE = Preset(
    "dqn-space",
    "A neural network that is given the facts of the space senses.",
    far_senses.SPACE,
    Budget(steps=1_000_000),
    opening_speed=20_000,
    settings={
        **NETWORK_ON_SPACE,
        **{"gamma": 0.8, "death_reward": -300, "turn_reward": -1},
        # A small board is soon crowded, so it meets traps often enough to tell them apart.
        **{"practice_side": 8, "practice_steps": 1_000_000},
    },
    agent="dqn",
    test_episodes=100,
    actions=TURNING,
    rules=far_senses.OPEN_RULES,
    aside=far_senses.practice_notice,
)

DQN_BARE = Preset(
    "dqn-bare",
    "A neural network that sees only the squares near its head. It often fills the board.",
    bare.BARE_SENSES,
    Budget(steps=1_500_000),
    opening_speed=50_000,
    settings={
        **{"cols": 10, "rows": 10, "starving_kills": True, "practice_steps": 0},
        **{"apple_reward": 1, "death_reward": -20, "win_reward": 10},
        **{"alpha": 0.001, "alpha_halflife": 15_000, "gamma": 0.99},
        **{"epsilon": 0.3, "epsilon_decay": 0.99997, "epsilon_min": 0.001},
        **{"batch": 64, "learn_every": 16, "target_every": 100, "reward_steps": 16},
        **{"replay": 300_000, "warm_up": 1000},
    },
    agent="dqn",
    test_episodes=200,
    actions=TURNING,
    rules=bare.BARE_RULES,
    aside=practice.notice,
    rule_settings={"linear": {**bare.BARE.settings, "epsilon_min": 0.0}},
    rule_budgets={"linear": bare.BARE.budget},
)
