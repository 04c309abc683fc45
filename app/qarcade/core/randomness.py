"""`random` and `numpy.random` as a user's code finds them: every player has its own."""

import random
import threading
from typing import Any, Self

import numpy as np

_in_use = threading.RLock()  # the two modules are shared by all threads


class Randomness:
    """So a seed fixes a run, whatever else is being played or watched meanwhile."""

    def __init__(self, seed: int) -> None:
        self.python: Any = random.Random(seed).getstate()
        self.numpy: Any = np.random.RandomState(divmod(seed % 2**64, 2**32)).get_state()

    def __enter__(self) -> Self:
        _in_use.acquire()
        self._swap()
        return self

    def __exit__(self, *error: object) -> None:
        self._swap()
        _in_use.release()

    def _swap(self) -> None:
        outside = random.getstate(), np.random.get_state()
        random.setstate(self.python)
        np.random.set_state(self.numpy)
        self.python, self.numpy = outside

    def as_numbers(self) -> np.ndarray[Any, np.dtype[np.float64]]:
        _, words, spare = self.python
        _, keys, *rest = self.numpy
        return np.array([*words, spare is not None, spare or 0, *keys, *rest], np.float64)

    def restore(self, numbers: np.ndarray[Any, np.dtype[np.float64]]) -> None:
        """Raises ValueError if they are not from `as_numbers`."""
        words, (has_spare, spare), keys, rest = np.split(numbers, [625, 627, 1251])
        if not (len(rest) == 3 and 0 <= rest[0] <= 624 and 0 <= words.min() <= words.max() < 2**32):
            raise ValueError("not the state of a generator")
        self.python = (3, tuple(map(int, words)), float(spare) if has_spare else None)
        self.numpy = ("MT19937", keys.astype(np.uint32), int(rest[0]), int(rest[1]), rest[2])
        random.Random().setstate(self.python)
