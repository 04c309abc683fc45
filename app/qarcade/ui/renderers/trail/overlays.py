"""What the pioneer reads, and a map of its choices."""

import numpy as np
from pygame import FRect

from qarcade.core.record import Floats
from qarcade.games.trail.rules import MOVES
from qarcade.games.trail.senses import EVERYTHING, PLENTY, SUPPLIES
from qarcade.training.setup import Setup
from qarcade.training.stepping import states_if
from qarcade.ui.kit import sprites
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_top, inset
from qarcade.ui.kit.theme import (
    BACKGROUND,
    BLACK,
    MUTED,
    PANEL,
    RAISED,
    SERIES,
    SMALL,
    TEXT,
    WHITE,
    Colour,
    accent_of,
    mix,
    rgb,
)
from qarcade.ui.renderers.look import Insight, Key, Overlay, square
from qarcade.ui.renderers.trail.gauges import gauge_areas

CHOICES = dict(
    zip((*MOVES, "undecided"), (rgb("#3672B5"), SERIES[1], rgb("#BFEBD9"), RAISED), strict=True)
)
MARKS = (sprites.disc, sprites.wedge, square)  # for each move


def knows(setup: Setup) -> bool:
    return setup.senses in (SUPPLIES, EVERYTHING)


def senses(canvas: Canvas, area: FRect, insight: Insight) -> str:
    sees_miles = insight.setup.senses is not SUPPLIES
    for name, place in gauge_areas(area).items():
        if name != "miles" or sees_miles:
            canvas.outline(place, accent_of("trail"), 9, 1.5)
    return "It reads the framed gauges" + (
        "." if sees_miles else ", and whether the food will last."
    )


def policy(canvas: Canvas, area: FRect, insight: Insight) -> str:
    _draw_map(canvas, area, insight, _values(insight))
    return f"Its choices, as if at mile {insight.world.miles}."


def optimum(canvas: Canvas, area: FRect, insight: Insight) -> str:
    trail, solution = insight.world, insight.optimum()
    if isinstance(solution, str):
        return solution
    if solution.best.shape[0:3:2] != (trail.goal, trail.full_health):
        return ""
    q = _values(insight)
    best = solution.best[max(trail.goal - 1 - trail.miles, 0), ::-1, ::-1][: PLENTY + 1].swapaxes(
        0, 1
    )
    differs = ((q == q.max(axis=-1, keepdims=True)) & ~best).any(axis=-1)
    plot = _draw_map(canvas, area, insight, q)
    cells = (np.argwhere(differs)[:, ::-1] + 0.5) / differs.shape[::-1] * plot.size + plot.topleft
    canvas.pictures(sprites.cross, cells, min(9, plot.width / (PLENTY + 1)), BACKGROUND)
    return f"{differs.sum()} differ, at mile {trail.miles} and γ = {solution.gamma:g}."


def _values(insight: Insight) -> Floats:
    """[health from full down, food, action]"""
    food, health = np.meshgrid(np.arange(PLENTY + 1), np.arange(insight.world.full_health, 0, -1))
    return insight.q.look_up(
        states_if(insight.setup.senses, insight.world, food=food, health=health)
    )


def _draw_map(canvas: Canvas, area: FRect, insight: Insight, q: Floats) -> FRect:
    trail, card = insight.world, cut_bottom(inset(area, 10), min(200, area.height * 0.56))
    canvas.fill(card, PANEL, 10)
    plot = inset(card, 12, 8)
    legend, axis = cut_top(plot, 18, 2), cut_bottom(plot, 16, 2)
    canvas.text("health", cut_left(legend, 70), SMALL, MUTED)
    side = cut_left(plot, 22, 4)
    choice = np.where(q.min(axis=-1) == q.max(axis=-1), len(MOVES), q.argmax(axis=-1))
    canvas.grid(plot, np.array([(*canvas.ink(colour), 255) for colour in CHOICES.values()])[choice])

    across, down = plot.width / (PLENTY + 1), plot.height / trail.full_health
    for move, mark in enumerate(MARKS):  # so that colour is not the only sign
        rows, cols = np.nonzero(choice == move)
        cells = (np.column_stack([cols, rows]) + 0.5) * (across, down) + plot.topleft
        canvas.pictures(
            mark, cells, min(across, down) * 0.6, mix(CHOICES[MOVES[move]], BLACK, 0.45)
        )
    for health in range(trail.full_health, 0, -1):
        canvas.text(str(health), cut_top(side, down, 0), 12, MUTED, align="center")
    for food in range(0, PLENTY - 9, 10):
        canvas.text(
            str(food),
            FRect(plot.x + (food + 0.5) * across - 20, axis.y, 40, 16),
            12,
            MUTED,
            align="center",
        )
    canvas.text("food", axis, SMALL, MUTED, align="midright")
    x = plot.x + (min(max(trail.food, 0), PLENTY) + 0.5) * across
    today = (x, plot.bottom - (max(trail.health, 1) - 0.5) * down)
    canvas.picture(sprites.ring, today, 20, BACKGROUND, 24)
    canvas.picture(sprites.ring, today, 17, WHITE, 14)
    return plot


def hollow(pen: sprites.Pen, colour: Colour) -> None:
    sprites.ring(pen, colour, 16)


MAP_LEGEND = (
    *(Key(mark, CHOICES[move], move) for mark, move in zip(MARKS, MOVES, strict=True)),
    Key(square, CHOICES["undecided"], "undecided"),
    Key(hollow, TEXT, "today"),
)
OVERLAYS = {
    "Senses": Overlay(
        "Frame the gauges that the agent reads.",
        senses,
        knows,
        (Key(hollow, accent_of("trail"), "a gauge that it reads"),),
    ),
    "Policy": Overlay(
        "Map its choice for each amount of food and health.", policy, knows, MAP_LEGEND
    ),
    "Optimum": Overlay(
        "Mark where its choice is not the best possible.",
        optimum,
        knows,
        (*MAP_LEGEND, Key(sprites.cross, MUTED, "not the best")),
    ),
}
