"""How a state's facts become a network's inputs, which should all be about 1 in size.

| A fact that is | becomes |
|---|---|
| one of some words | an input for each word: 1 for the true one, and 0 for the rest ("one-hot") |
| a switch, or a whole number with up to 5 values | that number |
| a whole number with up to 128 values | the number, scaled to 0..1, and one-hot as well |
| any other number | how many standard deviations it lies from its mean, as first measured |
"""

import numpy as np

from qarcade.core.compiling import compiled, compiled_with
from qarcade.core.record import Floats, Record, Rows
from qarcade.core.space import Space

FEW_VALUES, MANY_VALUES = 5, 128
MANY_FACTS = 100  # with more, such as pixels, one-hot numbers would be too many inputs
NOWHERE = -1
FAR = 4.0  # standard deviations, beyond which an input grows only as a logarithm


class Encoding(Record):
    """Where one fact goes among the inputs."""

    number_at: int  # or NOWHERE
    one_hot_at: int
    one_hot_size: int
    is_measured: bool  # whether `centre` and `spread` come from the first steps
    centre: float
    spread: float


def encodings_for(space: Space) -> tuple[Rows, int]:
    """One for each fact, and the number of inputs that they make."""
    encodings, inputs = Encoding.many(len(space.facts)), 0
    for encoding, fact in zip(encodings, space.facts, strict=True):
        encoding.number_at, encoding.spread = NOWHERE, 1
        if not fact.words:
            encoding.number_at = inputs
            inputs += 1
        has_a_range = FEW_VALUES < fact.size <= MANY_VALUES
        if has_a_range:
            encoding.spread = fact.size - 1
        if fact.words or (has_a_range and len(space.facts) <= MANY_FACTS):
            encoding.one_hot_at, encoding.one_hot_size = inputs, fact.size
            inputs += fact.size
        encoding.is_measured = not fact.words and not 0 < fact.size <= MANY_VALUES
    return encodings, inputs


@compiled_with(forceinline=False)
def encode(encodings: Rows, facts: Floats, x: Floats) -> None:
    x.fill(0)
    for i in range(len(facts)):
        encoding = encodings[i]
        if encoding.number_at != NOWHERE:
            x[encoding.number_at] = tamed((facts[i] - encoding.centre) / encoding.spread)
        if encoding.one_hot_size and 0 <= facts[i] < encoding.one_hot_size:
            x[encoding.one_hot_at + int(facts[i])] = 1


@compiled
def tamed(z: float) -> float:
    """A good player reaches numbers far outside those of its first games."""
    if abs(z) <= FAR:
        return z
    return float(np.sign(z) * (FAR + np.log1p(abs(z) - FAR)))


@compiled_with(forceinline=False)
def measure(encodings: Rows, steps: Rows) -> None:
    """Find the mean and standard deviation of each fact that needs them."""
    for i in range(len(encodings)):
        if encodings[i].is_measured:
            mean = variance = 0.0
            for step in steps:
                mean += float(step.state[i]) / len(steps)
            for step in steps:
                variance += (float(step.state[i]) - mean) ** 2 / len(steps)
            has_varied = variance > 1e-12 * mean**2
            encodings[i].centre = mean
            encodings[i].spread = np.sqrt(variance) if has_varied else 1.0
