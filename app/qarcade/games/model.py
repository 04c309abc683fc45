"""A game's rules as probabilities, for the exact solver."""

from collections.abc import Iterable
from dataclasses import dataclass

from qarcade.core.compiling import compiled
from qarcade.core.record import Record, Rows

ENDED = -1


class Branch(Record):
    """One thing that may follow an action in a state."""

    source: int  # state within the block × actions + action; a block's branches come in this order
    chance: float
    target: int  # a state of the whole model, or ENDED
    reward: float
    won: float


@dataclass(frozen=True)
class Model:
    """States come in blocks of equal size. A block leads only to itself and to earlier blocks."""

    shape: tuple[int, ...]  # how the states unfold into a grid; the first axis counts the blocks
    actions: int
    blocks: Iterable[Rows]
    start: dict[int, float]  # state → chance
    caveat: str = ""


@compiled
def add_branch(
    branches: Rows, count: int, source: int, chance: float, target: int, reward: float, won: bool
) -> int:
    """Write one branch after the first `count`, unless it cannot happen. Return the new count."""
    branch = branches[count]
    branch.source, branch.chance, branch.target = source, chance, target
    branch.reward, branch.won = reward, won
    return count + int(chance > 0)
