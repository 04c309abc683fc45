"""A short spell of random play, which shows what a task does not declare about itself."""

import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from qarcade.core import watchdog
from qarcade.core.errors import UserError
from qarcade.core.randomness import Randomness
from qarcade.core.record import Floats
from qarcade.games.gym_task.observations import Dimension, as_numbers
from qarcade.games.gym_task.seat import Habits, Seat

STEPS, MOST_NUMBERS = 2000, 2_000_000
UNBOUNDED = 1e9  # some tasks write the largest float for "no limit"


class Trial(NamedTuple):
    """A row for each step."""

    before: Floats
    moves: list[int]
    rewards: Floats
    after: Floats
    terminated: list[bool]
    games: int
    habits: Habits = Habits()

    @property
    def usual_reward(self) -> float:
        """Of a step that does not end the game."""
        rewards = self.rewards[~np.array(self.terminated)]
        return float(np.median(rewards)) if len(rewards) else 0.0


def try_out(env: Any, actions: Sequence[Any], width: int, step_limit: int) -> Trial:
    watchdog.start()
    steps = min(STEPS, max(MOST_NUMBERS // width, 20))
    with (global_chance := Randomness(0)):
        trial = _play(Seat(env, actions, Habits()), steps, width, step_limit)
    is_used = not np.array_equal(global_chance.as_numbers(), Randomness(0).as_numbers())

    seat = Seat(env, actions, Habits(is_used, needs_seed=False))
    once, again = (_play(seat, steps // 4, width, step_limit) for _ in range(2))
    repeats_itself = all(
        np.array_equal(getattr(once, name), getattr(again, name))
        for name in ("before", "rewards", "after", "terminated")
    )
    return trial._replace(habits=Habits(is_used, needs_seed=not repeats_itself))


def _play(seat: Seat, steps: int, width: int, step_limit: int) -> Trial:
    chance, rows = random.Random(0), []
    games = steps_left = 0
    for _ in range(steps):
        if steps_left == 0:
            before = _numbers(seat.env, _answer(seat.reset, games, 2)[0], width)
            games, steps_left = games + 1, step_limit
        move = chance.randrange(len(seat.actions))
        observation, reward, terminated, truncated, _ = _answer(seat.step, move, 5)
        is_blank = terminated and observation is None
        after = before if is_blank else _numbers(seat.env, observation, width)
        rows.append((before, move, checked(reward), after, bool(terminated)))
        before, steps_left = after, 0 if terminated or truncated else steps_left - 1
    befores, moves, rewards, afters, endings = map(list, zip(*rows, strict=True))
    return Trial(np.array(befores), moves, np.array(rewards), np.array(afters), endings, games)


def checked(reward: Any) -> float:
    if reward is None or not abs(reward) < 1e12:
        raise UserError(f"the task's step gave the reward {reward}, which is no ordinary number")
    return float(reward)


def bounded(dimension: Dimension, seen: Floats) -> Dimension:
    """A missing limit is put a little past what random play reached, at a round number."""
    reach = float(np.abs(seen[np.isfinite(seen)]).max(initial=0)) or 1
    unit = 10.0 ** math.floor(math.log10(reach))
    limit = math.ceil(reach / unit) * unit
    low = dimension.low if abs(dimension.low) < UNBOUNDED else -limit
    high = dimension.high if abs(dimension.high) < UNBOUNDED else limit
    return dimension._replace(low=low, high=high if high > low or dimension.size else low + 1)


@watchdog.watched(watchdog.LOAD_SECONDS)
def _answer(method: Any, argument: int, count: int) -> tuple[Any, ...]:
    answer = method(argument)
    if not isinstance(answer, tuple | list) or len(answer) != count:
        wanted = "observation, reward, terminated, truncated" if count == 5 else "observation"
        raise UserError(f"its {method.__name__} must return ({wanted}, info), not {answer!r:.60}")
    return tuple(answer)


def _numbers(env: Any, observation: Any, width: int) -> Floats:
    try:
        numbers = as_numbers(env.observation_space, observation).copy()
    except (TypeError, ValueError, KeyError):
        numbers = np.zeros(0)
    if len(numbers) != width:
        raise UserError(
            f"it gave the observation {observation!r:.60}, which does not fit its "
            f"observation_space, {env.observation_space!s:.100}"
        )
    return numbers
