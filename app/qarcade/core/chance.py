"""Random numbers: SplitMix64 (Steele, Lea & Flood, 2014).

Each world and each agent carries its own state, so nothing can disturb another's luck.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from qarcade.core.compiling import compiled
from qarcade.core.record import Record, array

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
DRAW_RANGE = 2**32
MAX_SEED = 2**32 - 1


class Stream(IntEnum):
    """What a seed is used for. Streams share no games, so tests are never seen in training."""

    TRAINING = 0
    EVALUATION = 1
    CHECKS = 2
    MAP = 3
    SHOWCASE = 4
    HUMAN = 5
    AGENT = 6


class Seeded(Record):
    """A record with random numbers of its own."""

    rng: NDArray[np.uint64] = array(np.uint64, 1)


@compiled
def scramble(bits: np.uint64) -> np.uint64:
    # np.multiply wraps around silently, where `*` would warn when run uncompiled.
    bits = np.multiply(bits ^ (bits >> np.uint64(30)), np.uint64(0xBF58476D1CE4E5B9))
    bits = np.multiply(bits ^ (bits >> np.uint64(27)), np.uint64(0x94D049BB133111EB))
    return np.uint64(bits ^ (bits >> np.uint64(31)))


@compiled
def random_bits(owner: Seeded) -> np.uint64:
    owner.rng[0] = np.add(owner.rng[0], GOLDEN)
    return scramble(owner.rng[0])


@compiled
def uniform(owner: Seeded) -> float:
    """A number in [0, 1)."""
    return float(np.int64(random_bits(owner) >> np.uint64(11))) * 2.0**-53


@compiled
def below(owner: Seeded, count: int) -> int:
    """A whole number in [0, count), for counts under 2³¹."""
    return int(np.int64(random_bits(owner) >> np.uint64(32)) * count >> 32)


@compiled
def two_draws(owner: Seeded) -> tuple[int, int]:
    """Two whole numbers in [0, DRAW_RANGE), for the price of one."""
    bits = random_bits(owner)
    return int(np.int64(bits >> np.uint64(32))), int(np.int64(bits & np.uint64(DRAW_RANGE - 1)))


@compiled
def reseed(owner: Seeded, seed: int) -> None:
    owner.rng[0] = scramble(np.uint64(seed))


def first_seed(seed: int, stream: Stream) -> int:
    """The seed of a stream's first game. Its later games count up from there."""
    start = int(scramble(np.add(np.uint64(seed), GOLDEN))) >> 6
    return stream << 59 | start
