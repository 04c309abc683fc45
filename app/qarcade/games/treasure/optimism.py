"""What the mapper is told to hope for: no more than the game's own rewards allow."""

import math
from collections.abc import Mapping

from qarcade.core.settings import REWARD_LIMIT, Value
from qarcade.games.treasure.layout import Layout

ENDINGS = {"T": "treasure_reward", "$": "prize_reward", "H": "hole_reward"}
WALKING = ("step_reward", "revisit_reward", "backtrack_reward", "pirate_reward", "cliff_reward")
DYNAMICS = ("gamma", "slip_chance", "bounce", "closer_reward")


def at_best(values: Mapping[str, Value], ending: float) -> float:
    """The most that a route to an ending with this reward can pay, if walking pays nothing."""
    across = int(values["rows"]) + int(values["cols"])
    return ending + abs(float(values["closer_reward"])) * across


def following(values: Mapping[str, Value], layout: str | None) -> dict[str, Value]:
    """The defaults that depend on the rewards."""
    endings = [name for letter, name in ENDINGS.items() if letter in (layout or "T")]
    best_ending = max([0.0, *(float(values[name]) for name in endings)])
    return {
        "initial_value": min(at_best(values, best_ending), REWARD_LIMIT),
        # If steps are free, only γ can make a short route better than a loop.
        "gamma": 1.0 if float(values["step_reward"]) < 0 else 0.99,
    }


def prospect(
    before: Mapping[str, Value], old_map: str | None, now: Mapping[str, Value], new_map: str | None
) -> float:
    """The most that a way which this change opens could pay, or −∞ if it opens none."""
    if (
        any(float(now[name]) > float(before[name]) for name in WALKING)
        or any(now[name] != before[name] for name in DYNAMICS)
        or old_map is None
        or new_map is None
    ):
        return math.inf
    old, new = Layout.of(old_map), Layout.of(new_map)
    if (old.width, old.height, old.wind) != (new.width, new.height, new.wind):
        return math.inf
    better = {name for name in ENDINGS.values() if float(now[name]) > float(before[name])}
    squares = zip(*("".join(each.rows).replace("S", ".") for each in (old, new)), strict=True)
    for was, becomes in {(was, becomes) for was, becomes in squares if was != becomes}:
        if becomes in ENDINGS:
            better.add(ENDINGS[becomes])
        elif becomes == "." or (becomes == "P" and was != "."):
            return math.inf  # a square that was closed or dearer can now be crossed
        elif new.wind:
            return math.inf  # a rock gives shelter
    return max((at_best(now, float(now[name])) for name in better), default=-math.inf)
