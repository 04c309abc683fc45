"""An agent in a game, with all that it has learned and all that has happened."""

import copy
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from qarcade.agents import find_agent
from qarcade.agents.agent import QFunction
from qarcade.agents.mind import UNDECIDED, Mind
from qarcade.agents.table import Table
from qarcade.core.chance import Stream, first_seed, reseed
from qarcade.core.errors import UserError
from qarcade.core.record import Rows, configure, copy_of
from qarcade.core.settings import show
from qarcade.games.game import GROWN_UP, Budget, World
from qarcade.training.episode import Episode
from qarcade.training.history import PLAYING, RECENT, History, Tally, Tape
from qarcade.training.loop import LastStep, Loop, frozen_loop, training_loop
from qarcade.training.setup import SEED, Setup

FOREVER = 2**62
SLICE_SECONDS = 0.01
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


class Player:
    """A brain that plays game after game. Use a `Run` or a `FrozenPlayer`."""

    def __init__(self, setup: Setup, q: QFunction, mind: Mind, loop: Loop, seeds_from: int) -> None:
        self.setup, self.q, self.mind, self.loop = setup, q, mind, loop
        self.world = setup.new_world()
        self.tally, self.history, self.last = Tally.new(), History.new(), LastStep.new()
        self.tally.first_seed = seeds_from
        self._stride = 256  # the steps that fit in a slice, as last measured

    @property
    def steps(self) -> int:
        return int(self.tally.steps)

    @property
    def episodes(self) -> int:
        return int(self.tally.episodes)

    @property
    def curve(self) -> Rows:
        """The buckets that hold games."""
        buckets = self.history.curve[: self.tally.bucket + 1]
        return buckets if buckets["episodes"][-1] else buckets[:-1]

    def advance(self, steps: int = FOREVER, episodes: int = FOREVER) -> None:
        """Play until either count has passed. A game that ends on the last step stays on show.

        With no steps at all, it only starts the next game if the last one is over.
        """
        until_step, until_episode = self.steps + steps, self.episodes + episodes
        while self.episodes < until_episode:
            self._make_room()
            parts = self.world, self.q, self.mind, self.tally, self.history, self.last
            self.loop(*parts, until_step, until_episode)
            if self.steps >= until_step:
                return

    def advance_briefly(self, steps: int = FOREVER, episodes: int = FOREVER) -> None:
        """Like `advance`, but back within a few milliseconds, with no recent game overwritten."""
        before, started = self.steps, time.perf_counter()
        self.advance(min(steps, self._stride), min(episodes, RECENT))
        rate = (self.steps - before) / max(time.perf_counter() - started, 1e-6)
        self._stride = max(16, min(int(rate * SLICE_SECONDS), 8 * self._stride))

    def spend(self, budget: Budget) -> Iterator[float]:
        """Play in slices, yielding the share of the budget used. Stop iterating to stop early."""
        self.advance(0)
        first_step, first_episode, started = self.steps, self.episodes, time.perf_counter()
        steps = FOREVER if budget.steps is None else budget.steps
        episodes = FOREVER if budget.episodes is None else budget.episodes
        seconds = FOREVER if budget.seconds is None else budget.seconds
        share = 0.0 if steps and episodes and seconds else 1.0
        while share < 1:
            self.advance_briefly(
                first_step + steps - self.steps, first_episode + episodes - self.episodes
            )
            share = max(
                (self.steps - first_step) / steps,
                (self.episodes - first_episode) / episodes,
                (time.perf_counter() - started) / seconds,
            )
            yield min(share, 1.0)

    def _make_room(self) -> None:
        self.history = self.history.with_room(self.world.steps)


class FrozenPlayer(Player):
    """Plays greedily and learns nothing, on games that training never meets."""

    def __init__(
        self, setup: Setup, q: QFunction, stream: Stream, seed: int = 0, age: int = GROWN_UP
    ) -> None:
        mind = Mind.new()
        mind.decided = UNDECIDED
        reseed(mind, first_seed(seed, stream) - 1)
        loop = frozen_loop(setup)
        super().__init__(setup, q, mind, loop, first_seed(seed, stream))
        self.tally.least_age = age
        self.advance(0)


class Run(Player):
    """Training. The setup and the number of steps fix the result, however they are sliced."""

    def __init__(self, setup: Setup, q: QFunction | None = None) -> None:
        mind = setup.new_mind()
        if q is None:
            q = setup.agent.representation.new(setup.senses.space, mind, setup.agent)
        loop = training_loop(setup)
        super().__init__(setup, q, mind, loop, first_seed(setup.seed, Stream.TRAINING))
        self.marks: list[Mark] = []
        self.checks: list[Check] = []
        self.recent_from = 0  # the ring of recent games is not saved, so it starts here

    def change(self, setup: Setup) -> None:
        """Go on with other settings or another map, keeping all that was learned."""
        differences = self.setup.differences(setup)
        if fixed := [item.name for item in differences if item.needs_fresh_agent]:
            raise UserError(f"{fixed[0]} cannot change once an agent exists: start a new one")
        notes = [f"{item.name} {show(setup.values[item.name])}" for item in differences]
        if setup.layout != self.setup.layout and not notes:
            notes.append("new map")
        configure(self.mind, setup.agent.mind, setup.values)
        if setup.values["epsilon"] != self.setup.values["epsilon"]:
            self.mind.epsilon_now = self.mind.epsilon
        elif self.mind.epsilon_min > self.setup.new_mind().epsilon_min:
            self.mind.epsilon_now = max(self.mind.epsilon_now, self.mind.epsilon_min)
        if self.setup.plays_like(setup):
            configure(self.world, setup.world_kind, setup.values)
        else:  # the game in play and the kept ones belong to the old world
            self.world = setup.new_world()
            self.history.labels["length"] = 0
            self.mind.decided = UNDECIDED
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
        run = Run(replace(old.pinned().under(agent.name), seed=seed), self.q)
        if agent is not old.agent and isinstance(self.q, Table):
            notes = np.zeros((*self.q.values.shape, len(agent.notes)), np.float32)
            run.q = self.q._replace(notes=notes)
        seeds_from = run.tally.first_seed
        run.tally, run.history, run.recent_from = self.tally, self.history, self.recent_from
        run.tally.first_seed, run.mind.epsilon_now = seeds_from, self.mind.epsilon_now
        note = agent.name if agent is not old.agent else f"seed {seed}"
        run.marks, run.checks = [*self.marks, Mark(self.steps, self.episodes, note)], self.checks
        return run

    def learn_from(self, world: World, state: int, action: int) -> None:
        """Learn from one move in someone else's game, and leave this run's own game alone."""
        pupil = Run(self.setup, self.q)
        pupil.world, pupil.tally.state, pupil.mind.decided = world, state, action
        pupil.advance(1)
        self.q = pupil.q

    def game_in_play(self) -> Tape | None:
        if self.world.over or self.world.steps == 0:
            return None
        moves = self.history.moves[PLAYING, : self.world.steps].copy()
        return Tape(int(self.world.seed), int(self.world.age), moves)

    def resume_game(self, tape: Tape) -> None:
        """Rebuild the world by playing its moves again, so no square is ever taken on trust."""
        episode = Episode(self.setup, tape.seed, tape.age)
        episode.follow(tape.moves)
        self.world, self.tally.state = episode.world, episode.state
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
        twin.history = self.history.duplicate()
        twin.recent_from = self.episodes
        twin.marks, twin.checks = list(self.marks), list(self.checks)
        return twin

    def _make_room(self) -> None:
        super()._make_room()
        self.q = self.q.with_room()
