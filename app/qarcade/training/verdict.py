"""Is it still learning?"""

from collections.abc import Sequence

import numpy as np

from qarcade.core.record import Floats, Rows
from qarcade.training.run import Check

LEAST_BUCKETS, LEAST_GAMES_TO_LEVEL_OFF = 30, 300
# It is asked many times a second, so chance must hardly ever be enough.
RISE_IN_ERRORS, FALL_IN_ERRORS = 3, 4
RISE_SHARE, FALL_SHARE = 0.03, 0.1  # of all that it has gained: less is not worth a word
OPTIMUM_SHARE = 0.005


def verdict(
    curve: Rows, checks: Sequence[Check], alpha: float, optimum: float | None, since: int = 0
) -> str:
    """Only the games after the first `since` count, for a new reward changes every return."""
    if alpha == 0:
        return "no: α is 0"
    checks = [check for check in checks if check.episode > since]
    if optimum is not None and is_at_optimum(checks, optimum):
        return "at the optimum"
    return trend(curve[curve["last_episode"] - curve["episodes"] >= since])


def is_at_optimum(checks: Sequence[Check], optimum: float) -> bool:
    """One check that is exactly right, or a few that are right but for their luck."""
    earned = [check.earned for check in checks[-4:]]
    if earned and np.isclose(earned[-1], optimum, rtol=1e-6):
        return True
    if len(earned) < 4:
        return False
    return bool(optimum - np.mean(earned) <= min(np.std(earned), OPTIMUM_SHARE * abs(optimum)))


def trend(curve: Rows) -> str:
    """The return of the latest half of the games, against the quarter before."""
    if len(curve) < LEAST_BUCKETS:
        return "too early to say"
    games, earned = curve["episodes"], curve["earned"] / curve["episodes"]
    shares = games.cumsum() / games.sum()
    earlier, later = (shares > 0.25) & (shares <= 0.5), shares > 0.5
    before, before_error = mean_and_error(earned[earlier], games[earlier])
    after, after_error = mean_and_error(earned[later], games[later])
    error, gained = np.hypot(before_error, after_error) + 1e-9, abs(before - earned[:10].mean())
    if after - before > max(RISE_IN_ERRORS * error, RISE_SHARE * gained):
        return "still improving"
    if before - after > max(FALL_IN_ERRORS * error, FALL_SHARE * max(gained, abs(before))):
        return "getting worse"
    # Over a few games, even a steep rise is lost in the noise.
    is_clear = games.sum() >= LEAST_GAMES_TO_LEVEL_OFF or earned[later].std() == 0
    return "levelled off" if is_clear else "too early to say"


def mean_and_error(means: Floats, games: Floats) -> tuple[float, float]:
    """The mean of some buckets' games, and its standard error."""
    mean = np.average(means, weights=games)
    variance = np.average((means - mean) ** 2, weights=games) / max(len(means) - 1, 1)
    return float(mean), float(np.sqrt(variance))
