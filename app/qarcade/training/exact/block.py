"""One block of a model, and value iteration on it, in place and compiled."""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarcade.core.compiling import Kernel, compiled
from qarcade.core.record import Floats, Ints, Rows
from qarcade.games.model import ENDED, Model

Mask = NDArray[np.bool_]
Progress = Callable[[float], object]  # is told the share that is done, and may raise to stop

# What is being maximised: the return, minus the steps, the chance of a win, or factor ** steps.
RETURN, SPEED, WINS, GROWTH = range(4)
# Sweeps stop at this relative change. A block that starts from a near guess can stop sooner.
SETTLED = 1e-12
SETTLED_FROM_GUESS = {RETURN: 1e-7, SPEED: 1e-6, WINS: 1e-7, GROWTH: 1e-4}
TIE = 1e-8
SMALL = 1e-3  # values nearer to 0 than this are compared as if they were this large
MAX_WORK = 3_000_000_000  # branches looked at in one block, before giving up
MAX_SWEEPS = {RETURN: 10**6, SPEED: 10**6, WINS: 10**6, GROWTH: 2000}


class Block(NamedTuple):
    branches: Rows
    first: Ints  # where each state and action's branches begin
    offset: int  # the number of the block's first state
    possible: Mask  # [state, action]: false where no game can be, as on a rock
    stays: Mask  # [state, action]: whether it can lead back into this block

    @property
    def states(self) -> slice:
        return slice(self.offset, self.offset + len(self.possible))


def blocks_of(model: Model) -> Iterator[Block]:
    size = math.prod(model.shape[1:])
    for n, branches in enumerate(model.blocks):
        first = np.zeros(size * model.actions + 1, np.int64)
        block = Block(branches, first, n * size, *np.zeros((2, size, model.actions), np.bool_))
        INDEX_BRANCHES.for_size(len(branches))(block)
        yield block


def index_branches(block: Block) -> None:
    """Fill in the block from its branches."""
    seen, (states, actions) = 0, block.possible.shape
    for s in range(states):
        for a in range(actions):
            while seen < len(block.branches) and block.branches[seen].source == s * actions + a:
                block.possible[s, a] = True
                block.stays[s, a] |= block.branches[seen].target >= block.offset
                seen += 1
            block.first[s * actions + a + 1] = seen


def settle(block: Block, allowed: Mask, goal: int, factor: float, v: Floats) -> Floats | None:
    """Sweep until the block's part of `v` stops changing. Return Q, or None if it never does."""
    size, settled = len(allowed), SETTLED
    if block.offset >= 2 * size:  # the trend of the last two blocks is a near guess
        before_last, last = v[block.offset - 2 * size : block.offset].reshape(2, size)
        v[block.states], settled = 2 * last - before_last, SETTLED_FROM_GUESS[goal]
    q = np.full(allowed.shape, -np.inf)
    sweeps = min(MAX_WORK // (len(block.branches) + 1), MAX_SWEEPS[goal])
    return q if ITERATE(block, allowed, goal, factor, settled, sweeps, q, v) else None


def has_any(actions: Mask) -> Mask:
    """The states that have any of these actions."""
    return np.asarray(actions.any(axis=1))


def among_the_best(q: Floats) -> Mask:
    """Whether each action ties with its state's best."""
    best = reduce(np.maximum, q.T).T[..., None]  # far faster than max along a short axis
    return np.asarray(q >= best - TIE * np.maximum(np.abs(best), SMALL))


def iterate(
    block: Block,
    allowed: Mask,
    goal: int,
    factor: float,
    settled: float,
    sweeps: int,
    q: Floats,
    v: Floats,
) -> bool:
    states, actions = q.shape
    for sweep in range(sweeps):
        moved = False
        for s in range(states):
            best = -np.inf
            for a in range(actions):
                if allowed[s, a]:
                    if sweep == 0 or block.stays[s, a]:  # the others cannot have changed
                        q[s, a] = expectation(block, s * actions + a, goal, factor, v)
                    best = max(best, q[s, a])
            if best == np.inf:
                return False
            if best > -np.inf:
                moved |= abs(best - v[block.offset + s]) > settled * max(abs(best), SMALL)
                v[block.offset + s] = best
        if not moved:
            return True
    return False


@compiled
def expectation(block: Block, source: int, goal: int, factor: float, v: Floats) -> float:
    total = 0.0
    for branch in block.branches[block.first[source] : block.first[source + 1]]:
        ahead = 0.0 if branch.target == ENDED else v[branch.target]
        if goal == RETURN:
            total += branch.chance * (branch.reward + factor * ahead)
        elif goal == SPEED:
            total += branch.chance * (ahead - 1)
        elif goal == WINS:
            total += 0.0 if branch.spoils else branch.chance * (branch.won + ahead)
        else:
            total += branch.chance * factor * (1.0 if branch.target == ENDED else ahead)
    return total


INDEX_BRANCHES, ITERATE = Kernel(index_branches), Kernel(iterate)
