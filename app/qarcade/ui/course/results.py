"""The numbers that a lesson's verdict comes from, measured on the runs that were shown."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from qarcade.core.chance import Stream
from qarcade.core.record import Rows
from qarcade.games.game import WIN, Budget, World
from qarcade.training.episode import Episode
from qarcade.training.measures import MEASURES, mean_of
from qarcade.training.optimum import optimal_run
from qarcade.training.player import FOREVER, FrozenPlayer
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.solver import solve
from qarcade.ui.course.conditions import Numbers
from qarcade.ui.course.lesson import Entrant

MAX_STEPS = 200_000_000
TEST_STEPS, TEST_EPISODES = 300_000, 500  # whichever comes first
OF_TRAINING = [
    *(f"{period}_{measure}" for period in ("training", "late") for measure in MEASURES),
    *("total_steps", "total_episodes", "states"),
]
OF_VALUES = ["start_value", "top_value", "valued_states"]


class LessonRun(Run):
    """It stops dead at its budget, so the result is the same at any speed."""

    def __init__(self, setup: Setup, budget: Budget) -> None:
        super().__init__(setup)
        self._last_step = budget.steps or MAX_STEPS
        self._last_episode = budget.episodes or FOREVER

    @property
    def share_done(self) -> float:
        return max(self.steps / self._last_step, self.episodes / self._last_episode)

    def advance(self, steps: int = FOREVER, episodes: int = FOREVER) -> None:
        if self.share_done < 1:
            left = self._last_step - self.steps, self._last_episode - self.episodes
            super().advance(min(steps, left[0]), min(episodes, left[1]))

    def change(self, setup: Setup, given: Collection[str] = ()) -> None:
        super().change(setup, given)
        super().advance(0)  # a new world needs its first game, even when the budget is spent


def names_measured(stage: str, entrants: Sequence[Entrant]) -> list[str]:
    of_stage = {"play": [], "plan": ["start_value", "sweeps"]}.get(stage, OF_TRAINING + OF_VALUES)
    each_side = []
    for entrant in entrants:
        setup = entrant.setup
        names = [*MEASURES, *_endings(setup), *_settings(setup), *of_stage]
        each_side.append(dict.fromkeys(names, 0.0))
    return list(joined(entrants, each_side))


def joined(entrants: Sequence[Entrant], each_side: Sequence[Numbers]) -> Numbers:
    """With several sides, each number goes by its side's name: `sarsa.steps`."""
    return {
        f"{entrant.name}.{name}" if entrant.name else name: value
        for entrant, numbers in zip(entrants, each_side, strict=True)
        for name, value in numbers.items()
    }


def of_game(setup: Setup, world: World) -> Numbers:
    """One finished game that a person played."""
    endings = {name: float(n == world.outcome) for n, name in enumerate(_endings(setup))}
    totals = {"score": world.score, "return": world.earned, "steps": world.steps}
    return {**_settings(setup), **endings, **totals, "wins": float(world.outcome == WIN)}


def of_plan(entrant: Entrant, sweeps: int) -> Numbers:
    """The settled values, and how their policy plays."""
    solution = solve(entrant.setup)
    played = _frozen(optimal_run(solution), entrant.tested_on)
    return {
        **_settings(entrant.setup),
        **played,
        "start_value": solution.start_value,
        "sweeps": sweeps,
    }


def of_run(run: Run, tested_on: Setup) -> Numbers:
    """How it trained, what its values are, and how it plays when frozen."""
    curve = run.curve
    late = curve[curve["last_episode"] > run.episodes / 2]
    states = run.q.experience()[0]
    values = run.q.look_up(states)
    untried = np.float32(run.setup.values.get("initial_value", 0))
    return {
        **_settings(run.setup),
        **_frozen(run, tested_on),
        **_means(curve, "training_"),
        **_means(late, "late_"),
        "total_steps": run.steps,
        "total_episodes": run.episodes,
        "states": len(states),
        "start_value": float(run.q.look_up(Episode(run.setup, 0).state).max()),
        "top_value": float(values.max(initial=-np.inf)),
        "valued_states": int(np.any(values != untried, axis=-1).sum()),
    }


def _frozen(run: Run, setup: Setup) -> Numbers:
    tester = FrozenPlayer(setup, run.q.duplicate(), Stream.EVALUATION, setup.seed)
    while tester.steps < TEST_STEPS and tester.episodes < TEST_EPISODES:
        tester.advance_briefly(TEST_STEPS - tester.steps, TEST_EPISODES - tester.episodes)
    while not tester.episodes:
        tester.advance_briefly(episodes=1)
    shares = tester.curve["outcomes"].sum(axis=0) / tester.episodes
    return {**_means(tester.curve, ""), **dict(zip(_endings(setup), shares.tolist(), strict=False))}


def _means(curve: Rows, prefix: str) -> Numbers:
    return {prefix + measure: mean_of(curve, measure) for measure in MEASURES}


def _endings(setup: Setup) -> list[str]:
    return [f"ended_{outcome}" for outcome in setup.game.outcomes]


def _settings(setup: Setup) -> Mapping[str, float]:
    return {
        name: float(value) for name, value in setup.values.items() if not isinstance(value, str)
    }
