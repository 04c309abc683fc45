"""One environment, played so that a seed and the moves fix the whole game."""

import threading
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from qarcade.core.randomness import Randomness


class Habits(NamedTuple):
    """Where a task gets its luck."""

    uses_global_chance: bool = False  # `random` or `numpy.random`, so it is lent its own
    needs_seed: bool = True  # False if setting its `np_random` is enough, which is far quicker


class Seat:
    def __init__(self, env: Any, actions: Sequence[Any], habits: Habits) -> None:
        self.env, self.actions, self._habits = env, actions, habits
        self.lock = threading.RLock()
        self.stamp = -1  # which moment of which game it is at
        self._global_chance: Randomness | None = None
        self._generator = np.random.Generator(np.random.SFC64(0))
        self._generator_state: Any = self._generator.bit_generator.state
        self._seed_bytes = memoryview(self._generator_state["state"]["state"]).cast("B")
        self._task = env.unwrapped

    def reset(self, seed: int) -> Any:
        if not self._habits.uses_global_chance:
            return self._reset(seed)
        self._global_chance = Randomness(seed)
        with self._global_chance:
            return self._reset(seed)

    def step(self, move: int) -> Any:
        if self._global_chance is None:
            return self.env.step(self.actions[move])
        with self._global_chance:
            return self.env.step(self.actions[move])

    def follow(self, moves: Sequence[int]) -> bool:
        """False if the game ended on the way."""
        return not any(any(self.step(move)[2:4]) for move in moves)

    def _reset(self, seed: int) -> Any:
        if self._habits.needs_seed:
            return self.env.reset(seed=seed)
        self._seed_bytes[:] = blake2b(seed.to_bytes(8), digest_size=32).digest()
        self._generator.bit_generator.state = self._generator_state
        self._task.np_random = self._generator
        return self.env.reset()
