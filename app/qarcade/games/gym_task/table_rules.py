"""Playing from a task's transition table, in machine code."""

import numpy as np

from qarcade.core.chance import below, uniform
from qarcade.core.compiling import compiled
from qarcade.core.record import Floats, Ints, array
from qarcade.core.settings import setting
from qarcade.games.game import Result, World
from qarcade.games.gym_task.endings import GOES_ON, TIMEOUT


class TableTask(World):
    max_steps: int = setting(1000, "The steps after which a game is cut short.", 1, 10**7)
    state: int
    starts: Ints  # the arrays get their sizes from `sized_task`
    start_odds: Floats  # relative to the likeliest start
    chance: Floats  # [state, action, branch], like the rest
    target: Ints
    reward: Floats
    ending: Ints


def sized_task(shape: tuple[int, ...], start_count: int) -> type[TableTask]:
    fields = {
        "starts": array(np.uint32, start_count),
        "start_odds": array(np.float64, start_count),
        "chance": array(np.float64, *shape),
        "target": array(np.uint32, *shape),
        "reward": array(np.float64, *shape),
        "ending": array(np.uint8, *shape),
    }
    return type("SizedTask", (TableTask,), fields)


@compiled
def reset(task: TableTask) -> None:
    while True:
        pick = below(task, len(task.starts))
        if task.start_odds[pick] == 1 or uniform(task) < task.start_odds[pick]:
            task.state = task.starts[pick]
            return


@compiled
def step(task: TableTask, move: int) -> Result:
    state, branch, branches = np.uint32(task.state), 0, task.chance.shape[2]
    if branches > 1:
        left = uniform(task)
        while branch < branches - 1 and left >= task.chance[state, move, branch]:
            left -= task.chance[state, move, branch]
            branch += 1
    reward, ending = float(task.reward[state, move, branch]), task.ending[state, move, branch]
    task.state = task.target[state, move, branch]
    task.score += reward
    if ending != GOES_ON:
        task.outcome = int(ending)
        return reward, True, False
    task.outcome = TIMEOUT
    return reward, False, task.steps + 1 >= task.max_steps


@compiled
def sense(task: TableTask) -> int:
    return task.state
