"""A frozen agent that plays for people to watch. It has luck of its own, so it changes nothing."""

import time

from qarcade.agents.agent import QFunction
from qarcade.core.chance import Stream
from qarcade.games.game import GROWN_UP
from qarcade.training.run import FrozenPlayer
from qarcade.training.setup import Setup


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
            self.advance(0 if self.world.over else steps, episodes=1)
            if self.world.over:
                self._metronome.wait(self._ending_seconds)
