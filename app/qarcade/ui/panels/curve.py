"""The learning curve: under the board, or filling the window."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

import numpy as np
from pygame import FRect

from qarcade.core.record import Floats, Ints, Rows
from qarcade.games.game import WIN
from qarcade.training.history import RECENT, bucketed, practice_buckets
from qarcade.training.run import Run
from qarcade.training.solver import Solution
from qarcade.training.worker import Snapshot
from qarcade.ui.kit.chart import Chart, Series
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.theme import CHIP, FAINT, PANEL, RADIUS, SERIES, TEXT, mix
from qarcade.ui.kit.words import spaced
from qarcade.ui.renderers.look import no_optimum
from qarcade.ui.session import Session

METRICS = {
    "Score": "The score of each game, smoothed.",
    "Return": "All the rewards of a game added up: what the agent really tries to raise.",
    "Wins": "The share of games that it wins.",
    "ε": "How often it moves at random.",
    "Endings": "How its games end.",
}
ZOOMS = {
    "All": "Show the whole run.",
    "Recent": "Show the latest fifth of its games.",
    "Last change": "Show the games since a setting last changed, and a few before.",
}
UNITS = {"Episodes": "Measure time in games played.", "Steps": "Measure time in moves made."}
CHECK_FIELDS = {"Score": "score", "Return": "earned", "Wins": "win_rate"}
MAX_POINTS, CLOSE_UP_SECONDS = 260, 0.2


class Curve:
    def __init__(self) -> None:
        self.metric, self.zoom = "Score", "All"
        self.by_steps, self.logarithmic, self.enlarged = False, True, False
        self._close_up: Rows | None = None
        self._fetching: Future[Rows] | None = None
        self._fetch_due = 0.0

    def draw(self, ui: Controls, area: FRect, session: Session) -> None:
        ui.fill(area, PANEL, RADIUS)
        area = inset(area, 12, 8)
        top = cut_top(area.copy(), CHIP - 4)
        label, tip = "Enlarge", "Fill the window with the chart, to zoom it or change its axis."
        if self.enlarged:
            label, tip = "Shrink", "Go back to the board."
            self._draw_options(ui, cut_bottom(area, CHIP, 12))
        ui.button(
            cut_right(top, 66), label, tip, partial(setattr, self, "enlarged", not self.enlarged)
        )
        ui.chips(cut_right(top, 274), METRICS, self.metric, partial(setattr, self, "metric"))
        self._fetch_close_up(ui, session)
        empty = "The curve starts when the first game ends."
        self.chart_of(ui, session).draw(ui, inset(area, 0, 2), empty, 352)

    def chart_of(self, ui: Controls, session: Session) -> Chart:
        """As the user has zoomed it, and with the run before for comparison."""
        now, previous = session.worker.snapshot, session.previous
        if self.zoom != "All" and self._close_up is not None and len(self._close_up):
            curve = self._close_up
            chart = self.chart(ui, now, session.optimum, curve)
            sizes = curve["steps" if self.by_steps else "episodes"]
            chart.logarithmic, chart.x_from = False, float(self._times(curve)[0] - sizes[0])
            chart.x_name += ", zoomed"
            for series in chart.series:
                inside = series.x >= chart.x_from
                series.x, series.y = series.x[inside], series.y[inside]
            return chart
        chart = self.chart(ui, now, session.optimum)
        if previous and self.metric != "Endings":
            before = self.chart(ui, previous).series[0]
            chart.series.insert(0, Series("previous run", before.x, before.y, FAINT, is_faint=True))
        return chart

    def chart(
        self,
        ui: Controls,
        now: Snapshot | Run,
        optimum: Callable[[], Solution | str] = no_optimum,
        curve: Rows | None = None,
    ) -> Chart:
        curve, game, metric = now.curve if curve is None else curve, now.setup.game, self.metric
        kept = evenly_spread(len(curve))
        x, clock = self._times(curve)[kept], "step" if self.by_steps else "episode"
        marks = [(float(getattr(mark, clock)), spaced(mark.text)) for mark in now.marks]
        chart = Chart([], f"{clock}s", metric, self.logarithmic, marks=marks)
        if metric in ("Wins", "Endings"):
            chart.show, chart.y_range = (lambda share: f"{100 * share:.3g}%"), (0, 1)

        if metric == "Endings":
            for number, name in enumerate(game.outcomes):
                shares = smoothed(curve, curve["outcomes"][:, number])[kept]
                if shares.any():
                    chart.series.append(Series(spaced(name), x, shares, SERIES[number]))
            return chart
        if metric == "ε":
            chances = (curve["epsilon"] / curve["episodes"])[kept]
            chart.series.append(Series("chance of a random move", x, chances, ui.accent))
            return chart

        field = CHECK_FIELDS[metric]
        sums = curve["outcomes"][:, WIN] if metric == "Wins" else curve[field]
        checked_at, checked = (
            np.array([getattr(check, name) for check in now.checks], float)
            for name in (clock, field)
        )
        practice = practice_buckets(curve, now.setup.values)
        for name, part in (("training", slice(practice, None)), ("practice", slice(practice))):
            means, points = smoothed(curve[part], sums[part]), evenly_spread(len(curve[part]))
            line = Series(name, self._times(curve[part])[points], means[points], ui.accent)
            if chart.series:  # once it is on the real board, practice fades
                line.colour, line.is_faint = mix(PANEL, ui.accent, 0.55), True
            if len(points):
                chart.series.append(line)
        chart.series.append(Series("frozen checks", checked_at, checked, TEXT, dots=True))
        if metric == "Score":
            chart.y_name = game.score_name.capitalize()
        has_optimum = metric != "Score" or game.score_name == "score"
        if has_optimum and isinstance(best := optimum(), Solution):
            chart.level = ("optimum", best.win_rate if metric == "Wins" else best.expected_return)
        return chart

    def _times(self, curve: Rows) -> Floats:
        return curve["last_step" if self.by_steps else "last_episode"].astype(float)

    def _draw_options(self, ui: Controls, row: FRect) -> None:
        ui.chips(cut_left(row, 280, 40), ZOOMS, self.zoom, self._zoom_to)
        unit = "Steps" if self.by_steps else "Episodes"
        ui.chips(
            cut_left(row, 170, 40),
            UNITS,
            unit,
            lambda name: setattr(self, "by_steps", name == "Steps"),
        )
        if self.zoom == "All":
            tip = "Stretch the first moments of learning, or give all time equal room."
            flip = partial(setattr, self, "logarithmic", not self.logarithmic)
            ui.switch(cut_left(row, 112), "Log axis", tip, self.logarithmic, flip)

    def _zoom_to(self, zoom: str) -> None:
        self.zoom, self._close_up, self._fetching, self._fetch_due = zoom, None, None, 0

    def _fetch_close_up(self, ui: Controls, session: Session) -> None:
        """Only the worker has the latest games one by one."""
        if self._fetching and self._fetching.done():
            self._close_up, self._fetching = self._fetching.result(), None
        if self.zoom != "All" and not self._fetching and time.monotonic() > self._fetch_due:
            self._fetching = session.worker.submit(partial(close_up, self.zoom), wants_copy=False)
            self._fetch_due = time.monotonic() + CLOSE_UP_SECONDS
        if self._close_up is None and self._fetching:
            ui.animate()


def close_up(zoom: str, run: Run) -> Rows:
    """The end of the curve: from single games if they are still kept, or else from its buckets."""
    first = run.episodes - max(run.episodes // 5, 20)
    if zoom == "Last change":
        changed_at = run.marks[-1].episode if run.marks else 0
        first = changed_at - max((run.episodes - changed_at) // 4, 20)
    first = max(first, 0)
    if first < max(run.recent_from, run.episodes - RECENT):
        return run.curve[run.curve["last_episode"] > first]
    games_before, games = run.recent_games(first)
    last_step = int(run.curve["last_step"][-1]) if run.episodes else 0
    return bucketed(games, games_before, last_step, MAX_POINTS)


def evenly_spread(count: int) -> Ints:
    """Which of this many points to draw."""
    return np.linspace(0, count - 1, min(count, MAX_POINTS)).astype(int)


def smoothed(curve: Rows, sums: Floats) -> Floats:
    """Each bucket's mean together with a few before it: fewer where a bucket holds many games."""
    ends = np.arange(1, len(curve) + 1)
    window = np.minimum(curve["last_episode"] // 5, 400 // curve["episodes"]).clip(1, 16)
    window = np.minimum(window, ends)
    total, games = np.r_[0, np.cumsum(sums)], np.r_[0, np.cumsum(curve["episodes"])]
    means: Floats = (total[ends] - total[ends - window]) / (games[ends] - games[ends - window])
    return means
