"""What the well-known tasks call their actions, and the numbers of their observations."""

import re
from collections.abc import Sequence
from typing import Any

# By the name of the environment's class.
ACTIONS = {
    "FrozenLakeEnv": "left down right up",
    "CliffWalkingEnv": "up right down left",
    "TaxiEnv": "south north east west pickup dropoff",
    "BlackjackEnv": "stick hit",
    "CartPoleEnv": "left right",
    "MountainCarEnv": "left coast right",
    "AcrobotEnv": "left coast right",
    "LunarLander": "nothing left main right",
}
FACTS = {
    "BlackjackEnv": "player_sum dealer_card usable_ace",
    "CartPoleEnv": "position velocity angle spin",
    "MountainCarEnv": "position velocity",
    "AcrobotEnv": "cos_1 sin_1 cos_2 sin_2 spin_1 spin_2",
    "LunarLander": "x y x_speed y_speed angle spin left_leg right_leg",
}


def action_names(env: Any, count: int) -> tuple[str, ...]:
    """Any task can name its own with `get_action_meanings`, as Atari's do."""
    meanings = getattr(env.unwrapped, "get_action_meanings", None)
    names = meanings() if meanings else known(ACTIONS, env)
    return fit_for_columns(names, count) or tuple(f"action_{n}" for n in range(count))


def known(table: dict[str, str], env: Any) -> list[str]:
    classes = (kind.__name__ for kind in type(env.unwrapped).__mro__)
    return next((table[name].split() for name in classes if name in table), [])


def fit_for_columns(names: Sequence[object], count: int) -> tuple[str, ...]:
    """Plain and distinct names, or none at all."""
    plain = tuple(re.sub(r"\W+", "_", str(name)).strip("_").lower()[:40] for name in names)
    is_usable = len(set(plain)) == len(plain) == count and all(n[:1].isalpha() for n in plain)
    return plain if is_usable else ()
