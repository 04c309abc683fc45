"""V* and Q* at a given γ, with no step limit (Sutton & Barto, 2nd edition, section 4.4)."""

import math
from typing import NamedTuple

import numpy as np

from qarcade.core.errors import UserError
from qarcade.core.record import Floats
from qarcade.games.model import Model
from qarcade.training.exact.block import (
    RETURN,
    SPEED,
    Block,
    Mask,
    Progress,
    among_the_best,
    blocks_of,
    has_any,
    settle,
)
from qarcade.training.exact.paths import Paths

ENDLESS = "no exact optimum: with γ = 1 it pays to go on for ever, so set gamma below 1"


class Values(NamedTuple):
    q: Floats  # [state, action]: NaN where no game can be, and −∞ for costs that never end
    policy: Mask  # the best actions, less any that would only put off the ending


def optimal_values(model: Model, gamma: float, progress: Progress) -> Values:
    v = np.zeros(math.prod(model.shape))
    q, policy = np.zeros((len(v), model.actions)), np.zeros((len(v), model.actions), np.bool_)
    for block in blocks_of(model):
        progress(block.offset / len(v))
        # With no discount, a loop can cost or pay without end, or put off a prize at no cost.
        paths = Paths(block) if gamma == 1 and model.shape[0] == 1 else None
        allowed = _out_of_traps(model, block, paths) if paths else block.possible
        found = settle(block, allowed, RETURN, gamma, v)
        if found is None:
            raise UserError(
                f"no exact optimum: the values do not settle with γ as high as {gamma:g}"
            )
        best = among_the_best(found) & block.possible
        policy[block.states] = _quickest(block, paths, best, v) if paths else best
        q[block.states] = np.where(block.possible, found, np.nan)
    return Values(q, policy)


def values_after(model: Model, gamma: float, sweeps: int, progress: Progress) -> Values:
    """Synchronous sweeps from 0: each one uses only the values of the one before."""
    v = np.zeros(math.prod(model.shape) + 1)  # the last is for ENDED, and stays 0
    q = np.zeros((len(v) - 1, model.actions))
    rounds = max(sweeps, 1)  # even with no sweeps, it must find which states are possible
    for sweep in range(rounds):
        for block in blocks_of(model):
            progress((sweep + block.offset / len(q)) / rounds)
            branches = block.branches
            gains = branches["chance"] * (branches["reward"] + gamma * v[branches["target"]])
            sums = np.bincount(branches["source"], gains, block.possible.size) if sweeps else 0.0
            q[block.states] = np.where(block.possible.ravel(), sums, np.nan).reshape(-1, q.shape[1])
        swept = np.nan_to_num(q.max(axis=1))
        if np.array_equal(swept, v[:-1]):
            break
        v[:-1] = swept
    return Values(q, among_the_best(q))


def _out_of_traps(model: Model, block: Block, paths: Paths) -> Mask:
    """The actions that do not risk paying for ever. The others are worth −∞."""
    pays = block.possible & (paths.mean_reward > 0)
    if paths.lasting(pays & ~paths.can_end).any():
        raise UserError(ENDLESS)
    costs_nothing = paths.lasting(block.possible & (paths.mean_reward >= 0))
    allowed = paths.sure_to_finish(block.possible, costs_nothing)
    trapped = paths.reached_from(model.start) & ~has_any(allowed)
    if (pays & ~paths.can_end)[trapped].any():  # gains and costs without end have no sum
        raise UserError("no exact optimum: the game may never end, so set gamma below 1")
    return allowed


def _quickest(block: Block, paths: Paths, best: Mask, v: Floats) -> Mask:
    """Among the best actions, those that finish soonest."""
    nothing_left = paths.lasting(best & (paths.mean_reward == 0)) & (v == 0)
    allowed = paths.sure_to_finish(best, nothing_left) & ~nothing_left[:, None]
    speeds = settle(block, allowed, SPEED, 1.0, np.zeros_like(v))
    return best if speeds is None else best & among_the_best(speeds)
