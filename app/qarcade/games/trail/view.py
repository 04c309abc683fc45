"""The trail as a user's code sees it."""

from typing import NamedTuple

from qarcade.core.compiling import compiled
from qarcade.games.ticks import Starter, Tick
from qarcade.games.trail.rules import Trail

PLENTY = 80  # a ticked fact counts food up to here


class TrailView(NamedTuple):
    world: Trail

    @property
    @compiled
    def day(self) -> int:
        """The days that have passed."""
        return self.world.steps

    @property
    @compiled
    def miles(self) -> int:
        return self.world.miles

    @property
    @compiled
    def goal(self) -> int:
        return self.world.goal

    @property
    @compiled
    def food(self) -> int:
        """A day can end below zero."""
        return self.world.food

    @property
    @compiled
    def health(self) -> int:
        return self.world.health


STARTER = Starter(
    view="day, miles, goal, food and health",
    reward="return default - settings.cost * (before.health - after.health)  # injuries hurt",
    ticks=(
        Tick(
            "food",
            "Food",
            f"The food in the wagon, up to {PLENTY}.",
            {"food": f"min(max(game.food, 0), {PLENTY}) // {{step}} * {{step}}"},
            lambda values, step: PLENTY // step + 1,
            steps=(1, 5, 10, 20),
            first=5,
        ),
        Tick(
            "health",
            "Health",
            "The pioneer's health.",
            {"health": "game.health // {step} * {step}"},
            lambda values, step: int(values["full_health"]) // step + 1,
            steps=(1, 2, 3),
            first=1,
        ),
        Tick(
            "miles",
            "Miles",
            "How far it has come.",
            {"miles": "game.miles // {step} * {step}"},
            lambda values, step: int(values["goal"]) // step + 1,
            steps=(1, 10, 50, 100),
        ),
    ),
)
