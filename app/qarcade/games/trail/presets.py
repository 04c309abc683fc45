"""The trail's presets."""

from qarcade.games.game import Budget, Game, Preset
from qarcade.games.trail import rules
from qarcade.games.trail.model import model
from qarcade.games.trail.senses import EVERYTHING, SUPPLIES
from qarcade.games.trail.view import STARTER, TrailView

PIONEER = Preset(
    "pioneer",
    "Sees its supplies, and looks far ahead. It learns to stock up and arrive.",
    SUPPLIES,
    Budget(steps=200_000_000),
    opening_speed=20_000,
    settings={
        **{"alpha": 0.1, "alpha_halflife": 1000, "gamma": 0.999, "epsilon": 0.1},
        "initial_value": 5000,  # optimism makes it try everything
    },
    test_episodes=10_000,
    # Hundreds of days' luck is in each return, so Monte Carlo needs something near a plain mean.
    rule_settings={"monte-carlo": {"alpha": 1.0, "alpha_halflife": 10, "epsilon": 0.2}},
    rule_budgets={"dyna-q": Budget(steps=40_000_000), "linear": Budget(steps=4_000_000)},
)

CLASSIC = Preset(
    "classic",
    "Sees exact miles, food and health, but looks only weeks ahead. It is slow to learn to arrive.",
    EVERYTHING,
    Budget(episodes=100_000),
    opening_speed=100_000,
    settings={"alpha": 0.1, "gamma": 0.95, "epsilon": 0.1, "pay_on_arrival": True},
    test_episodes=10_000,
    rule_settings={"linear": {"trace_decay": 0.95}},
)

TRAIL = Game(
    name="trail",
    title="Trail",
    challenge="Hunt, rest, and cross 500 miles alive.",
    world=rules.Trail,
    reset=rules.reset,
    step=rules.step,
    moves=rules.MOVES,
    outcomes=rules.OUTCOMES,
    score_name="miles",
    presets=(PIONEER, CLASSIC),
    model=model,
    check=rules.check,
    view=TrailView,
    starter=STARTER,
    result_columns={"survived_days": "steps", "distance": "score"},
)
