"""A Q-function that plays game after game, in slices of time."""

import time
from collections.abc import Iterator
from typing import Any

from qarcade.agents.agent import QFunction
from qarcade.agents.greedy import GREEDY, read_only
from qarcade.agents.mind import UNDECIDED, Mind
from qarcade.core.chance import Stream, first_seed, reseed
from qarcade.core.compiling import SMALL_JOB
from qarcade.core.errors import UserError
from qarcade.core.randomness import Randomness
from qarcade.core.record import Rows
from qarcade.core.space import State, plain
from qarcade.games.game import GROWN_UP, Budget
from qarcade.training.calling import Calling
from qarcade.training.history import RECENT, History, Tally
from qarcade.training.loop import LastStep, Parts, make_loop
from qarcade.training.setup import Setup

FOREVER = 2**62
SLICE_SECONDS = 0.01


class Player:
    """Use a `Run` or a `FrozenPlayer`."""

    def __init__(
        self, setup: Setup, q: QFunction, mind: Mind, parts: Parts, seeds_from: int
    ) -> None:
        self.setup, self.q, self.mind = setup, q, mind
        self.loop = make_loop(parts, q.values.dtype)
        self.randomness = Randomness(seeds_from) if setup.code else None  # for the user's code
        self.world = setup.new_world()
        self.tally, self.last = setup.holding_a_state(Tally), setup.holding_a_state(LastStep)
        self.history = History.new()
        self.tally.first_seed = seeds_from
        self._stride = 16  # the steps that fit in a slice, as last measured

    @property
    def steps(self) -> int:
        return int(self.tally.steps)

    @property
    def episodes(self) -> int:
        return int(self.tally.episodes)

    @property
    def state(self) -> State:
        """What the agent senses now."""
        return plain(self.tally.state)

    @property
    def is_at_full_speed(self) -> bool:
        """False while it runs as plain Python, and its machine code is yet to come."""
        return self.loop.is_ready and (not self.setup.binding or self.setup.binding.is_settled)

    def prepare(self, urgent: bool = True) -> None:
        """Wait for the machine code. No result depends on when it arrives."""
        self.loop.prepare(self.seat(), urgent)
        if self.setup.binding:
            self.setup.binding.prepare()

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
        can_start = steps == 0 or self.setup.agent.representation.starts_uncompiled
        if (steps > SMALL_JOB or not can_start) and not self.is_at_full_speed:
            self.prepare()
        while self.episodes < until_episode:
            self._make_room()
            try:
                with Calling(self.setup, self.world, self.randomness):
                    self.loop.at_once(*self.seat(until_step, until_episode))
            except UserError:
                self._forget_game()
                raise
            if self.steps >= until_step:
                return

    def advance_briefly(self, steps: int = FOREVER, episodes: int = FOREVER) -> None:
        """Like `advance`, but back within a few milliseconds, with no recent game overwritten."""
        before, started = self.steps, time.perf_counter()
        self.advance(min(steps, self._stride), min(episodes, RECENT))
        rate = (self.steps - before) / max(time.perf_counter() - started, 1e-6)
        most = 8 * self._stride if self.is_at_full_speed else SMALL_JOB
        self._stride = max(1, min(int(rate * SLICE_SECONDS), most))

    def spend(self, budget: Budget) -> Iterator[float]:
        """Play in slices, yielding the share of the budget used. Stop iterating to stop early."""
        if budget.steps is None or budget.steps > SMALL_JOB:
            self.prepare()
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

    def _forget_game(self) -> None:
        """The next step will not follow on from the last one."""
        self.mind.decided = UNDECIDED

    def seat(self, until_step: int = 0, until_episode: int = 0) -> tuple[Any, ...]:
        """The loop's arguments."""
        parts = self.world, self.q, self.mind, self.tally, self.history, self.last
        return *parts, until_step, until_episode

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
        q, parts = setup.agent.representation.for_a_player(q), setup.parts
        parts = parts._replace(access=read_only(parts.access), agent=GREEDY)
        super().__init__(setup, q, mind, parts, first_seed(seed, stream))
        self.tally.least_age = age
        self.advance(0)
