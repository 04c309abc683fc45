"""Snake's presets."""

from qarcade.games.game import Budget, Game, Preset
from qarcade.games.snake import rules
from qarcade.games.snake.senses import BYTE

CLASSIC = Preset(
    "classic",
    "Eight bits: where the apple is, and what touches its head. It cannot see a trap.",
    BYTE,
    Budget(steps=10_000_000),
    opening_speed=2000,
    settings={"alpha": 0.1, "gamma": 0.9, "epsilon": 1.0, "epsilon_decay": 0.9999},
)

SNAKE = Game(
    name="snake",
    title="Snake",
    challenge="Eat apples and grow, without running into a wall or itself.",
    world=rules.Snake,
    reset=rules.reset,
    step=rules.step,
    moves=rules.MOVES,
    outcomes=rules.OUTCOMES,
    score_name="length",
    presets=(CLASSIC,),
)
