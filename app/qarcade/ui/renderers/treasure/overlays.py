"""What the hunter sees and has learned, drawn on its map."""

import numpy as np
from pygame import FRect

from qarcade.core.record import Floats, Ints
from qarcade.games.treasure.island import FREE, PIRATE, Island, distance, place_of
from qarcade.games.treasure.maps import board
from qarcade.games.treasure.senses import NEIGHBOURS, SQUARE
from qarcade.games.treasure.tracking import BEARING, TRACKS
from qarcade.training.setup import Setup
from qarcade.training.solution import strays
from qarcade.training.stepping import states_if
from qarcade.ui.kit import sprites
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.theme import BACKGROUND, GOLD, TEXT, WHITE, mix, rgb
from qarcade.ui.kit.words import brief
from qarcade.ui.renderers.look import Grid, Insight, Key, Overlay
from qarcade.ui.renderers.treasure import art, numbers
from qarcade.ui.renderers.treasure.hunter import beside, draw_hunter
from qarcade.ui.renderers.treasure.numbers import MARK, NAVY, SHADE_KEYS, Mask, highest
from qarcade.ui.renderers.treasure.renderer import SAND, draw_flags, draw_tiles, grid_of

WRONG = rgb("#D2500F")
BEARINGS = (("row", "up"), ("column", "right"), ("row", "down"), ("column", "left"))


def senses(canvas: Canvas, area: FRect, insight: Insight) -> str:
    island, on_square = insight.world, insight.setup.senses is SQUARE
    grid = grid_of(canvas, area, island)
    canvas.outline(grid.box(*place_of(island.hunter), 1 if on_square else 3), NAVY, grid.cell / 5)
    facts = insight.setup.senses.space.read(insight.state)
    for way, (name, word) in enumerate(BEARINGS):
        if facts.get(f"chest_{name}") == word:
            place = beside(grid, island.hunter, way, 1.5)
            canvas.picture(sprites.wedge, place, grid.cell * 0.45, NAVY, turn=-90 * way)
    if on_square:
        return "It knows which square it is on, and nothing else."
    compass = ", and the compass that the wedges show" if "chest_row" in facts else ""
    return f"It sees only the framed squares{compass}."


def values(canvas: Canvas, area: FRect, insight: Insight) -> str:
    island, (states, standable) = insight.world, _survey(insight)
    grid, q = grid_of(canvas, area, island), insight.q.look_up(states)
    shown = standable & (q != q[..., :1]).any(axis=-1)  # four equal values have learned nothing
    shades = numbers.shades_of(q, shown)
    free = shown & (board(island, island.tiles) == FREE)
    numbers.draw_quarters(canvas, grid, shades, free)
    numbers.label_quarters(canvas, grid, q, shades, highest(q), free)
    numbers.draw_pointers(canvas, grid, highest(q) & (shown & ~free)[..., None], 0.39)
    _mark_starts_and_updates(canvas, grid, insight, states, standable)
    draw_hunter(canvas, grid, island, insight.phase, lit=True)
    under = grid.under(canvas.mouse) if isinstance(canvas, Controls) else None
    if under and standable[under]:
        numbers.draw_magnifier(canvas, area, grid.box(*under), q[under], shades[under])
    if not shown.any():
        return "Each square will show what its four moves are worth."
    return f"Each quarter is a move's value, {_span(q[shown])}.{_assumption(insight)}"


def visits(canvas: Canvas, area: FRect, insight: Insight) -> str:
    island, (states, shown) = insight.world, _survey(insight)
    grid, counts = grid_of(canvas, area, island), _visits_to(insight, states)
    shades = numbers.shades_of(np.log1p(counts), shown)
    numbers.draw_shades(canvas, grid, shades, shown)
    draw_tiles(canvas, grid, island)
    free = board(island, island.tiles) == FREE
    numbers.write_numbers(canvas, grid, counts, shades, free, 0.27, 4)
    draw_hunter(canvas, grid, island, insight.phase, lit=True)
    return f"Moves made from each square, {_span(counts[shown])}.{_assumption(insight)}"


def policy(canvas: Canvas, area: FRect, insight: Insight) -> str:
    (states, shown), grid = _survey(insight), grid_of(canvas, area, insight.world)
    _wash(canvas, grid, insight.world, np.zeros_like(shown))
    numbers.draw_arrows(canvas, grid, highest(insight.q.look_up(states)) & shown[..., None], NAVY)
    return f"There is no arrow where all four moves tie.{_assumption(insight)}"


