"""Playing a task by calling its own `reset` and `step`, from the compiled loop.

The record is the truth: its seed and moves fix the game. So a world can be copied, saved and
replayed like any other, and `live_envs` finds or rebuilds the environment that goes with it.
"""

from functools import cache

import numpy as np

from qarcade.core.callbacks import address_of, call
from qarcade.core.compiling import compiled
from qarcade.core.record import Floats, Ints, array
from qarcade.core.settings import setting
from qarcade.games.game import Result, World

MAX_STEPS = 100_000
TILINGS, MOST_TILED = 8, 12  # grids for a sum of tables, on up to this many numbers
RESET = -1  # in place of a move
PLAYING, TERMINATED, TRUNCATED = range(3)


class LiveTask(World):
    max_steps: int = setting(1000, "The steps after which a game is cut short.", 1, MAX_STEPS)
    bins: int = setting(
        10,
        "How many parts a table cuts each of the observation's ranges into.",
        2,
        1000,
        stops=(2, 3, 4, 6, 8, 10, 12, 16, 20, 30, 40, 60, 100),
        needs_fresh_agent=True,
    )

    play: int  # the address of the Python that makes a move
    stamp: int  # new after every move, and shared only with the environment that made it
    reward: float
    timeout_outcome: int
    observation: Floats  # these arrays get their sizes from `sized_task`
    low: Floats
    high: Floats
    sizes: Ints  # as in `Dimension`
    digits: Ints
    measures: Floats
    moves: Ints = array(np.uint8, MAX_STEPS)


@cache
def sized_task(width: int) -> type[LiveTask]:
    fields = {name: array(np.float64, width) for name in ("observation", "low", "high")}
    fields["sizes"], fields["measures"] = array(np.int64, width), array(np.float32, width)
    fields["digits"] = array(np.int32, width * (TILINGS if width <= MOST_TILED else 1))
    return type("SizedTask", (LiveTask,), fields)


@compiled
def reset(task: LiveTask) -> None:
    call(task.play, address_of(task), RESET)


@compiled
def step(task: LiveTask, move: int) -> Result:
    ending = call(task.play, address_of(task), move)
    task.moves[task.steps] = move
    task.score += task.reward
    if ending == TERMINATED:
        return task.reward, True, False
    task.outcome = task.timeout_outcome
    return task.reward, False, ending == TRUNCATED or task.steps + 1 >= task.max_steps
