"""Boards from the textbooks, as presets of the treasure hunt."""

from collections.abc import Mapping

from qarcade.core.settings import Value
from qarcade.games.game import Budget, Preset
from qarcade.games.treasure.maps import MAPS
from qarcade.games.treasure.senses import SQUARE
from qarcade.games.visitors import MULTI_STEP_SARSAS

# The books have no step limit, so ours is set where it hardly ever matters.
BOOK_RULES: dict[str, Value] = {"bounce": False, "patience": 200}

# At the book's steady α = 0.5, the last few games decide a table, and can leave a loop in it.
# So on the cliff and in the wind, the noisier rules let α fall.
SETTLING: dict[str, Mapping[str, Value]] = {
    "sarsa": {"alpha_halflife": 30},
    "double-q": {"alpha_halflife": 200},
    **{rule: {"alpha_halflife": 15} for rule in MULTI_STEP_SARSAS},
    "monte-carlo": {"alpha": 0.01},
}
LONGER = {"double-q": Budget(episodes=2000), "monte-carlo": Budget(episodes=10_000)}

CLIFF = Preset(
    "cliff",
    "The shortest way runs along a cliff (Sutton & Barto, example 6.6).",
    SQUARE,
    Budget(episodes=500),
    opening_speed=200,
    settings={**BOOK_RULES, "treasure_reward": -1, "alpha": 0.5, "gamma": 1, "epsilon": 0.1},
    layout="............\n............\n............\nSCCCCCCCCCCT",
    unused=MAPS.settings,
    test_episodes=100,
    rule_settings={**SETTLING, "linear": {"alpha_halflife": 100}},
    rule_budgets=LONGER,
)

DYNA_MAZE = Preset(
    "dyna-maze",
    "A maze that planning solves in a few games (Sutton & Barto, example 8.1).",
    SQUARE,
    Budget(episodes=50),
    opening_speed=50,
    settings={
        **BOOK_RULES,
        **{"treasure_reward": 1, "step_reward": 0},
        **{"alpha": 0.1, "gamma": 0.95, "epsilon": 0.1},
    },
    agent="dyna-q",
    layout=".......#T\n..#....#.\nS.#....#.\n..#......\n.....#...\n.........",
    unused=MAPS.settings,
    test_episodes=100,
)

FROZEN_LAKE = Preset(
    "frozen-lake",
    "Ice with holes, where two moves in three slip sideways (Gymnasium's FrozenLake).",
    SQUARE,
    Budget(steps=5_000_000),
    opening_speed=2000,
    settings={
        **BOOK_RULES,
        **{"treasure_reward": 1, "step_reward": 0, "slip_chance": 2 / 3},
        **{"alpha": 0.2, "alpha_halflife": 1000, "gamma": 0.99, "epsilon": 0.2},
    },
    layout="S...\n.H.H\n...H\nH..T",
    unused=MAPS.settings,
    test_episodes=10_000,
)

WINDY = Preset(
    "windy",
    "A wind blows each move upward, harder in the middle (Sutton & Barto, example 6.5).",
    SQUARE,
    Budget(episodes=1000),
    opening_speed=400,
    settings={**BOOK_RULES, "treasure_reward": -1, "alpha": 0.5, "gamma": 1, "epsilon": 0.1},
    layout="\n".join([*["." * 10] * 3, "S......T..", *["." * 10] * 3, "wind 0001112210"]),
    unused=MAPS.settings,
    test_episodes=100,
    rule_settings={**SETTLING, "sarsa": {"alpha_halflife": 100}},
    rule_budgets=LONGER,
)

FOUR_BY_THREE = Preset(
    "four-by-three",
    "Exits of +1 and −1, and one move in five slips sideways (Russell & Norvig's 4×3 world).",
    SQUARE,
    Budget(steps=2_000_000),
    opening_speed=200,
    settings={
        **BOOK_RULES,
        **{"treasure_reward": 1, "hole_reward": -1, "step_reward": -0.04, "slip_chance": 0.2},
        **{"alpha": 0.2, "alpha_halflife": 200, "gamma": 1, "epsilon": 0.2},
    },
    layout="...T\n.#.H\nS...",
    unused=MAPS.settings,
    test_episodes=10_000,
)
