"""A live task's observation as a state, in the form that the agent takes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from qarcade.core.compiling import compiled, compiled_with
from qarcade.core.errors import UserError
from qarcade.core.record import Floats, Ints
from qarcade.core.space import Fact, Measure, Space, WideSpace
from qarcade.games.game import Senses
from qarcade.games.gym_task.live_rules import MOST_TILED, TILINGS, LiveTask
from qarcade.games.gym_task.observations import Dimension

MOST_PACKED = 2**62
MOST_LABELS = 10_000


@compiled
def digit(task: LiveTask, i: int, shift: float) -> int:
    """A whole number counts from its lowest value. Any other falls in a bin."""
    value, size = task.observation[i] - task.low[i], task.sizes[i]
    if not (0 <= value < size if size else np.isfinite(value)):
        if task.over:
            return 0  # nothing is learned of a game's last observation
        task.over = True
        raise UserError("the task gave an observation that is outside its observation_space")
    if size:
        return int(value)
    place = value / (task.high[i] - task.low[i]) * task.bins
    return int(min(max(place, 0.0), task.bins - 1e-9) + shift)


@compiled
def sense_number(task: LiveTask) -> int:
    state = 0
    for i in range(len(task.sizes) - 1, -1, -1):
        state = state * int(task.sizes[i] or task.bins) + digit(task, i, 0.0)
    return state


@compiled_with(_nrt=True)  # which numba asks of a function that returns an array
def sense_digits(task: LiveTask) -> Ints:
    for i in range(len(task.sizes)):
        task.digits[i] = digit(task, i, 0.0)
    return task.digits[: len(task.sizes)]


@compiled_with(_nrt=True)
def sense_tiles(task: LiveTask) -> Ints:
    """Tile coding: the bins of several grids, each shifted by its own odd steps."""
    width = len(task.sizes)
    for grid in range(TILINGS):
        for i in range(width):
            task.digits[grid * width + i] = digit(task, i, grid * (2 * i + 1) % TILINGS / TILINGS)
    return task.digits[:]


@compiled_with(_nrt=True)
def sense_measures(task: LiveTask) -> Floats:
    for i in range(len(task.sizes)):
        whole = digit(task, i, 0.0)
        task.measures[i] = whole if task.sizes[i] else task.observation[i]
    return task.measures[:]


def senses_for(
    dimensions: Sequence[Dimension], actions: tuple[str, ...], bins: int, takes: str
) -> Senses:
    is_whole = all(each.size for each in dimensions)
    facts = tuple(_fact(each, each.name, bins) for each in dimensions)
    states = math.prod(fact.size for fact in facts[:64])
    if takes == "measures" and not is_whole:
        pairs = zip(facts, dimensions, strict=True)
        facts = tuple(fact if each.size else Measure(each.name) for fact, each in pairs)
        return Senses("observation", WideSpace(facts, actions), sense_measures)
    if takes == "measures" and len(facts) == 1:
        facts = (as_label(facts[0]),)
    if takes == "digits" and not is_whole and len(facts) <= MOST_TILED:
        return _tiles(dimensions, actions, bins)
    words = InBins(dimensions, bins)
    if len(facts) > 62 or states >= MOST_PACKED:
        return Senses("observation", WideSpace(facts, actions), sense_digits, words)
    return Senses("observation", Space(facts, actions), sense_number, words)


def as_label(fact: Fact) -> Fact:
    """A state's number is only its name: a network must not take 7 to be close to 8."""
    if fact.size > MOST_LABELS:
        return fact
    return Fact(fact.name, fact.size, words=tuple(map(fact.show, range(fact.size))))


def _fact(dimension: Dimension, name: str, bins: int) -> Fact:
    return Fact(name, dimension.size, int(dimension.low)) if dimension.size else Fact(name, bins)


def _tiles(dimensions: Sequence[Dimension], actions: tuple[str, ...], bins: int) -> Senses:
    width, grids = len(dimensions), range(TILINGS)
    facts = tuple(
        _fact(each, f"{each.name}_{grid + 1}" if grid else each.name, bins + 1)
        for grid in grids
        for each in dimensions
    )
    groups = tuple((f"grid {n + 1}", tuple(range(n * width, (n + 1) * width))) for n in grids)
    return Senses("tiles", WideSpace(facts, actions, groups), sense_tiles, InBins(dimensions, bins))


@dataclass(frozen=True)
class InBins:
    """A state in words, with each bin as the range that it stands for."""

    dimensions: Sequence[Dimension]
    bins: int

    def __call__(self, facts: Mapping[str, str]) -> str:
        phrases = []
        for name, low, high, size in self.dimensions[:64]:
            value = facts[name]
            if not size:
                width = (high - low) / self.bins
                start, end = (round(low + (int(value) + n) * width, 12) + 0.0 for n in (0, 1))
                value = f"{start:.3g} to {end:.3g}"
            phrases.append(f"{name.replace('_', ' ')} {value}")
        return ", ".join(phrases)
