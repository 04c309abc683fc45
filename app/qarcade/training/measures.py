"""What a game can be measured by, and how sure a mean across seeds is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from qarcade.core.errors import UserError
from qarcade.core.record import Floats, Rows
from qarcade.games.game import WIN, Game

MEASURES = {
    "score": "The game's own score.",
    "return": "All the rewards of a game added up: what the agent tries to raise.",
    "steps": "How many moves a game takes.",
    "wins": "The share of games that are won.",
}


class Band(NamedTuple):
    """A mean across seeds, and its 95% confidence interval."""

    mean: Floats
    low: Floats
    high: Floats


def check_measure(measure: str) -> str:
    if measure not in MEASURES:
        raise UserError(f"there is no measure {measure!r}: choose from {', '.join(MEASURES)}")
    return measure


def name_of(measure: str, game: Game) -> str:
    return game.score_name if measure == "score" else measure


def totals(curve: Rows, measure: str) -> Floats:
    """The measure added up over the games of each bucket of a learning curve."""
    if measure == "wins":
        return np.asarray(curve["outcomes"][:, WIN], float)
    return np.asarray(curve["earned" if measure == "return" else measure], float)


def mean_of(curve: Rows, measure: str) -> float:
    """Over all of a curve's games, and NaN if none has ended."""
    games = curve["episodes"].sum()
    return float(totals(curve, measure).sum() / games) if games else np.nan


def means_between(curve: Rows, measure: str, unit: str, stops: Floats) -> Floats:
    """The mean over the games that ended between each stop and the one before it."""
    if not len(curve):
        return np.full(len(stops), np.nan)
    ends = np.r_[0, curve["last_step" if unit == "steps" else "last_episode"]]
    games, sums = (
        np.diff(np.interp(np.r_[0, stops], ends, np.r_[0, column.cumsum()]))
        for column in (curve["episodes"], totals(curve, measure))
    )
    played = games > 0
    return np.interp(stops, stops[played], sums[played] / games[played])


def band(samples: ArrayLike) -> Band:
    """Student's t interval, along the first axis."""
    from scipy.special import stdtrit  # slow to import, and most commands never need it

    values = np.asarray(samples, np.float64)
    mean, count = values.mean(axis=0), len(values)
    if count < 2:
        return Band(mean, mean, mean)
    margin = stdtrit(count - 1, 0.975) * values.std(axis=0, ddof=1) / np.sqrt(count)
    return Band(mean, mean - margin, mean + margin)


def range_to_show(curves: list[Floats]) -> tuple[float, float] | None:
    """An axis that the first games run off, if they would flatten the rest. Otherwise None."""
    if not curves or not all(len(curve) >= 10 and np.isfinite(curve).all() for curve in curves):
        return None
    whole = np.concatenate(curves)
    later = np.concatenate([curve[len(curve) // 10 :] for curve in curves])
    reach = max(np.ptp(later), np.abs(later).max())
    if reach == 0 or np.ptp(whole) < 4 * reach:
        return None
    low, high = max(whole.min(), later.min() - reach), min(whole.max(), later.max() + reach)
    margin = 0.05 * (high - low)
    return float(low - margin), float(high + margin)
