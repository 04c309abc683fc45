"""What the pioneer knows of its situation."""

from collections.abc import Mapping

from qarcade.core.compiling import compiled
from qarcade.core.settings import Value
from qarcade.core.space import Fact, Space
from qarcade.games.game import Senses
from qarcade.games.trail.rules import MAX_AMOUNT, MAX_DAYS, MAX_GOAL, MAX_HEALTH, MOVES, Trail

HEALTH = Fact("health", MAX_HEALTH + 1)
MILES = Fact("miles", MAX_GOAL + MAX_AMOUNT)
FOOD = Fact("food", (MAX_DAYS + 10) * MAX_AMOUNT, low=-MAX_AMOUNT)
MILES_COUNT, FOOD_COUNT, LEAST_FOOD = MILES.size, FOOD.size, FOOD.low
HEALTH_COUNT = HEALTH.size
PLENTY = 80
IN_SIGHT = 15


@compiled
def sense_everything(trail: Trail) -> int:
    health = max(trail.health, 0)
    return trail.miles + MILES_COUNT * (trail.food - LEAST_FOOD + FOOD_COUNT * health)


@compiled
def sense_supplies(trail: Trail) -> int:
    """Far from the end, every mile calls for the same choice, so all those days teach one row."""
    days_left = min(max(trail.goal - trail.miles + 9, 0) // 10, IN_SIGHT)
    food = min(max(trail.food, 0), PLENTY)
    return food + (PLENTY + 1) * (max(trail.health, 0) + HEALTH_COUNT * days_left)


def ceilings(values: Mapping[str, Value]) -> dict[str, Value]:
    return {"health": values["full_health"]}


EVERYTHING = Senses("everything", Space((MILES, FOOD, HEALTH), MOVES), sense_everything, ceilings=ceilings)
SUPPLIES = Senses("supplies", Space((Fact("food", PLENTY + 1), HEALTH, Fact("tens_of_miles_left", IN_SIGHT + 1)), MOVES), sense_supplies, ceilings=ceilings)
