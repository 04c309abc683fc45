"""Frozen checks: now and then, a copy of the agent plays some test games beside the training."""

import time

import numpy as np

from qarcade.core.chance import Stream
from qarcade.training.evaluation import summarise
from qarcade.training.player import FrozenPlayer
from qarcade.training.run import Check, Run

MAX_CHECKS = 300
LEAST_GAMES, MOST_GAMES, ENOUGH_STEPS = 10, 2000, 100_000
SPACING = 1.15  # each check comes this much later than the one before
LONGEST_GAP_SECONDS = 3


class Checker:
    """Uses only the time that it is granted, and touches nothing that training reads."""

    def __init__(self) -> None:
        self._credit = 0.05
        self._last_at = time.monotonic()
        self._player: FrozenPlayer | None = None
        self._began = (0, 0)

    def work(self, run: Run, copy: Run, granted_seconds: float) -> None:
        """It plays with `copy`, the latest of the run, since another would take as much memory."""
        self._credit = min(self._credit + granted_seconds, 0.05)
        if self._credit <= 0:
            return
        started = time.monotonic()
        if self._player is not None and self._player.setup is not run.setup:
            self._player = None
        if self._player is None and copy.setup is run.setup and self._is_due(run.checks, copy):
            self._player = FrozenPlayer(copy.setup, copy.q, Stream.CHECKS)
            self._began = copy.steps, copy.episodes
        while self._player and time.monotonic() - started < min(self._credit, 0.005):
            self._play(run, self._player)
        self._credit -= time.monotonic() - started

    def _is_due(self, checks: list[Check], copy: Run) -> bool:
        step, episode = checks[-1][:2] if checks else (0, 0)
        waited = time.monotonic() - self._last_at > LONGEST_GAP_SECONDS
        return copy.episodes > episode and copy.steps > step * (1.01 if waited else SPACING)

    def _play(self, run: Run, player: FrozenPlayer) -> None:
        player.advance_briefly(ENOUGH_STEPS, MOST_GAMES - player.episodes)
        enough = player.episodes >= LEAST_GAMES and player.steps >= ENOUGH_STEPS
        if enough or player.episodes >= MOST_GAMES:
            result = summarise(player)
            check = Check(*self._began, result.mean_score, result.mean_return, result.win_rate)
            run.checks = thinned([*run.checks, check])
            self._player, self._last_at = None, time.monotonic()


def thinned(checks: list[Check]) -> list[Check]:
    """Over the limit, drop the check that is most crowded on a logarithmic axis."""
    if len(checks) > MAX_CHECKS:
        places = np.log([check.step + 1 for check in checks])
        del checks[1 + int(np.argmin(places[2:] - places[:-2]))]
    return checks
