"""A person's best scores. Each board has its own list, so that an easy one spoils no other."""

import hashlib
import json
import time
from pathlib import Path
from typing import NamedTuple

from qarcade.core.record import settings_of
from qarcade.core.settings import Value
from qarcade.games.game import WIN, World
from qarcade.training.setup import Setup
from qarcade.ui.kit.words import brief
from qarcade.ui.preferences import Notebook

FILE, KEPT = ".high-scores.json", 5


class Score(NamedTuple):
    score: float
    won_in: int  # steps, or 0 if the game was not won
    day: str

    @classmethod
    def of(cls, world: World) -> "Score":
        won_in = int(world.steps) if world.outcome == WIN else 0
        return cls(float(world.score), won_in, time.strftime("%Y-%m-%d"))

    def beats(self, other: "Score") -> bool:
        """Of two wins, the quicker is the better."""
        if self.won_in and other.won_in and self.won_in != other.won_in:
            return self.won_in < other.won_in
        return self.score > other.score

    def __str__(self) -> str:
        return brief(self.score) + (f" in {self.won_in:,} steps" if self.won_in else "")


def terms_of(setup: Setup) -> dict[str, Value]:
    """The settings that bear on a score. Rewards do only where the score is their sum."""
    return {
        name: setup.values.get(name, item.default)
        for name, item in settings_of(setup.game.world).items()
        if setup.game.score_name == "score" or not item.is_reward
    }


class HighScores:
    def __init__(self, folder: Path | None, setup: Setup, speed: str) -> None:
        self._book = Notebook(folder and folder / FILE)
        terms = [terms_of(setup), dict(setup.game.options), setup.pinned().layout, speed]
        board = json.dumps(terms, sort_keys=True, default=str)
        self._key = f"{setup.game.name} {hashlib.sha256(board.encode()).hexdigest()[:16]}"
        try:
            kept = self._book.notes.get(self._key, [])
            self.scores = [Score(float(score), int(won), str(day)) for score, won, day in kept]
        except (TypeError, ValueError):  # the file was damaged
            self.scores = []

    def enter(self, score: Score) -> int | None:
        """Return its place from 0, if it gets one. An equal score goes below the older one."""
        place = sum(not score.beats(each) for each in self.scores)
        self.scores.insert(place, score)
        del self.scores[KEPT:]
        return place if place < KEPT else None

    def save(self) -> None:
        self._book.notes[self._key] = [list(each) for each in self.scores]
        self._book.save()
