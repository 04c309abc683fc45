"""A task's observations as a flat row of numbers and back, and its actions as a list."""

import itertools
import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from qarcade.core.errors import UserError
from qarcade.core.record import Floats

MAX_ACTIONS, MAX_NUMBERS = 255, 200_000
FEW_WHOLE_NUMBERS = 256  # a Box of no more than these needs no cutting
ARRAYS = spaces.Box | spaces.MultiDiscrete | spaces.MultiBinary


class Dimension(NamedTuple):
    """One number of an observation."""

    name: str
    low: float
    high: float
    size: int  # how many whole numbers it can be, or 0 if it can be any number


def dimensions_of(space: Any, name: str = "state") -> list[Dimension]:
    if isinstance(space, spaces.Discrete):
        return [Dimension(name, int(space.start), int(space.start + space.n - 1), int(space.n))]
    if isinstance(space, spaces.Tuple):
        parts = (dimensions_of(part, f"{name}_{n}") for n, part in enumerate(space))
        return list(itertools.chain(*parts))
    if isinstance(space, spaces.Dict):
        return list(itertools.chain(*(dimensions_of(space[key], str(key)) for key in space)))
    if not isinstance(space, ARRAYS):
        raise UserError(f"its observations are {type(space).__name__}, and must be made of numbers")
    if not 0 < math.prod(space.shape) <= MAX_NUMBERS:
        raise UserError(f"an observation must have 1 to {MAX_NUMBERS:,} numbers")
    if isinstance(space, spaces.Box):
        lows, highs = space.low.astype(float), space.high.astype(float)
        is_whole = (highs - lows < FEW_WHOLE_NUMBERS) & (space.low.dtype.kind != "f")
    elif isinstance(space, spaces.MultiDiscrete):
        lows, highs, is_whole = space.start, space.start + space.nvec - 1, np.bool_(True)
    else:
        lows, highs, is_whole = np.zeros(space.shape), np.ones(space.shape), np.bool_(True)
    sizes = np.where(is_whole, highs - lows + 1, 0).astype(int)
    columns = zip(*(each.ravel().tolist() for each in (lows, highs, sizes)), strict=True)
    return [Dimension(f"{name}_{n}", *column) for n, column in enumerate(columns)]


def writer(space: Any, row: Any) -> Callable[[Any], None]:
    """The quickest way to put each observation into a ctypes array."""
    numbers = np.frombuffer(row)
    if isinstance(space, spaces.Discrete):
        return partial(row.__setitem__, 0)
    if isinstance(space, spaces.Tuple) and all(isinstance(x, spaces.Discrete) for x in space):
        return partial(row.__setitem__, slice(None))
    if isinstance(space, ARRAYS):
        return partial(numbers.reshape(space.shape).__setitem__, ...)
    return lambda observation: np.copyto(numbers, as_numbers(space, observation))


def as_numbers(space: Any, observation: Any) -> Floats:
    if isinstance(space, spaces.Tuple):
        pairs = zip(space, observation, strict=True)
    elif isinstance(space, spaces.Dict) and isinstance(observation, Mapping):
        pairs = zip(space.values(), (observation[key] for key in space), strict=True)
    else:
        return np.asarray(observation, np.float64).ravel()
    return np.concatenate([as_numbers(*pair) for pair in pairs])


def from_numbers(space: Any, numbers: Floats) -> Any:
    """The reverse of `as_numbers`."""
    return _take(space, numbers, 0)[0]


def _take(space: Any, numbers: Floats, first: int) -> tuple[Any, int]:
    if isinstance(space, spaces.Discrete):
        return int(numbers[first]), first + 1
    if isinstance(space, ARRAYS):
        end = first + math.prod(space.shape)
        return numbers[first:end].astype(space.dtype).reshape(space.shape), end
    is_dict, parts = isinstance(space, spaces.Dict), []
    for part in space.values() if is_dict else space:
        value, first = _take(part, numbers, first)
        parts.append(value)
    return dict(zip(space, parts, strict=True)) if is_dict else tuple(parts), first


def actions_of(space: Any) -> list[Any]:
    """Every action that there is. Several switches make one for each combination."""
    sizes = [] if isinstance(space, spaces.Box) else [each.size for each in _parts(space)]
    if not sizes or not all(sizes):
        raise UserError(f"its actions are {space}, and Q-learning needs a few to choose among")
    if math.prod(sizes) > MAX_ACTIONS:
        raise UserError(f"it has {math.prod(sizes):,} actions, and the limit is {MAX_ACTIONS}")
    choices = [np.arange(each.low, each.high + 1) for each in _parts(space)]
    return [from_numbers(space, np.array(numbers)) for numbers in itertools.product(*choices)]


def _parts(space: Any) -> list[Dimension]:
    try:
        return dimensions_of(space)
    except UserError:
        return []
