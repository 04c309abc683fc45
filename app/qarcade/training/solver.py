"""The exact optimum, by value iteration (Sutton & Barto, 2nd edition, section 4.4).

V(s) ← max over a of Σ p(s′, r | s, a) [r + V(s′)], with no discount and no step limit.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarcade.core.compiling import Kernel, compiled
from qarcade.core.errors import UserError
from qarcade.core.record import Floats, Ints, Rows
from qarcade.games.model import ENDED
from qarcade.training.episode import Episode
from qarcade.training.setup import Setup

RETURN, STEPS, WINS = range(3)
# Sweeps stop at this relative change. A block that starts from a near guess can stop sooner.
SETTLED, SETTLED_FROM_GUESS = 1e-11, 1e-7
TIE = 1e-6
MAX_WORK = 1_000_000_000  # branches looked at in one block, before giving up


@dataclass(frozen=True)
class Solution:
    expected_return: float
    win_rate: float
    mean_steps: float
    caveat: str
    best: NDArray[np.bool_]  # [*the model's shape, action]: the actions of the quickest best play


class Block(NamedTuple):
    branches: Rows
    first: Ints  # where each state and action's branches begin
    offset: int  # the number of the block's first state
    settled: float
    allowed: NDArray[np.bool_]  # [state, action], like the rest
    stays: NDArray[np.bool_]  # whether it can lead back into this block
    q: Floats


def solve(setup: Setup, cancelled: Callable[[], bool] = bool) -> Solution:
    if setup.game.model is None:
        raise UserError(f"no exact optimum: {setup.game.name} has far too many states to list")
    model = setup.game.model(Episode(setup, 0).world)
    count, size, actions = model.shape[0], math.prod(model.shape[1:]), model.actions
    values, best = np.zeros((3, count, size)), np.zeros((count, size, actions), np.bool_)
    first, q = np.zeros(size * actions + 1, np.int64), np.zeros((size, actions))
    for n, branches in enumerate(model.blocks):
        if cancelled():
            raise UserError("solving was cancelled")
        if n > 1:  # the trend of the last two blocks is a near guess
            values[:, n] = 2 * values[:, n - 1] - values[:, n - 2]
        settled = SETTLED_FROM_GUESS if n > 1 else SETTLED
        block = Block(branches, first, n * size, settled, best[n], np.zeros_like(best[n]), q)
        if not SOLVE_BLOCK(block, values.reshape(3, -1)):
            raise UserError("no exact optimum: the best play never ends the game")

    starts, chances = list(model.start), list(model.start.values())
    if not best.reshape(-1, actions)[starts].any(axis=1).all():
        raise UserError("no exact optimum: there is no way from the start to an ending")
    earned, steps, wins = (values.reshape(3, -1)[:, starts] @ chances).round(9).tolist()
    return Solution(earned, wins, -steps, model.caveat, best.reshape(*model.shape, actions))


def warm_up(setup: Setup) -> None:
    """Solve one block, which needs all the same machine code."""
    with suppress(UserError):
        solve(setup, partial(next, iter([False, True])))


def solve_block(block: Block, values: Floats) -> bool:
    """Find the best return; among actions that reach it, the fewest steps; then the win rate."""
    index_branches(block)
    allow_ways_out(block)
    for goal in (RETURN, STEPS, WINS):
        if not iterate(block, goal, values[goal]):
            return False
        for s in range(block.q.shape[0]):
            best = values[goal, block.offset + s]
            for a in range(block.q.shape[1]):
                block.allowed[s, a] &= block.q[s, a] >= best - TIE * max(1.0, abs(best) / 1000)
    return True


@compiled
def iterate(block: Block, goal: int, v: Floats) -> bool:
    q, settled = block.q, block.settled * (10 if goal == STEPS else 1)
    for sweep in range(min(MAX_WORK // (len(block.branches) + 1), 1_000_000)):
        moved = False
        for s in range(q.shape[0]):
            best = -np.inf
            for a in range(q.shape[1]):
                if block.allowed[s, a]:
                    if sweep == 0 or block.stays[s, a]:
                        q[s, a] = expectation(block, s * q.shape[1] + a, goal, v)
                    best = max(best, q[s, a])
            if best > -np.inf:
                moved |= abs(best - v[block.offset + s]) > settled * max(1.0, abs(best))
                v[block.offset + s] = best
        if not moved:
            return True
    return False


@compiled
def expectation(block: Block, source: int, goal: int, v: Floats) -> float:
    total = 0.0
    for branch in block.branches[block.first[source] : block.first[source + 1]]:
        gain = branch.reward if goal == RETURN else -1.0 if goal == STEPS else branch.won
        total += branch.chance * (gain + (0.0 if branch.target == ENDED else v[branch.target]))
    return total


@compiled
def index_branches(block: Block) -> None:
    seen, actions = 0, block.q.shape[1]
    for source in range(len(block.first)):
        block.first[source] = seen
        while seen < len(block.branches) and block.branches[seen].source == source:
            if block.branches[seen].target >= block.offset:
                block.stays[source // actions, source % actions] = True
            seen += 1


@compiled
def allow_ways_out(block: Block) -> None:
    """Leave out the states that can never end the game, whose values would fall for ever."""
    (states, actions), allowed, grew = block.q.shape, block.allowed, True
    while grew:
        grew = False
        for s in range(states):
            for branch in block.branches[block.first[s * actions] : block.first[(s + 1) * actions]]:
                if allowed[s, 0]:
                    break
                if branch.target < block.offset or allowed[branch.target - block.offset, 0]:
                    allowed[s, :], grew = True, True


SOLVE_BLOCK = Kernel(solve_block)
