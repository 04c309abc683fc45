"""Is it still learning?"""

import math
from collections.abc import Sequence

import numpy as np

from qarcade.core.record import Rows
from qarcade.training.history import bucketed, practice_buckets
from qarcade.training.run import Check, Run

LEAST_BUCKETS, LEAST_GAMES_TO_LEVEL_OFF = 30, 300
# It is asked many times a second, so chance must hardly ever be enough.
RISE_IN_ERRORS, FALL_IN_ERRORS = 3, 4
RISE_SHARE, FALL_SHARE = 0.03, 0.1  # of all that it has gained: less is not worth a word
SMALL_BUCKETS = 300  # in larger ones, the agent's own drifting would pass for luck
TINY = 1e-9
NEAR_SHARE, CHECKS_TO_AVERAGE = 0.02, 5  # of the optimum


def since_last_change(run: Run) -> Rows:
    """The games to judge by: a new reward, or a new board, changes every return."""
    curve, since = run.curve, run.marks[-1].episode if run.marks else 0
    if 0 < (practice := practice_buckets(curve, run.setup.values)) < len(curve):
        since = max(since, int(curve["last_episode"][practice - 1]))
    after: Rows = curve[curve["last_episode"] - curve["episodes"] >= since]
    if len(after) >= 2 * LEAST_BUCKETS or not len(curve):
        return after
    games_before, games = run.recent_games(since)  # late buckets are too coarse
    finer = bucketed(games, games_before, int(curve["last_step"][-1]), 4 * LEAST_BUCKETS)
    return finer if len(finer) > len(after) else after


def verdict(curve: Rows, checks: Sequence[Check], alpha: float, optimum: float | None) -> str:
    """Checks from before the curve begins do not count."""
    if alpha == 0:
        return "no: α is 0"
    since = curve["last_episode"][0] - curve["episodes"][0] if len(curve) else math.inf
    checks = [check for check in checks if check.episode > since]
    latest = [check.earned for check in checks[-CHECKS_TO_AVERAGE:]]
    if optimum is not None and latest:
        if np.isclose(latest[-1], optimum, rtol=1e-6):
            return "at the optimum"
        is_near = optimum - np.mean(latest) <= NEAR_SHARE * abs(optimum)
        if is_near and len(latest) == CHECKS_TO_AVERAGE:
            return "near the optimum"
    words = trend(curve)
    # Random moves can cost a better policy more, so a fall must show in frozen play too.
    if words == "getting worse" and not has_fallen(checks):
        return "levelled off"
    return words


def has_fallen(checks: Sequence[Check]) -> bool:
    """Whether the latest checks are clearly below those before. With too few, it may have."""
    earned = np.array([check.earned for check in checks[-3 * CHECKS_TO_AVERAGE :]])
    if len(earned) < 2 * CHECKS_TO_AVERAGE:
        return True
    before, after = earned[:CHECKS_TO_AVERAGE].mean(), earned[-CHECKS_TO_AVERAGE:].mean()
    return bool(before - after > FALL_SHARE * abs(before))


def trend(curve: Rows) -> str:
    """The return of the latest half of the games, against the quarter before."""
    if len(curve) < LEAST_BUCKETS:
        return "too early to say"
    shares = curve["episodes"].cumsum() / curve["episodes"].sum()
    start = curve[: min(len(curve) // 4, 20)]
    earlier, later = curve[(shares > 0.25) & (shares <= 0.5)], curve[shares > 0.5]
    (first, _), (before, before_error), (now, error) = map(mean_and_error, (start, earlier, later))
    gained, change = now - first, now - before
    errors = change / (math.hypot(before_error, error) + TINY)
    # If nothing had changed, the first games would differ from the latest by luck alone.
    spread = spread_of_games(curve[len(start) : SMALL_BUCKETS])
    luck = spread * math.sqrt(1 / start["episodes"].sum() + 1 / later["episodes"].sum())
    errors_gained = gained / (luck + TINY)
    if errors > RISE_IN_ERRORS and change > RISE_SHARE * abs(gained):
        return "still improving"
    size = max(abs(gained), abs(before))
    if -errors > FALL_IN_ERRORS and -change > FALL_SHARE * size:
        return "getting worse"
    if curve["episodes"].sum() < LEAST_GAMES_TO_LEVEL_OFF:  # the noise hides even a steep rise
        return "still improving" if errors_gained > RISE_IN_ERRORS else "too early to say"
    return "levelled off" if abs(errors_gained) > RISE_IN_ERRORS else "no change yet"


def spread_of_games(curve: Rows) -> float:
    """The standard deviation of a game's return, from neighbours, so that a trend adds little."""
    games, means = curve["episodes"], curve["earned"] / curve["episodes"]
    return float(np.sqrt(np.mean(np.diff(means) ** 2 / (1 / games[1:] + 1 / games[:-1]))))


def mean_and_error(curve: Rows) -> tuple[float, float]:
    """The mean return of some buckets' games, and its standard error."""
    games, means = curve["episodes"], curve["earned"] / curve["episodes"]
    mean = np.average(means, weights=games)
    variance = np.average((means - mean) ** 2, weights=games) / max(len(means) - 1, 1)
    return float(mean), float(np.sqrt(variance))
