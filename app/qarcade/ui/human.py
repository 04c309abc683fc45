"""A game that a person plays, perhaps against the agent or the champion."""

import random
import time
from collections import deque
from concurrent.futures import Future
from functools import partial

import pygame

from qarcade.agents.agent import QFunction
from qarcade.core.chance import MAX_SEED, Stream, first_seed
from qarcade.core.errors import describe
from qarcade.core.record import Floats, copy_of
from qarcade.training.episode import Episode
from qarcade.training.loop import LastStep
from qarcade.training.player import FrozenPlayer
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.ui.background import in_background
from qarcade.ui.high_scores import HighScores, Score
from qarcade.ui.kit.keys import ENTER
from qarcade.ui.renderers import look_of
from qarcade.ui.rivals import champion_for
from qarcade.ui.session import Session
from qarcade.ui.showcase import Metronome

MAX_QUEUED = 3
PACES = {"Slow": 0.6, "Normal": 1.0, "Fast": 1.6, "Wild": 2.5}  # of the game's own speed
NOBODY, AGENT, CHAMPION = "Nobody", "This agent", "Champion"


class HumanGame:
    def __init__(self, session: Session) -> None:
        self.session, self.look = session, look_of(session.setup.game)
        self.hints = self.teaches = False
        self.pace, self.opponent = "Normal", NOBODY
        self.trouble = ""  # words for the player, if something could not be done
        self._champion: Future[tuple[Setup, QFunction]] | None = None
        self._settle_in()

    @property
    def speed(self) -> float:
        """Steps a second, or 0 in a game that waits for each move."""
        return self.look.play_speed * PACES[self.pace]

    @property
    def waits_for_rival(self) -> bool:
        return self.opponent != NOBODY and self.rival is None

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

    @property
    def update(self) -> LastStep | None:
        """What the agent learned from the latest move."""
        lesson = self._lesson
        return lesson.result() if lesson and lesson.done() and not lesson.exception() else None

    def set_pace(self, pace: str) -> None:
        self.pace = pace
        self._settle_in()

    def challenge(self, opponent: str) -> None:
        self.opponent, self.trouble = opponent, ""
        self._settle_in()

    def restart(self) -> None:
        setup, seed = self.session.setup, random.randint(0, MAX_SEED)
        self.episode = Episode(setup, first_seed(seed, Stream.HUMAN))
        self.rival: FrozenPlayer | None = None
        if self.opponent == AGENT:
            self.rival = FrozenPlayer(setup, self.session.worker.copy.q, Stream.HUMAN, seed)
        elif self._champion and self._champion.done() and not self._champion.exception():
            self.rival = FrozenPlayer(*self._champion.result(), Stream.HUMAN, seed)
        self.moving = False  # a game that runs by itself waits for the first key
        self.place: int | None = None  # among the high scores, once it has ended
        self.was_helped = False
        self._lesson: Future[LastStep] | None = None
        self._queued: deque[int] = deque()
        self._metronome, self._ended_at = Metronome(), 0.0

    def key(self, key: int) -> None:
        if key in self.look.keys:
            self.press(self.look.keys[key])
        elif key in ENTER:
            self.restart()
        elif key == pygame.K_SPACE:
            self.moving = not self.moving and bool(self.speed) and not self.waits_for_rival

    def press(self, move: int) -> None:
        world = self.episode.world
        if world.over or self.waits_for_rival:
            return
        if not self.speed:
            self._make(move)
            return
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
            self._settle_in()
        elif self.waits_for_rival:
            self._meet_champion()
        elif world.over and self.rival and not self.rival.world.over:
            waited = time.monotonic() - self._ended_at  # the rival finishes, faster and faster
            self.rival.advance_briefly(self._metronome.due(10 * 4 ** min(waited, 8)), episodes=1)
        elif self.moving and not world.over:
            if self._metronome.due(self.speed):
                self._make(self._queued.popleft() if self._queued else self.look.carry_on(world))
        else:
            return False
        return True

    def _settle_in(self) -> None:
        """Start again, on other terms."""
        setup = self.session.setup
        self.high_scores = HighScores(self.session.folder, setup, self.pace)
        wanted = self.opponent == CHAMPION
        self._champion = in_background(partial(champion_for, setup)) if wanted else None
        self.restart()

    def _meet_champion(self) -> None:
        if self._champion and self._champion.done():
            if error := self._champion.exception():
                self.opponent, self.trouble = NOBODY, f"No challenge: {describe(error)}."
            self.restart()

    def _make(self, move: int) -> None:
        world = self.episode.world
        self.was_helped |= self.hints
        self._lesson = self._teach(move) if self.teaches else None
        self.episode.move(move)
        if self.rival and not self.rival.world.over:
            self.rival.advance(1)
        if world.over:
            self._ended_at = time.monotonic()
            if not self.was_helped:
                self.place = self.high_scores.enter(Score.of(world))
                self._keep_scores()

    def _teach(self, move: int) -> Future[LastStep] | None:
        """None if the agent has no action for this move."""
        setup, world, state = self.episode.setup, self.episode.world, self.episode.state
        for action in range(len(setup.senses.space.actions)):
            if setup.to_move(world, action) == move:
                learn = partial(Run.learn_from, world=copy_of(world), state=state, action=action)
                return self.session.edit(learn)
        return None

    def _keep_scores(self) -> None:
        try:
            self.high_scores.save()
        except (OSError, ValueError) as error:
            self.trouble = f"The high scores could not be saved: {describe(error)}."
