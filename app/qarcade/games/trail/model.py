"""The trail as probabilities, found by living each possible day with the real rules.

A state is (miles to go, food, health). Miles never fall, so each mile is a block of its own.
"""

from collections.abc import Iterator

import numpy as np

from qarcade.core.compiling import Kernel, compiled
from qarcade.core.errors import UserError
from qarcade.core.record import Rows
from qarcade.games.model import ENDED, Branch, Model, add_branch
from qarcade.games.trail.rules import (
    ARRIVED,
    MOVES,
    SEASONS,
    Trail,
    live_day,
    odds,
    roll_range,
)

FOOD_CAP, FOOD_CAP_WHEN_GAME_THINS = 300, 500
MOVE_COUNT = len(MOVES)


@compiled
def state_of(trail: Trail, cap: int) -> int:
    """No food and less than none lead to the same days, so they are one state."""
    food = cap - min(max(trail.food, 0), cap)  # from full to empty, the order that settles fastest
    return (
        ((trail.goal - 1 - trail.miles) * (cap + 1) + food) * trail.full_health + trail.health - 1
    )


def list_branches(trail: Trail, miles: int, cap: int, branches: Rows) -> int:
    count = source = 0
    for food in range(cap, -1, -1):
        for health in range(1, trail.full_health + 1):
            for move in range(MOVE_COUNT):
                trail.miles = miles
                (least, most), chance = roll_range(trail, move), odds(trail, move)
                for rolled in range(least, most + 1):
                    for happens in (False, True):
                        trail.miles, trail.food, trail.health = miles, food, health
                        reward, ended = live_day(trail, move, rolled, happens)
                        share = (chance if happens else 1 - chance) / (most - least + 1)
                        target = ENDED if ended else state_of(trail, cap)
                        won = ended and trail.outcome == ARRIVED
                        count = add_branch(branches, count, source, share, target, reward, won)
                source += 1
    return count


LIST_BRANCHES = Kernel(list_branches)


class Miles:
    """The blocks, from the last mile back to the first. Each overwrites the one before."""

    def __init__(self, trail: Trail, cap: int) -> None:
        self._trail, self._cap = trail, cap

    def __iter__(self) -> Iterator[Rows]:
        trail, cap = self._trail, self._cap
        rolls = trail.hunt_most - trail.hunt_least + trail.travel_most - trail.travel_least + 3
        branches = Branch.many(int((cap + 1) * trail.full_health * 2 * rolls) + 1)
        for miles in reversed(range(trail.goal)):
            yield branches[: LIST_BRANCHES(trail, miles, cap, branches)]


def model(trail: Trail) -> Model:
    if trail.pay_on_arrival:
        raise UserError(
            "no exact optimum: with pay_on_arrival the prize depends on all the days before"
        )
    cap = FOOD_CAP_WHEN_GAME_THINS if trail.difficulty == SEASONS else FOOD_CAP
    goal, full_health = int(trail.goal), int(trail.full_health)
    shape = (goal, cap + 1, full_health)
    # The wagon can hold a little less than no food, and a hunt can pass the cap.
    least_food, most_food = 1 - int(trail.daily_food), cap + int(trail.hunt_most)
    miles, food, health = np.ogrid[:goal, least_food : most_food + 1, 1 : full_health + 1]
    places = (goal - 1 - miles, cap - food.clip(0, cap), health - 1)
    return Model(
        shape,
        MOVE_COUNT,
        Miles(trail, cap),
        {int(state_of(trail, cap)): 1.0},
        caveat=f"Food above {cap} is not counted.",
        step_limit=int(trail.max_days),
        reach=int(trail.travel_most),
        facts={"miles": miles, "food": food, "health": health},
        stands_for=np.asarray(np.ravel_multi_index(places, shape)),
    )
