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


@compiled
def sense_everything(trail: Trail) -> int:
    health = max(trail.health, 0)
    return trail.miles + MILES_COUNT * (trail.food - LEAST_FOOD + FOOD_COUNT * health)


@compiled
def sense_supplies(trail: Trail) -> int:
    """Miles matter only for whether the food will last, so all other days can teach one row."""
    food, miles_a_day = max(trail.food, 0), trail.travel_least + trail.travel_most
    has, needs = food * miles_a_day, 2 * (trail.goal - trail.miles) * trail.daily_food
    lasts = int(has >= needs) + int(4 * has >= 5 * needs)
    return min(food, PLENTY) + (PLENTY + 1) * (max(trail.health, 0) + HEALTH_COUNT * lasts)


def supplies_in_words(facts: Mapping[str, str]) -> str:
    plenty = " or more" if facts["food"] == str(PLENTY) else ""
    lasts = {"no": "will not", "barely": "will barely", "yes": "will"}[facts["food_will_last"]]
    return f"food {facts['food']}{plenty}, health {facts['health']}; the food {lasts} last"


def ceilings(values: Mapping[str, Value]) -> dict[str, Value]:
    return {"health": values["full_health"]}


EVERYTHING = Senses(
    "everything", Space((MILES, FOOD, HEALTH), MOVES), sense_everything, ceilings=ceilings
)
SUPPLIES = Senses(
    "supplies",
    Space(
        (Fact("food", PLENTY + 1), HEALTH, Fact.among("food_will_last", "no", "barely", "yes")),
        MOVES,
    ),
    sense_supplies,
    supplies_in_words,
    ceilings=ceilings,
)
