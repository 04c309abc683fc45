"""A game that a person plays, perhaps against the agent."""

import random
import time
from collections import deque
from functools import partial

import pygame

from qarcade.core.chance import MAX_SEED, Stream, first_seed
from qarcade.core.record import Floats, copy_of
from qarcade.training.episode import Episode
from qarcade.training.run import FrozenPlayer, Run
from qarcade.ui.renderers import LOOKS
from qarcade.ui.session import Session
from qarcade.ui.showcase import Metronome

MAX_QUEUED = 3
RESTART_AFTER_SECONDS = 0.7  # so that a late key does not wipe the ending away


class HumanGame:
    def __init__(self, session: Session) -> None:
        self.session, self.look = session, LOOKS[session.setup.game.name]
        self.hints = self.teaches = self.challenge = False
        self.restart()

    def restart(self) -> None:
        setup, seed = self.session.setup, random.randint(0, MAX_SEED)
        self.episode = Episode(setup, first_seed(seed, Stream.HUMAN))
        q = self.session.worker.copy.q
        self.rival = FrozenPlayer(setup, q, Stream.HUMAN, seed) if self.challenge else None
        self.moving = False  # a game that runs by itself waits for the first key
        self._queued: deque[int] = deque()
        self._metronome, self._ended_at = Metronome(), 0.0

    @property
    def values(self) -> Floats:
        return self.session.worker.copy.q.look_up(self.episode.state)

    @property
    def advice(self) -> int | None:
        """The agent's move, if it has a favourite."""
        values = self.values
        if self.episode.world.over or values.min() == values.max():
            return None
        return int(self.episode.setup.to_move(self.episode.world, int(values.argmax())))

    def key(self, key: int) -> None:
        if key in self.look.keys:
            self.press(self.look.keys[key])
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self.restart()
        elif key == pygame.K_SPACE:
            self.moving = not self.moving and bool(self.look.play_speed)

    def press(self, move: int) -> None:
        world = self.episode.world
        if world.over:
            if time.monotonic() - self._ended_at > RESTART_AFTER_SECONDS and not self.rival:
                self.restart()
        elif not self.look.play_speed:
            self._make(move)
        else:
            before = self._queued[-1] if self._queued else self.look.carry_on(world)
            if self.look.follows(before, move) and len(self._queued) < MAX_QUEUED:
                self._queued.append(move)
            if not self.moving:
                self.moving = True
                self._metronome.wait()

    def tick(self) -> bool:
        """Return whether anything is moving."""
        world = self.episode.world
        if self.episode.setup is not self.session.setup:
            self.restart()
        elif world.over and self.rival and not self.rival.world.over:
            waited = time.monotonic() - self._ended_at  # the agent finishes, faster and faster
            self.rival.advance(self._metronome.due(10 * 3 ** min(waited, 8)), episodes=1)
            return True
        elif self.moving and not world.over:
            if self._metronome.due(self.look.play_speed):
                self._make(self._queued.popleft() if self._queued else self.look.carry_on(world))
            return True
        return False

    def _make(self, move: int) -> None:
        session, world, senses = self.session, self.episode.world, self.episode.setup.senses
        if self.teaches:
            before, state = copy_of(world), self.episode.state
            for action in range(len(senses.space.actions)):
                if self.episode.setup.to_move(world, action) == move:
                    session.edit(partial(Run.learn_from, world=before, state=state, action=action))
        self.episode.move(move)
        if self.rival and not self.rival.world.over:
            self.rival.advance(1)
        if world.over:
            self._ended_at, best = time.monotonic(), session.human_best
            session.human_best = float(world.score if best is None else max(best, world.score))
