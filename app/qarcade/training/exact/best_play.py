"""The best play of a game as it is played: undiscounted, and cut short at its step limit.

The best move can depend on the steps that are left, so values are worked out for one step left,
then two, and so on. Ties go to the quicker play, and then to the likelier win.
"""

import math
from typing import NamedTuple

import numpy as np

from qarcade.core.compiling import Kernel, compiled
from qarcade.core.errors import UserError
from qarcade.core.record import Floats, Ints
from qarcade.games.model import ENDED, Model
from qarcade.training.exact.block import (
    GROWTH,
    MAX_WORK,
    RETURN,
    SETTLED,
    SMALL,
    SPEED,
    TIE,
    WINS,
    Block,
    Mask,
    Progress,
    among_the_best,
    blocks_of,
    settle,
)
from qarcade.training.exact.paths import Paths

# Chances of running out of time: one that no printed figure would show, and one worth a remark.
NEGLIGIBLE, RARE = 5e-5, 0.01
STEEPNESSES = (10, 17, 30)  # of the bounds on that chance
FAIR_SAMPLE = 200  # blocks
MAX_BYTES, MAX_WORK_IN_ALL = 450_000_000, 30_000_000_000
WORK_AT_A_TIME = 20_000_000


class Play(NamedTuple):
    expected_return: float
    win_rate: float
    mean_steps: float
    caveat: str = ""


class TooLargeError(UserError):
    def __init__(self, limit: int) -> None:
        super().__init__(
            f"no exact optimum: the limit of {limit:,} steps changes the best play, and there are "
            "too many states to count the steps left in each: allow more steps, or shorten the game"
        )


def best_play(model: Model, progress: Progress) -> Play:
    # A model of many blocks is solved far faster with no limit, which seldom matters.
    play, too_long = _with_no_limit(model, progress) if model.shape[0] > 1 else (None, 1.0)
    if play and too_long < NEGLIGIBLE:
        return play
    try:
        return _counting_steps(model, progress)
    except TooLargeError:
        if play and too_long < RARE:
            return play._replace(caveat=f"Up to {too_long:.2%} of games run out of time uncounted.")
        raise


def _with_no_limit(model: Model, progress: Progress) -> tuple[Play | None, float]:
    """The best play, if it ends, and a bound on its chance of passing the limit."""
    values, limit = np.zeros((3, math.prod(model.shape))), model.step_limit
    growths = {steepness: np.zeros(values.shape[1]) for steepness in STEEPNESSES}
    best_for_waiting = -math.inf
    for block in blocks_of(model):
        progress(block.offset / values.shape[1])
        goes_on = block.branches["target"] != ENDED
        best_for_waiting = block.branches["reward"].max(where=goes_on, initial=best_for_waiting)
        allowed = block.possible
        for goal in (RETURN, SPEED, WINS):
            q = settle(block, allowed, goal, 1.0, values[goal]) if best_for_waiting <= 0 else None
            if q is None:
                return None, 1.0
            allowed = among_the_best(q)
        if _is_far_too_slow(model, block, values[SPEED]):
            return None, 1.0
        growths = {  # a mean that does not settle is infinite, and bounds nothing
            steepness: v
            for steepness, v in growths.items()
            if settle(block, allowed, GROWTH, math.exp(steepness / limit), v) is not None
        }
    play = _play(_at_start(model, values.T))
    if best_for_waiting * limit > play.expected_return:
        return None, 1.0  # it may pay to sit the game out
    # Chernoff's bound: P(steps > limit) ≤ E[exp(k × steps / limit)] / exp(k), for any k > 0.
    bounds = [_at_start(model, v[:, None])[0] / math.exp(k) for k, v in growths.items()]
    return play, min(bounds, default=1.0)


def _is_far_too_slow(model: Model, block: Block, speeds: Floats) -> bool:
    """Whether the steps so far, scaled up to all the blocks, pass the limit. It saves a wait."""
    size = len(block.possible)
    blocks_done = block.offset // size + 1
    steps = -speeds[block.offset + next(iter(model.start)) % size]
    return bool(
        blocks_done >= FAIR_SAMPLE and steps * model.shape[0] / blocks_done > model.step_limit
    )


