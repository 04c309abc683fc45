"""An agent in a game, with all that it has learned and all that has happened."""

import copy
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from qarcade.agents import find_agent
from qarcade.agents.agent import QFunction
from qarcade.agents.optimism import hope_again
from qarcade.core.chance import Stream, first_seed
from qarcade.core.errors import UserError
from qarcade.core.record import Rows, copy_of
from qarcade.core.settings import show
from qarcade.core.space import State
from qarcade.games.game import World
from qarcade.training.episode import Episode
from qarcade.training.history import PLAYING, RECENT, Tape
from qarcade.training.loop import LastStep
from qarcade.training.player import FOREVER, Player
from qarcade.training.setup import SEED, Setup

MAX_MARKS = 500


class Mark(NamedTuple):
    """A change made while training, for the chart."""

    step: int
    episode: int
    text: str


class Check(NamedTuple):
    """How a frozen copy of the agent played at one point in training."""

    step: int
    episode: int
    score: float
    earned: float
    win_rate: float


class Run(Player):
    """Training. The setup and the number of steps fix the result, however they are sliced."""

    def __init__(self, setup: Setup, q: QFunction | None = None) -> None:
        mind = setup.new_mind()
        if q is None:
            q = setup.agent.representation.new(setup.senses.space, mind, setup.learner)
        super().__init__(setup, q, mind, setup.parts, first_seed(setup.seed, Stream.TRAINING))
        self.marks: list[Mark] = []
        self.checks: list[Check] = []
        self.recent_from = 0  # the ring of recent games is not saved, so it starts here

    def change(self, setup: Setup, given: Collection[str] = ()) -> None:
        """Go on with other settings or another map, keeping all that was learned.

        If `epsilon` is among the settings `given`, ε starts again from it, even if it is the same.
        """
        differences = self.setup.differences(setup)
        if fixed := self.setup.fixed_differences(setup):
            raise UserError(f"{fixed[0]} cannot change once an agent exists: start a new one")
        notes = [f"{item.name} {show(setup.values[item.name])}" for item in differences]
        if setup.layout != self.setup.layout and not notes:
            notes.append("new map")
        setup.configure_mind(self.mind)
        if "epsilon" in given or setup.values["epsilon"] != self.setup.values["epsilon"]:
            self.mind.epsilon_now = self.mind.epsilon
        elif self.mind.epsilon_min > self.setup.new_mind().epsilon_min:
            self.mind.epsilon_now = max(self.mind.epsilon_now, self.mind.epsilon_min)
        if self.setup.plays_like(setup):
            setup.configure_world(self.world)
        else:  # the game in play and the kept ones belong to the old world
            self.world = setup.new_world()
            self.history.labels["length"] = 0
            self._forget_game()
        if notes and setup.preset.optimism and setup.follows("initial_value"):
            old, new = self.setup.pinned(), setup.pinned()
            prospect = setup.preset.optimism.prospect(
                old.values, old.layout, new.values, new.layout
            )
            hope_again(self.q, prospect, float(setup.values["initial_value"]))
        self.setup = setup
        if notes:
            mark = Mark(self.steps, self.episodes, ", ".join(notes))
            self.marks = [*self.marks[1 - MAX_MARKS :], mark]

    def relaunched(self, agent_name: str | None, seed: int | None) -> "Run":
        """The same values and counters, going on under another rule or seed. Uses up this run."""
        old = self.setup
        agent = find_agent(agent_name or old.agent.name)
        seed = old.seed if seed is None else int(SEED.parse(seed))
        if (agent, seed) == (old.agent, old.seed):
            return self
        if agent.representation is not old.agent.representation:
            raise UserError(f"{agent.name} cannot go on from what {old.agent.name} has learned")
        run = Run(replace(old.pinned().under(agent.name), seed=seed), self.q)
        if agent is not old.agent:
            run.q = agent.representation.for_rule(self.q, agent)
        seeds_from = run.tally.first_seed
        run.tally, run.history, run.recent_from = self.tally, self.history, self.recent_from
        run.tally.first_seed, run.mind.epsilon_now = seeds_from, self.mind.epsilon_now
        note = agent.name if agent is not old.agent else f"seed {seed}"
        run.marks, run.checks = [*self.marks, Mark(self.steps, self.episodes, note)], self.checks
        return run

    def learn_from(self, world: World, state: State, action: int) -> LastStep:
        """Learn from one move in someone else's game, with this run's own ε and random numbers.

        Returns the update. The run's counters and its own game are left alone.
        """
        pupil, mind = Run(self.setup, self.q), self.mind
        pupil.world, pupil.tally.state, pupil.mind = world, cast(int, state), mind
        kept = mind.decided, mind.explored, mind.epsilon_now
        mind.decided, mind.explored, pupil.randomness = action, False, self.randomness
        try:
            self.q.forget_game()
            pupil.advance(1)
        finally:
            self.q = pupil.q
            self.q.forget_game()
            mind.decided, mind.explored, mind.epsilon_now = kept
        return pupil.last

    def resume_game(self, tape: Tape) -> None:
        """Rebuild the world by playing its moves again, so no square is ever taken on trust."""
        episode = Episode(self.setup, tape.seed, tape.age)
        episode.follow(tape.moves)
        self.world, self.tally.state = episode.world, cast(int, episode.state)
        self.history = self.history.with_tape(PLAYING, tape, episode.world.score)

    def recent_games(self, since: int = 0) -> tuple[int, Rows]:
        """The games after the first `since`, as far back as is kept, and how many came before."""
        first = max(since, self.recent_from, self.episodes - RECENT)
        start = first % RECENT
        return first, self.history.recent.take(
            np.arange(start, start + self.episodes - first), mode="wrap"
        )

    def duplicate(self) -> "Run":
        """A copy that shares nothing. Like a saved run, it leaves the recent games behind."""
        twin = copy.copy(self)
        twin.q = self.q.duplicate()
        twin.world, twin.mind = copy_of(self.world), copy_of(self.mind)
        twin.tally, twin.last = copy_of(self.tally), copy_of(self.last)
        twin.randomness = copy.copy(self.randomness)
        twin.history = self.history.duplicate()
        twin.recent_from = self.episodes
        twin.marks, twin.checks = list(self.marks), list(self.checks)
        return twin

    def advance(self, steps: int = FOREVER, episodes: int = FOREVER) -> None:
        super().advance(steps, episodes)
        if self.setup.binding:
            self.setup.binding.check_repeats(self.q, self.steps)

    def _forget_game(self) -> None:
        super()._forget_game()
        self.q.forget_game()

    def _make_room(self) -> None:
        super()._make_room()
        self.q = self.q.with_room()