def optimum(canvas: Canvas, area: FRect, insight: Insight) -> str:
    solution = insight.optimum()
    if isinstance(solution, str):
        return solution
    (states, shown), grid = _survey(insight), grid_of(canvas, area, insight.world)
    q, best = insight.q.look_up(states), solution.best[0]
    if best.shape != q.shape:  # the map has just changed
        return ""
    shown &= best.any(axis=-1)
    wrong = shown & strays(q, best)
    _wash(canvas, grid, insight.world, wrong)
    numbers.draw_arrows(canvas, grid, highest(q) & (shown & ~wrong)[..., None], NAVY)
    numbers.draw_arrows(canvas, grid, best & wrong[..., None], WRONG)
    corners = grid.centres(*np.nonzero(wrong)) - grid.cell * 0.34
    canvas.pictures(sprites.cross, corners, grid.cell * 0.24, BACKGROUND)
    return (
        f"At γ = {solution.gamma:g}, its move is not a best one on {wrong.sum()} of "
        f"{shown.sum()} squares.{_assumption(insight)}"
    )


def point_at(canvas: Canvas, area: FRect, island: Island, move: int) -> None:
    grid = grid_of(canvas, area, island)
    place, size = beside(grid, island.hunter, move, 0.75), min(grid.cell, 60)
    canvas.dot(place, size * 0.28, BACKGROUND)
    canvas.picture(sprites.arrow, place, size * 0.4, GOLD, turn=-90 * move)


def knows_its_senses(setup: Setup) -> bool:
    return setup.senses in (SQUARE, NEIGHBOURS, TRACKS, BEARING) and not setup.preset.actions


def _survey(insight: Insight) -> tuple[Ints, Mask]:
    """The state on each square, and whether the hunter can stand there."""
    island = insight.world
    squares = board(island, np.arange(len(island.tiles)))
    as_if = {"hunter": squares}
    if island.chest_count > 1 and insight.setup.senses is BEARING:  # it points to the nearest
        chests = island.chests[: island.chest_count].astype(int)
        as_if["chest"] = chests[np.argmin(distance(squares[..., None], chests), axis=-1)]  # type: ignore[arg-type]
    standable = np.isin(board(island, island.tiles), (FREE, PIRATE))
    return states_if(insight.setup.senses, island, **as_if), standable


def _visits_to(insight: Insight, states: Ints) -> Floats:
    known, counts = insight.q.experience()
    here = np.isin(known, states)
    count_of = dict(zip(known[here].tolist(), counts[here].tolist(), strict=True))
    return np.array([[count_of.get(state, 0) for state in row] for row in states.tolist()], float)


def _mark_starts_and_updates(
    canvas: Canvas, grid: Grid, insight: Insight, states: Ints, standable: Mask
) -> None:
    draw_flags(canvas, grid, insight.world)
    if insight.changed:
        reached = standable & np.isin(states, insight.changed.states)
        numbers.draw_frames(canvas, grid, grid.centres(*np.nonzero(reached)), MARK)


def _assumption(insight: Insight) -> str:
    if insight.setup.senses is SQUARE:
        return ""
    return " As if it stood there now, with these footprints."


def _span(shown: Floats) -> str:
    return f"from {brief(shown.min())} to {brief(shown.max())}"


def _wash(canvas: Canvas, grid: Grid, island: Island, wrong: Mask) -> None:
    """Fade the pirates so that arrows can be read over them, and colour the wrong squares."""
    kinds = (board(island, island.tiles) == PIRATE) + 2 * wrong
    films = [(0, 0, 0, 0), (*SAND[0], 150), (*WRONG, 90), (*mix(SAND[0], WRONG, 0.5), 190)]
    canvas.grid(grid.area, np.array(films)[kinds])


ITS_MOVE = Key(art.outlined_arrow, NAVY, "its move")
OVERLAYS = {
    "Senses": Overlay(
        "Frame what the agent can see.",
        senses,
        knows_its_senses,
        (Key(art.frame, mix(NAVY, WHITE, 0.4), "what it senses"),),
    ),
    "Values": Overlay(
        "Show what each of the four moves is worth on every square. Point at one for its numbers.",
        values,
        knows_its_senses,
        (*SHADE_KEYS, Key(art.pointer, WHITE, "best move"), Key(art.frame, MARK, "updated")),
    ),
    "Policy": Overlay(
        "Show the move that it would make on each square.", policy, knows_its_senses, (ITS_MOVE,)
    ),
    "Visits": Overlay("Count its moves from each square.", visits, knows_its_senses, SHADE_KEYS),
    "Optimum": Overlay(
        "Mark where its move is not a best possible one.",
        optimum,
        knows_its_senses,
        (
            ITS_MOVE,
            Key(sprites.cross, TEXT, "it errs"),
            Key(art.outlined_arrow, WRONG, "the best move there"),
        ),
    ),
}
