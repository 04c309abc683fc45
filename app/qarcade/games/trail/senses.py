"""What the pioneer knows of its situation."""

from qarcade.core.compiling import compiled
from qarcade.core.space import Fact, Space
from qarcade.games.game import Senses
from qarcade.games.trail.rules import MAX_AMOUNT, MAX_DAYS, MAX_GOAL, MAX_HEALTH, MOVES, Trail

HEALTH = Fact("health", MAX_HEALTH + 1)
MILES = Fact("miles", MAX_GOAL + MAX_AMOUNT)
FOOD = Fact("food", (MAX_DAYS + 10) * MAX_AMOUNT, low=-MAX_AMOUNT)
MILES_COUNT, FOOD_COUNT, LEAST_FOOD = MILES.size, FOOD.size, FOOD.low
PLENTY = 80


@compiled
def sense_everything(trail: Trail) -> int:
    health = max(trail.health, 0)
    return trail.miles + MILES_COUNT * (trail.food - LEAST_FOOD + FOOD_COUNT * health)


@compiled
def sense_supplies(trail: Trail) -> int:
    """The same choice is right at every mile, so leaving miles out lets all days teach it."""
    return min(max(trail.food, 0), PLENTY) + (PLENTY + 1) * max(trail.health, 0)


EVERYTHING = Senses("everything", Space((MILES, FOOD, HEALTH), MOVES), sense_everything)
SUPPLIES = Senses("supplies", Space((Fact("food", PLENTY + 1), HEALTH), MOVES), sense_supplies)
