"""Training two runs on one core, a step of each in turn, for large comparisons.

One run leaves the processor waiting on its own results, and the other fills those gaps. Only the
learning curve is kept, and no single games. Each run learns just what it would alone.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from qarcade.agents.mind import after_episode, after_step
from qarcade.core.call_graph import reaches
from qarcade.core.callbacks import call
from qarcade.core.compiling import Kernel, compiled, natural
from qarcade.training.history import add_to_curve
from qarcade.training.loop import Parts, make_one_step, make_start
from qarcade.training.player import FOREVER
from qarcade.training.run import Run
from qarcade.training.setup import Setup

BEGIN, STOP = -1, -2
SLICE = 200_000  # steps: some milliseconds


def gains_from_pairs(setup: Setup) -> bool:
    """Not a network, which keeps the processor busy alone, nor a loop that calls Python."""
    is_light = setup.agent.representation.starts_uncompiled
    return is_light and not reaches(make_turn(setup.parts), call)


def train_pair(runs: Sequence[Run], steps: int) -> Iterator[float]:
    """Train both new runs, yielding the share that is done. They must have the same parts."""
    first, second = runs
    loop = make_pair_loop(first.setup.parts, first.q.values.dtype)
    while (behind := min(first.steps, second.steps)) < steps:
        first.q, second.q = first.q.with_room(), second.q.with_room()
        until = min(behind + SLICE, steps)
        loop(first.seat(until, FOREVER), second.seat(until, FOREVER))
        yield behind / steps


def make_turn(parts: Parts) -> Callable[[Any, int], int]:
    one_step, start, finish = make_one_step(parts), make_start(parts), parts.agent.finish
    enter, is_full, action_count = parts.access.enter, parts.access.is_full, parts.action_count

    @compiled
    def turn(seat: Any, s: int) -> int:
        """Take a step from `s`, and return the next `s`, or else BEGIN or STOP."""
        world, q, mind, tally, history, _, until_step, _ = seat
        if q.values.shape[1] != action_count or tally.steps >= until_step or is_full(q):
            return STOP
        if s < 0:
            start(world, tally)
            s = enter(q, tally.state)
        s = one_step(world, q, mind, tally, natural(s))[0]
        tally.steps += 1
        after_step(mind)
        if not world.over:
            return s
        finish(q, mind)
        add_to_curve(history, tally, world, mind.epsilon_now)
        after_episode(mind)
        return BEGIN

    return turn


@lru_cache(maxsize=64)
def make_pair_loop(parts: Parts, values: object) -> Kernel[[Any, Any], None]:
    turn = make_turn(parts)

    def pair_loop(first: Any, second: Any) -> None:
        one = other = BEGIN
        while one != STOP or other != STOP:
            one, other = turn(first, one), turn(second, other)

    return Kernel(pair_loop)
