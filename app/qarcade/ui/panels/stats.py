"""The run's counters."""

from pygame import FRect

from qarcade.training.history import practice_buckets, recent_score
from qarcade.training.solver import Solution
from qarcade.training.verdict import verdict
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_top
from qarcade.ui.kit.theme import LARGE, LINE, MUTED, SMALL, TEXT
from qarcade.ui.kit.words import brief, count
from qarcade.ui.session import Session


def verdict_on(session: Session) -> str:
    now = session.worker.snapshot
    best = session.optimum() if now.checks else None
    optimum = best.expected_return if isinstance(best, Solution) else None
    return verdict(now.curve_to_judge, now.checks, float(now.setup.values["alpha"]), optimum)


def draw_stats(ui: Controls, area: FRect, session: Session) -> None:
    now = session.worker.snapshot
    name, played = now.setup.game.score_name, now.episodes > 0
    practice = practice_buckets(now.curve, now.setup.values)
    is_practice = played and practice == len(now.curve)
    games = now.curve if is_practice else now.curve[practice:]
    cells = [
        (
            "episode" if now.episodes == 1 else "episodes",
            count(now.episodes),
            "Games played in training.",
        ),
        (
            "step" if now.steps == 1 else "steps",
            count(now.steps),
            "Moves made in training. It learns from each.",
        ),
        (
            "ε",
            "< 0.001" if 0 < now.epsilon < 0.0005 else brief(now.epsilon),
            "The chance that its next move is a random one.",
        ),
        (
            f"{name} in practice" if is_practice else f"{name} lately",
            brief(recent_score(games)) if played else "–",
            "The mean of its latest training games.",
        ),
        (
            "best in practice" if now.best_is_practice else "best",
            brief(now.best_score) if played else "–",
            "Its best game in training.",
        ),
        (
            "still learning?",
            verdict_on(session),
            "The return of the latest half of its games since the last change, against the "
            "quarter before. A frozen check tells whether it is at the optimum.",
        ),
    ]
    ui.fill(cut_top(area, 1, 6), LINE)
    places = [*columns(cut_top(area, 44, 2), (1, 1, 1.15)), *columns(area, (1, 1, 1.15))]
    for place, (label, value, tip) in zip(places, cells, strict=True):
        ui.region(place, tip)
        is_verdict = label.endswith("?")
        ui.text(
            value,
            cut_top(place, 26, 0),
            SMALL + 1 if is_verdict else LARGE,
            ui.accent if is_verdict else TEXT,
            True,
        )
        ui.text(label, cut_top(place, 16), 12, MUTED)
