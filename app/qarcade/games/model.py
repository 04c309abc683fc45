"""A game's rules as probabilities, for the exact solver."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from qarcade.core.compiling import compiled
from qarcade.core.record import Ints, Record, Rows

ENDED = -1
NO_LIMIT = 2**62


class Branch(Record):
    """One thing that may follow an action in a state."""

    source: int  # state within the block × actions + action; a block's branches come in this order
    chance: float
    target: int  # a state of the whole model, or ENDED
    reward: float
    won: bool
    spoils: bool  # whether it rules out a win for the rest of the game


@dataclass(frozen=True)
class Model:
    """States come in blocks of equal size. A block leads only to itself and to earlier blocks."""

    shape: tuple[int, ...]  # how the states unfold into a grid; the first axis counts the blocks
    actions: int
    blocks: Iterable[Rows]  # can be gone through more than once
    start: dict[int, float]  # state → chance
    caveat: str = ""
    step_limit: int = NO_LIMIT
    reach: int = 0  # how many blocks back a branch can lead
    # States by name: each fact's values, as arrays that broadcast to one entry for each name.
    facts: Mapping[str, Ints] = field(default_factory=dict)
    stands_for: Ints | None = None  # the state of each name, unless they simply count up
    grid: tuple[str, ...] = ()  # where the states are the squares of a map, its rows of letters
    if_endless: str = ""  # why the model is wrong for play that runs out of time, if it is


@compiled
def add_branch(
    branches: Rows, count: int, source: int, chance: float, target: int, reward: float, won: bool
) -> int:
    """Write one branch after the first `count`, unless it cannot happen. Return the new count."""
    branch = branches[count]
    branch.source, branch.chance, branch.target = source, chance, target
    branch.reward, branch.won = reward, won
    return count + int(chance > 0)
