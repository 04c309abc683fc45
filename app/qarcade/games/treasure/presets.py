"""The treasure hunt's presets."""

from qarcade.core.settings import Value
from qarcade.games.game import Budget, Game, Optimism, Preset
from qarcade.games.table_layout import TableLayout
from qarcade.games.treasure import island, optimism, rules, textbook
from qarcade.games.treasure.maps import MAPS
from qarcade.games.treasure.model import model
from qarcade.games.treasure.scout import SCOUT
from qarcade.games.treasure.senses import NEIGHBOURS, SQUARE
from qarcade.games.treasure.tracking import BEARING, TRACKS
from qarcade.games.treasure.view import STARTER, IslandView
from qarcade.games.visitors import SARSAS

# A random move into a pirate spoils an on-policy value, so these learn gently while ε fades away.
PATIENT: dict[str, Value] = {"alpha": 0.1, "epsilon_decay": 0.999999, "epsilon_min": 0.001}

MAPPER = Preset(
    "mapper",
    "Knows its own square, and learns the shortest safe route on one map.",
    SQUARE,
    Budget(steps=5_000_000),
    opening_speed=200,
    settings={
        "alpha": 0.5,
        "gamma": 1,
        "epsilon": 0.2,
        "epsilon_decay": 0.9999,
        "epsilon_min": 0.02,
        "initial_value": 100,
    },
    test_episodes=100,
    optimism=Optimism(optimism.following, optimism.prospect),
    rule_settings={
        **dict.fromkeys(SARSAS, PATIENT),
        "double-q": {"epsilon": 1.0, "epsilon_decay": 0.999999},
        "monte-carlo": {
            **{"alpha": 0.005, "gamma": 0.96},
            **{"epsilon": 0.8, "epsilon_decay": 0.9999999},
        },
    },
    rule_budgets={"monte-carlo": Budget(steps=25_000_000), "dyna-q": Budget(steps=2_000_000)},
)

CLASSIC = Preset(
    "classic",
    "Sees the eight squares around it. It learns its own map, and loops on others.",
    NEIGHBOURS,
    Budget(episodes=10_000),
    opening_speed=5000,
    settings={
        **{"step_reward": 1, "revisit_reward": -10},
        **{"alpha": 0.1, "gamma": 0.8, "epsilon": 0.6, "epsilon_episodes": 10_000},
    },
    test_episodes=100,
)

# Squares that look alike can be far apart, so distant rewards mislead, and γ is kept short.
ROAMING: dict[str, Value] = {
    **{"new_maps": True, "pirate_reward": -150, "revisit_reward": -19, "backtrack_reward": 12},
    **{"alpha": 0.2, "alpha_halflife": 100, "gamma": 0.3, "epsilon": 0.1},
}

ROAMING_BUDGETS = {"dyna-q": Budget(steps=10_000_000), "linear": Budget(steps=4_000_000)}

EXPLORER = Preset(
    "explorer",
    "Sees the squares around it and its own footprints, on a new map every game.",
    TRACKS,
    Budget(steps=50_000_000),
    opening_speed=20_000,
    settings=ROAMING,
    rule_budgets=ROAMING_BUDGETS,
    test_episodes=10_000,
)

COMPASS = Preset(
    "compass",
    "The explorer, with a compass that points roughly toward the chest.",
    BEARING,
    Budget(steps=50_000_000),
    opening_speed=50_000,
    settings=ROAMING,
    rule_budgets=ROAMING_BUDGETS,
    test_episodes=10_000,
)

TREASURE = Game(
    name="treasure",
    title="Treasure",
    challenge="Find the chest, and avoid the pirates.",
    world=island.Island,
    reset=rules.reset,
    step=rules.step,
    moves=island.MOVES,
    outcomes=rules.OUTCOMES,
    score_name="score",
    presets=(
        MAPPER,
        CLASSIC,
        SCOUT,
        EXPLORER,
        COMPASS,
        textbook.CLIFF,
        textbook.DYNA_MAZE,
        textbook.FROZEN_LAKE,
        textbook.WINDY,
        textbook.FOUR_BY_THREE,
    ),
    model=model,
    maps=MAPS,
    view=IslandView,
    starter=STARTER,
    table_layouts={
        SQUARE: TableLayout(
            grid=lambda values: (int(values["rows"]), int(values["cols"])),
            rival_order="Gymnasium's lake has left, down, right, up",
        )
    },
)
