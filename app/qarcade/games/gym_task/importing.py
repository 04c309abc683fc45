"""Turn a Gymnasium task's table `P` into a game."""

import warnings
from functools import cache
from typing import Any

import numpy as np

from qarcade.core.errors import UserError
from qarcade.core.record import Floats
from qarcade.core.settings import Value
from qarcade.core.space import Fact, Space
from qarcade.games.game import Budget, Game, Preset, Senses
from qarcade.games.gym_task import rules
from qarcade.games.gym_task.rules import FAILED, GOES_ON, SOLVED, Task
from qarcade.games.model import ENDED, Branch, Model

PREFIX = "gym:"
MAX_BRANCHES, MAX_ACTIONS = 2_000_000, 255
START_SAMPLES = 5000


@cache
def import_task(task_id: str) -> Game:
    env = _make(task_id)
    table = _read_table(env, task_id)
    chance, target, reward, ends = np.moveaxis(table, -1, 0)
    states, actions, _ = chance.shape
    odds = _start_odds(env, states)
    starts = np.flatnonzero(odds)
    # A table does not say which endings are wins. We take those with the best final reward.
    best_end = reward[(ends > 0) & (chance > 0)].max(initial=-np.inf)
    ending = np.where(ends > 0, np.where(reward == best_end, SOLVED, FAILED), GOES_ON)

    def furnish(task: Task) -> None:
        task.starts[:], task.start_odds[:] = starts, odds[starts] / odds.max()
        task.chance[:], task.target[:] = chance, target
        task.reward[:], task.ending[:] = reward, ending

    moves = tuple(f"action_{action}" for action in range(actions))
    senses = Senses("state", Space((Fact("state", states),), moves), rules.sense)
    settings: dict[str, Value] = {"alpha": 0.5, "alpha_halflife": 1000, "gamma": 0.99}
    if env.spec.max_episode_steps:
        settings["max_steps"] = env.spec.max_episode_steps
    preset = Preset(
        "table",
        "Sees the task's own state number.",
        senses,
        Budget(steps=20_000_000),
        opening_speed=1000,
        settings=settings,
        test_episodes=100_000,
    )
    env.close()
    return Game(
        name=PREFIX + task_id,
        title=task_id,
        challenge="A Gymnasium task, played from its transition table.",
        world=rules.sized_task(chance.shape, len(starts)),
        reset=rules.reset,
        step=rules.step,
        moves=moves,
        outcomes=rules.OUTCOMES,
        score_name="score",
        presets=(preset,),
        furnish=furnish,
        model=model,
    )


def model(task: Task) -> Model:
    states, actions, width = task.chance.shape
    branches = Branch.many(task.chance.size)
    branches["source"] = np.arange(task.chance.size) // width
    branches["chance"], branches["reward"] = task.chance.ravel(), task.reward.ravel()
    branches["target"] = np.where(task.ending == GOES_ON, task.target.astype(int), ENDED).ravel()
    branches["won"] = task.ending.ravel() == SOLVED
    odds = task.start_odds / task.start_odds.sum()
    start = dict(zip(task.starts.tolist(), odds.tolist(), strict=True))
    return Model((1, states), actions, [branches[branches["chance"] > 0]], start)


def _make(task_id: str) -> Any:
    try:
        import gymnasium
    except ImportError as error:
        raise UserError("Gymnasium tasks need Gymnasium: pip install gymnasium") from error
    if ":" in task_id:  # Gymnasium would import that module, and a saved file can name a task
        raise UserError(f"{task_id!r} names a module: import it in Python, and pass the id alone")
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(task_id, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError) as error:
        raise UserError(f"Gymnasium cannot make {task_id!r}: {error}") from error


def _read_table(env: Any, task_id: str) -> Floats:
    """[state, action, branch, (chance, next state, reward, terminated)]"""
    published = getattr(env.unwrapped, "P", None)
    if published is None:
        raise UserError(
            f"{task_id} publishes no transition table P, so it cannot run here: "
            "try Taxi-v4, FrozenLake-v1 or CliffWalking-v1"
        )
    try:
        states, actions = int(env.observation_space.n), int(env.action_space.n)
        lists = [published[state][action] for state in range(states) for action in range(actions)]
        width = max(map(len, lists))
        if len(lists) * width > MAX_BRANCHES or actions > MAX_ACTIONS:
            raise ValueError(f"the limits are {MAX_BRANCHES:,} branches and {MAX_ACTIONS} actions")
        padded = [[*each, *[(0, *each[-1][1:])] * (width - len(each))] for each in lists]
        table = np.array(padded, np.float64).reshape(states, actions, width, 4)
        chance, target = table[..., 0], table[..., 1]
        if not np.isfinite(table).all() or target.min() < 0 or target.max() >= states:
            raise ValueError("it leads to a state that does not exist")
        if chance.min() < 0 or not np.allclose(chance.sum(axis=2), 1):
            raise ValueError("its chances do not add up to 1")
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise UserError(f"cannot use the transition table of {task_id}: {error}") from error
    return table


def _start_odds(env: Any, states: int) -> Floats:
    published = getattr(env.unwrapped, "initial_state_distrib", None)
    if published is not None:
        return np.asarray(published, np.float64)[:states]
    seen = [env.reset(seed=seed)[0] for seed in range(START_SAMPLES)]
    return np.bincount(seen, minlength=states)[:states] / START_SAMPLES
