"""Games that play for people to watch: a frozen agent's, or a kept one. They change nothing."""

import math
import time

from qarcade.agents.agent import QFunction
from qarcade.core.chance import Stream
from qarcade.games.game import GROWN_UP
from qarcade.training.episode import Episode
from qarcade.training.history import Tape
from qarcade.training.player import FrozenPlayer
from qarcade.training.setup import Setup

MOST_SECONDS_A_FRAME = 0.006  # of catching up with a tape


class Metronome:
    """Turns the time that passes into a number of steps."""

    def __init__(self) -> None:
        self._paid_until = time.monotonic()

    def due(self, speed: float) -> int:
        now = time.monotonic()
        self._paid_until = max(self._paid_until, now - max(1 / speed, 0.1) - 1e-6)  # no catching up
        steps = max(0, int((now - self._paid_until) * speed))
        self._paid_until += steps / speed
        return steps

    def wait(self, seconds: float = 0) -> None:
        self._paid_until = time.monotonic() + seconds


class Showcase(FrozenPlayer):
    def __init__(
        self, setup: Setup, q: QFunction, age: int = GROWN_UP, ending_seconds: float = 1.2
    ) -> None:
        super().__init__(setup, q, Stream.SHOWCASE, age=age)
        self._metronome, self._ending_seconds = Metronome(), ending_seconds

    def play(self, speed: float) -> None:
        if steps := self._metronome.due(speed):
            self.advance_briefly(0 if self.world.over else steps, episodes=1)
            if self.world.over:
                self._metronome.wait(self._ending_seconds)


class Playback:
    """A tape, and the world at some point of it."""

    def __init__(self, setup: Setup, tape: Tape) -> None:
        self.tape, self.episode = tape, Episode(setup, tape.seed, tape.age)
        self.position = 0  # in moves. After a long jump, the world takes some frames to get there
        self._metronome, self._stride = Metronome(), 16

    @property
    def length(self) -> int:
        return len(self.tape.moves)

    @property
    def is_behind(self) -> bool:
        return self.episode.world.steps < self.position and not self.episode.world.over

    @property
    def is_finished(self) -> bool:
        return self.position == self.length and not self.is_behind

    @property
    def explored(self) -> bool:
        """Whether the latest move was a random one."""
        steps, explored = self.episode.world.steps, self.tape.explored
        return explored is not None and steps > 0 and bool(explored[steps - 1])

    def brisk_speed(self, watch_speed: float) -> float:
        """At most 6 seconds for 100 moves, 9 for 1,000, 12 for 10,000…"""
        return max(watch_speed, self.length / (3 * math.log10(self.length + 10)))

    def play(self, speed: float) -> None:
        self.seek(self.position + self._metronome.due(speed))

    def seek(self, position: int) -> None:
        self.position, episode = min(max(position, 0), self.length), self.episode
        if episode.world.steps > self.position:
            episode.restart(self.tape.seed, self.tape.age)
        deadline = time.perf_counter() + MOST_SECONDS_A_FRAME
        while self.is_behind and (started := time.perf_counter()) < deadline:
            moves = self.tape.moves[episode.world.steps : self.position][: self._stride]
            episode.follow(moves)
            rate = len(moves) / max(time.perf_counter() - started, 1e-6)
            self._stride = max(4, min(int(rate * MOST_SECONDS_A_FRAME / 2), 8 * self._stride))
