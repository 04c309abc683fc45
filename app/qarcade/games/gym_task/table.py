"""Reading the transition table `P` that Gymnasium's toy tasks publish."""

from typing import Any, NamedTuple

import numpy as np

from qarcade.core.record import Floats, Ints
from qarcade.games.gym_task.endings import FAILED, GOES_ON, SOLVED, is_win
from qarcade.games.gym_task.source import changing_wrappers
from qarcade.games.gym_task.table_rules import TableTask
from qarcade.games.gym_task.trial import Trial
from qarcade.games.model import ENDED, Branch, Model

MAX_BRANCHES = 2_000_000
START_SAMPLES = 5000


class Transitions(NamedTuple):
    chance: Floats  # [state, action, branch], like the next three
    target: Ints
    reward: Floats
    ending: Ints
    start_odds: Floats  # [state]
    letters: tuple[str, ...]  # a lake's map, whose squares are its states

    def furnish(self, task: TableTask) -> None:
        starts = np.flatnonzero(self.start_odds)
        task.starts[:], task.start_odds[:] = starts, self.start_odds[starts] / self.start_odds.max()
        task.chance[:], task.target[:] = self.chance, self.target
        task.reward[:], task.ending[:] = self.reward, self.ending

    def model(self, task: TableTask) -> Model:
        states, actions, width = self.chance.shape
        branches = Branch.many(self.chance.size)
        branches["source"] = np.arange(self.chance.size) // width
        branches["chance"], branches["reward"] = self.chance.ravel(), self.reward.ravel()
        branches["target"] = np.where(self.ending == GOES_ON, self.target, ENDED).ravel()
        branches["won"] = self.ending.ravel() == SOLVED
        odds = (self.start_odds / self.start_odds.sum()).tolist()
        return Model(
            (1, states),
            actions,
            [branches[branches["chance"] > 0]],
            {state: chance for state, chance in enumerate(odds) if chance},
            step_limit=int(task.max_steps),
            facts={"state": np.arange(states)},
            grid=self.letters,
        )


def transitions_of(env: Any, trial: Trial) -> Transitions | None:
    """None unless the task has a sound table, and really plays by it."""
    table = None if changing_wrappers(env) else _read(env)
    if table is None or not _explains(table, trial):
        return None
    chance, target, reward, ends = np.moveaxis(table, -1, 0)
    target, ends = target.astype(np.int64), (ends > 0) & (chance > 0)
    odds, letters = _start_odds(env, len(table)), _letters(env, len(table))
    if "G" in "".join(letters):
        wins = (np.array([*"".join(letters)]) == "G")[target]
    else:
        from_play = np.isin(np.arange(len(table)), target[~ends & (chance > 0)]) | (odds > 0)
        best = reward[ends & from_play[:, None, None]].max(initial=-np.inf)
        wins = (reward == best) & is_win(best, trial.usual_reward)
    ending = np.where(ends, np.where(wins, SOLVED, FAILED), GOES_ON)
    return Transitions(chance, target, reward, ending, odds, letters)


def grid_of(env: Any, states: int) -> tuple[int, int] | None:
    """The rows and columns, where the states are the squares of a board."""
    task = env.unwrapped
    shape = getattr(task, "shape", None) or (getattr(task, "nrow", 0), getattr(task, "ncol", 0))
    is_grid = np.shape(shape) == (2,) and np.prod(shape) == states
    return (int(shape[0]), int(shape[1])) if is_grid else None


def _read(env: Any) -> Floats | None:
    """[state, action, branch, (chance, next state, reward, terminated)]"""
    try:
        published, spaces = env.unwrapped.P, (env.observation_space, env.action_space)
        states, actions = (int(space.n) for space in spaces)
        lists = [published[state][action] for state in range(states) for action in range(actions)]
        width = max(map(len, lists))
        if len(lists) * width > MAX_BRANCHES or any(space.start for space in spaces):
            return None
        padded = [[*each, *[(0, *each[-1][1:])] * (width - len(each))] for each in lists]
        table = np.array(padded, np.float64).reshape(states, actions, width, 4)
    except (AttributeError, LookupError, TypeError, ValueError):
        return None
    chance, target = table[..., 0], table[..., 1]
    is_sound = np.isfinite(table).all() and 0 <= target.min() <= target.max() < states
    return table if is_sound and chance.min() >= 0 and np.allclose(chance.sum(axis=2), 1) else None


def _explains(table: Floats, trial: Trial) -> bool:
    """Whether every step of the trial is one that the table allows."""
    states = trial.before[:, 0]
    if not ((states >= 0) & (states < len(table))).all():
        return False
    branches = table[states.astype(int), trial.moves]
    happened = np.column_stack([trial.after[:, 0], trial.rewards, trial.terminated])
    matches = np.isclose(branches[..., 1:], happened[:, None]).all(axis=2)
    return bool((matches & (branches[..., 0] > 0)).any(axis=1).all())


def _start_odds(env: Any, states: int) -> Floats:
    published = np.asarray(getattr(env.unwrapped, "initial_state_distrib", ()), np.float64)
    if published.shape == (states,) and published.min() >= 0 and published.sum() > 0:
        return published
    seen = [env.reset(seed=seed)[0] for seed in range(START_SAMPLES)]
    return np.bincount(seen, minlength=states)[:states] / START_SAMPLES


def _letters(env: Any, states: int) -> tuple[str, ...]:
    desc = np.asarray(getattr(env.unwrapped, "desc", ()))
    if desc.ndim != 2 or desc.size != states or desc.dtype.kind not in "SU":
        return ()
    return tuple("".join(row) for row in desc.astype(str))
