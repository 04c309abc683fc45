"""What the hunter sees and has learned, drawn on its map."""

from typing import cast

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from qarcade.agents.table import Table
from qarcade.core.record import Floats, Ints
from qarcade.games.treasure.island import FREE, PIRATE, Island, place_of
from qarcade.games.treasure.maps import board
from qarcade.games.treasure.senses import SQUARE
from qarcade.training.stepping import states_if
from qarcade.ui.kit import sprites
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.theme import BACKGROUND, GOLD, WHITE, Colour, heat, mix, rgb
from qarcade.ui.kit.words import brief
from qarcade.ui.renderers.look import Grid, Insight
from qarcade.ui.renderers.treasure.renderer import SAND, beside, draw_figures, grid_of

NAVY, WRONG = rgb("#17456E"), rgb("#D2500F")
Mask = NDArray[np.bool_]


def senses(canvas: Canvas, area: FRect, insight: Insight) -> str:
    island, on_square = insight.world, insight.setup.senses is SQUARE
    grid = grid_of(canvas, area, island)
    view = grid.box(*place_of(island.hunter), 1 if on_square else 3)
    canvas.outline(view, NAVY, grid.cell / 5)
    facts = insight.setup.senses.space.read(insight.state)
    for way, (name, word) in enumerate(
        (("row", "up"), ("column", "right"), ("row", "down"), ("column", "left"))
    ):
        if facts.get(f"chest_{name}") == word:
            place = beside(grid, island, island.hunter, way, 1.5)
            canvas.picture(sprites.wedge, place, grid.cell * 0.45, NAVY, turn=-90 * way)
    if on_square:
        return "It knows which square it is on, and nothing else."
    return "It sees only the framed squares" + (
        ", and the compass." if "chest_row" in facts else "."
    )


def values(canvas: Canvas, area: FRect, insight: Insight) -> str:
    states, shown = _survey(insight)
    best = insight.q.look_up(states).max(axis=-1)
    return _heat_map(canvas, area, insight, best, best, shown, "Best value")


def visits(canvas: Canvas, area: FRect, insight: Insight) -> str:
    (states, shown), table = _survey(insight), cast(Table, insight.q)
    counts = table.visits[table.rows_of(states)].sum(axis=-1).astype(float)
    return _heat_map(canvas, area, insight, counts, np.log1p(counts), shown, "Visits")


def policy(canvas: Canvas, area: FRect, insight: Insight) -> str:
    states, shown = _survey(insight)
    grid = grid_of(canvas, area, insight.world)
    _wash(canvas, grid, insight.world, np.zeros_like(shown))
    _arrows(canvas, grid, insight.q.look_up(states), shown, NAVY)
    return "Its best move on each square." + _assumption(insight)


def optimum(canvas: Canvas, area: FRect, insight: Insight) -> str:
    solution = insight.optimum()
    if isinstance(solution, str):
        return solution
    (states, shown), grid = _survey(insight), grid_of(canvas, area, insight.world)
    if solution.best.shape[1:3] != shown.shape:
        return ""
    q, best = insight.q.look_up(states), solution.best[0]
    shown &= best.any(axis=-1)
    differs = shown & ((q == q.max(axis=-1, keepdims=True)) & ~best).any(axis=-1)
    _wash(canvas, grid, insight.world, differs)
    _arrows(canvas, grid, q, shown & ~differs, NAVY)
    _arrows(canvas, grid, best.astype(float), differs, WRONG)
    return (
        f"Its move is not a best one on {differs.sum()} of {shown.sum()} squares. "
        f"Orange arrows show the best.{_assumption(insight)}"
    )


def point_at(canvas: Canvas, area: FRect, island: Island, move: int) -> None:
    grid = grid_of(canvas, area, island)
    place = beside(grid, island, island.hunter, move)
    canvas.dot(place, grid.cell * 0.33, BACKGROUND)
    canvas.picture(sprites.arrow, place, grid.cell * 0.48, GOLD, turn=-90 * move)


def _survey(insight: Insight) -> tuple[Ints, Mask]:
    """The state on each square, and whether the hunter can stand there."""
    island = insight.world
    squares = board(island, np.arange(len(island.tiles)))
    standable = np.isin(board(island, island.tiles), (FREE, PIRATE))
    return states_if(insight.setup.senses, island, hunter=squares), standable


def _assumption(insight: Insight) -> str:
    return (
        ""
        if insight.setup.senses is SQUARE
        else " As if it stood there now, with these footprints."
    )


def _heat_map(
    canvas: Canvas,
    area: FRect,
    insight: Insight,
    numbers: Floats,
    warmth: Floats,
    shown: Mask,
    name: str,
) -> str:
    grid, low, high = grid_of(canvas, area, insight.world), warmth[shown].min(), warmth[shown].max()
    shares = (warmth - low) / (high - low or 1)
    canvas.grid(grid.area, np.dstack([heat(shares), shown * 235]))
    draw_figures(canvas, grid, insight.world, 1)
    if grid.cell * canvas.scale >= 28:
        for row, column in np.argwhere(shown).tolist():
            label = grid.box(row, column)
            if board(insight.world, insight.world.tiles)[row, column] == FREE:
                ink = BACKGROUND if shares[row, column] > 0.55 else WHITE
                canvas.text(
                    brief(numbers[row, column]),
                    label,
                    min(grid.cell / 3.2, 22),
                    ink,
                    align="midbottom",
                )
    span = f"{brief(numbers[shown].min())} (dark blue) to {brief(numbers[shown].max())} (yellow)"
    return f"{name}: {span}.{_assumption(insight)}"


def _wash(canvas: Canvas, grid: Grid, island: Island, wrong: Mask) -> None:
    """Fade the pirates so that arrows can be read over them, and colour the wrong squares."""
    kinds = (board(island, island.tiles) == PIRATE) + 2 * wrong
    films = [(0, 0, 0, 0), (*SAND[0], 150), (*WRONG, 90), (*mix(SAND[0], WRONG, 0.5), 190)]
    canvas.grid(grid.area, np.array(films)[kinds])


def _arrows(canvas: Canvas, grid: Grid, q: Floats, shown: Mask, colour: Colour) -> None:
    best = q == q.max(axis=-1, keepdims=True)
    alone = best.sum(axis=-1) == 1
    for move, offset in enumerate(((0, -1), (1, 0), (0, 1), (-1, 0))):
        chosen = shown & best[..., move] & ~best.all(axis=-1)
        places = grid.centres(*np.nonzero(chosen & alone))
        canvas.pictures(outlined_arrow, places, grid.cell * 0.55, colour, turn=-90 * move)
        tied = grid.centres(*np.nonzero(chosen & ~alone)) + np.multiply(offset, grid.cell * 0.22)
        canvas.pictures(sprites.wedge, tied, grid.cell * 0.28, colour, turn=-90 * move)


def outlined_arrow(pen: sprites.Pen, colour: Colour) -> None:
    pen.stroke(
        WHITE, 10, (50, 8), (88, 52), (62, 52), (62, 92), (38, 92), (38, 52), (12, 52), (50, 8)
    )
    sprites.arrow(pen, colour)
