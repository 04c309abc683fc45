"""The learning curve under the board."""

from collections.abc import Callable

import numpy as np
from pygame import FRect

from qarcade.core.record import Floats, Rows
from qarcade.games.game import WIN
from qarcade.training.run import Run
from qarcade.training.solver import Solution
from qarcade.training.worker import Snapshot
from qarcade.ui.kit.chart import Chart, Series
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_right, cut_top, inset
from qarcade.ui.kit.theme import CHIP, PANEL, RADIUS, SERIES, TEXT
from qarcade.ui.kit.words import spaced

METRICS = {
    "Score": "The score of each game, smoothed.",
    "Return": "All the rewards of a game added up: what the agent really tries to raise.",
    "Wins": "The share of games that it wins.",
    "ε": "How often it moves at random.",
    "Endings": "How its games end.",
}
MAX_POINTS = 260


class Curve:
    def __init__(self) -> None:
        self.metric, self.by_steps, self.logarithmic = "Score", False, True

    def draw(
        self, ui: Controls, area: FRect, now: Snapshot, optimum: Callable[[], Solution | str]
    ) -> None:
        ui.fill(area, PANEL, RADIUS)
        area = inset(area, 12, 8)
        top = cut_top(area.copy(), CHIP - 4)
        ui.chips(
            cut_right(top, 290), METRICS, self.metric, lambda name: setattr(self, "metric", name)
        )
        self.chart(ui, now, optimum).draw(
            ui, inset(area, 0, 2), "The curve starts when the first game ends.", 296
        )

    def chart(
        self, ui: Controls, now: Snapshot | Run, optimum: Callable[[], Solution | str] = str
    ) -> Chart:
        curve, game, metric = now.curve, now.setup.game, self.metric
        kept = np.unique(np.linspace(0, len(curve) - 1, min(len(curve), MAX_POINTS)).astype(int))
        x = curve["last_step" if self.by_steps else "last_episode"][kept].astype(float)
        axis = 0 if self.by_steps else 1  # the same place in a mark and in a check
        marks = [(float(mark[axis]), mark.text) for mark in now.marks]
        chart = Chart(
            [], "steps" if self.by_steps else "episodes", metric, self.logarithmic, marks=marks
        )
        if metric in ("Wins", "Endings"):
            chart.show, chart.y_range = (lambda share: f"{100 * share:.3g}%"), (0, 1)

        if metric == "Endings":
            for number, name in enumerate(game.outcomes):
                shares = smoothed(curve, curve["outcomes"][:, number])[kept]
                chart.series.append(Series(spaced(name), x, shares, SERIES[number]))
            return chart
        if metric == "ε":
            chart.series.append(
                Series(
                    "chance of a random move",
                    x,
                    (curve["epsilon"] / curve["episodes"])[kept],
                    ui.accent,
                )
            )
            return chart

        sums, column = {
            "Score": (curve["score"], 2),
            "Return": (curve["earned"], 3),
            "Wins": (curve["outcomes"][:, WIN], 4),
        }[metric]
        checks = np.array(now.checks, float).reshape(-1, 5)
        chart.series = [
            Series("training", x, smoothed(curve, sums)[kept], ui.accent),
            Series("frozen checks", checks[:, axis], checks[:, column], TEXT, dots=True),
        ]
        if metric == "Score":
            chart.y_name = game.score_name.capitalize()
        if (metric != "Score" or game.score_name == "score") and isinstance(
            best := optimum(), Solution
        ):
            chart.level = ("optimum", best.win_rate if metric == "Wins" else best.expected_return)
        return chart


def smoothed(curve: Rows, sums: Floats) -> Floats:
    """Each bucket's mean together with a few before it: fewer where a bucket holds many games."""
    ends = np.arange(1, len(curve) + 1)
    window = np.clip(np.minimum(ends // 5, 400 // curve["episodes"]), 1, 16)
    total, games = np.r_[0, np.cumsum(sums)], np.r_[0, np.cumsum(curve["episodes"])]
    means: Floats = (total[ends] - total[ends - window]) / (games[ends] - games[ends - window])
    return means


def trend(curve: Rows) -> str:
    """Is it still learning? The latest half of the games, against the quarter before."""
    if len(curve) < 30:
        return "too early to say"
    ends, earned = curve["last_episode"], curve["earned"] / curve["episodes"]
    earlier, later = (ends > ends[-1] / 4) & (ends <= ends[-1] / 2), ends > ends[-1] / 2
    before, after = (
        np.average(earned[part], weights=curve["episodes"][part]) for part in (earlier, later)
    )
    noise = 2 * np.hypot(*(earned[part].std() / np.sqrt(part.sum()) for part in (earlier, later)))
    if abs(after - before) <= max(noise, 0.03 * abs(after - earned[:5].mean()), 1e-9):
        # Over a few games, even a steep rise is lost in the noise.
        return "levelled off" if ends[-1] >= 300 else "too early to say"
    return "still improving" if after > before else "getting worse"