def _counting_steps(model: Model, progress: Progress) -> Play:
    count, size, limit = model.shape[0], math.prod(model.shape[1:]), model.step_limit
    # Later blocks look up the few before them, with any number of steps left. A lone block
    # needs only the values with one step fewer.
    times, slots = (2 if count == 1 else limit + 1), (model.reach + 1) * size
    if times * slots * 3 * 8 > MAX_BYTES:
        raise TooLargeError(limit)
    values = np.zeros((times, slots + 1, 3))  # the last slot is for ENDED, and stays 0
    at_end = np.zeros((count * size, 3))
    for block in blocks_of(model):
        work, targets = len(block.branches) + size, block.branches["target"]
        if count > 1 and work * limit * count > MAX_WORK_IN_ALL:
            raise TooLargeError(limit)
        live = Paths(block).reached_from(model.start) if count == 1 else np.ones(size, np.bool_)
        slot_of, left = np.where(targets == ENDED, slots, targets % slots), 0
        while left < limit:
            until = min(left + WORK_AT_A_TIME // work + 1, limit)
            has_settled = COUNT_UP(block, slot_of, live, left, until, count == 1, values)
            left = until
            if has_settled:
                break
            if left * work > MAX_WORK:
                raise TooLargeError(limit)
            progress((block.offset / size + left / limit) / count)
        at_end[block.states] = values[left % times, block.offset % slots :][:size]
    if model.if_endless and (at_end[list(model.start), SPEED] <= -limit).any():
        raise UserError(f"no exact optimum: {model.if_endless}")
    return _play(_at_start(model, at_end))


def count_up(
    block: Block, slot_of: Ints, live: Mask, left: int, until: int, may_stop: bool, values: Floats
) -> bool:
    """From the values with `left` steps left, to those with `until`. True if they have settled."""
    times, actions = len(values), block.possible.shape[1]
    home = block.offset % (values.shape[1] - 1)
    for steps in range(left + 1, until + 1):
        later, now, moved = values[(steps - 1) % times], values[steps % times], False
        for s in range(len(live)):
            if not live[s] or not block.possible[s, 0]:
                continue
            best, speed, wins = -np.inf, -np.inf, 0.0
            for source in range(s * actions, (s + 1) * actions):
                earned = mean_return(block, slot_of, source, later)
                tie = TIE * max(abs(earned), SMALL)
                if earned >= best - tie:
                    its_speed, its_wins = speed_and_wins(block, slot_of, source, later)
                    as_quick = abs(its_speed - speed) <= TIE * abs(its_speed)
                    if earned > best + tie or (its_wins > wins if as_quick else its_speed > speed):
                        speed, wins = its_speed, its_wins
                    best = max(best, earned)
            for goal, value in ((RETURN, best), (SPEED, speed), (WINS, wins)):
                moved |= abs(value - later[home + s, goal]) > SETTLED * max(abs(value), SMALL)
                now[home + s, goal] = value
        if may_stop and not moved:
            return True
    return False


@compiled
def mean_return(block: Block, slot_of: Ints, source: int, later: Floats) -> float:
    total = 0.0
    for n in range(block.first[source], block.first[source + 1]):
        branch = block.branches[n]
        total += branch.chance * (branch.reward + later[slot_of[n], RETURN])
    return total


@compiled
def speed_and_wins(block: Block, slot_of: Ints, source: int, later: Floats) -> tuple[float, float]:
    speed, wins = -1.0, 0.0
    for n in range(block.first[source], block.first[source + 1]):
        branch = block.branches[n]
        speed += branch.chance * later[slot_of[n], SPEED]
        wins += 0.0 if branch.spoils else branch.chance * (branch.won + later[slot_of[n], WINS])
    return speed, wins


COUNT_UP = Kernel(count_up)


def _at_start(model: Model, values: Floats) -> list[float]:
    return list(np.average(values[list(model.start)], 0, list(model.start.values())).tolist())


def _play(values: list[float]) -> Play:
    earned, speed, wins = (round(value, 9) + 0.0 for value in values)
    return Play(earned, wins, -speed)
