"""Numbers for each square, drawn over the map: as shades, as four quarters, and as arrows."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pygame import FRect

from qarcade.core.record import Floats
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.theme import BACKGROUND, WHITE, Colour, heat, rgb
from qarcade.ui.kit.words import brief, minus
from qarcade.ui.renderers.look import Grid, Key, square
from qarcade.ui.renderers.treasure import art

Mask = NDArray[np.bool_]

NAVY, MARK = rgb("#17456E"), rgb("#FF5FA2")
SHADES: list[Colour] = [tuple(shade) for shade in heat(np.linspace(0, 1, 14)).tolist()]
SHADE_KEYS = (Key(square, SHADES[1], "low"), Key(square, SHADES[-1], "high"))
OUTWARD = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])  # (x, y) for each move
# The side of a square, in pixels, that each kind of detail needs.
ROOM_FOR_ARROWS, ROOM_FOR_QUARTERS, ROOM_FOR_A_NUMBER, ROOM_FOR_FOUR = 10, 16, 30, 70
LIGHT_SHADE = 8  # from here up, dark ink is easier to read


def shades_of(numbers: Floats, shown: Mask) -> NDArray[np.int64]:
    """Half by size and half by rank, so that one huge cost does not leave the rest alike."""
    levels = np.unique(numbers[shown])
    if len(levels) < 2:
        return np.full(numbers.shape, len(SHADES) // 2)
    by_size = (levels - levels[0]) / (levels[-1] - levels[0])
    shares = np.interp(numbers, levels, (by_size + np.linspace(0, 1, len(levels))) / 2)
    return np.asarray(np.rint(np.nan_to_num(shares) * (len(SHADES) - 1)), np.int64)


def draw_shades(canvas: Canvas, grid: Grid, shades: NDArray[np.int64], shown: Mask) -> None:
    canvas.grid(grid.area, np.dstack([np.array(SHADES)[shades], shown * 235]))


def draw_quarters(canvas: Canvas, grid: Grid, shades: NDArray[np.int64], shown: Mask) -> None:
    """`shades` is by [row, column, move]. Each move has the quarter on its side of the square."""
    if grid.cell * canvas.scale < ROOM_FOR_QUARTERS:
        draw_shades(canvas, grid, shades.max(axis=-1), shown)
        return
    centres = grid.centres(*np.nonzero(shown))
    for move, its_shades in enumerate(shades[shown].T):
        for shade in np.unique(its_shades).tolist():
            places = centres[its_shades == shade]
            canvas.pictures(art.quarter, places, grid.cell, SHADES[shade], turn=-90 * move)


def draw_plates(
    canvas: Canvas, grid: Grid, shades: NDArray[np.int64], shown: Mask, down: float = 0
) -> None:
    """A plain ground for each number, in its own shade."""
    for shade in np.unique(shades[shown]).tolist():
        places = (
            grid.centres(*np.nonzero(shown & (shades == shade))) + np.array([0, down]) * grid.cell
        )
        canvas.pictures(square, places, (grid.cell * 0.58, grid.cell * 0.32), SHADES[shade])


def write_numbers(
    canvas: Canvas,
    grid: Grid,
    numbers: Floats,
    shades: NDArray[np.int64],
    shown: Mask,
    size: float,
    width: int,
    shift: tuple[float, float] = (0, 0),
) -> None:
    """`size` and `shift` are in squares, and `width` is in characters."""
    if grid.cell * canvas.scale < ROOM_FOR_A_NUMBER:
        return
    size = min(size * grid.cell, 22)
    for row, column in np.argwhere(shown).tolist():
        place = grid.box(row + shift[1], column + shift[0], 1.4)
        ink = BACKGROUND if shades[row, column] >= LIGHT_SHADE else WHITE
        canvas.text(short(float(numbers[row, column]), width), place, size, ink, True, "center")


def label_quarters(
    canvas: Canvas, grid: Grid, q: Floats, shades: NDArray[np.int64], best: Mask, shown: Mask
) -> None:
    """Mark the best moves, and write all four numbers or, where they do not fit, the highest."""
    roomy = grid.cell * canvas.scale >= ROOM_FOR_FOUR
    if roomy:
        width = 5 if grid.cell * canvas.scale >= 90 else 4
        for move, shift in enumerate(OUTWARD * (0.315, 0.36)):
            one, its_shades = q[..., move], shades[..., move]
            write_numbers(canvas, grid, one, its_shades, shown, 0.12, width, tuple(shift))
    elif grid.cell * canvas.scale >= ROOM_FOR_A_NUMBER:
        top = shades.max(axis=-1)
        draw_plates(canvas, grid, top, shown)
        write_numbers(
            canvas,
            grid,
            q.max(axis=-1),
            top,
            shown,
            0.24,
            4 if grid.cell * canvas.scale >= 44 else 3,
        )
    draw_pointers(canvas, grid, best & shown[..., None], 0.07 if roomy else 0.39, roomy)


def draw_pointers(canvas: Canvas, grid: Grid, moves: Mask, out: float, small: bool = False) -> None:
    """An arrowhead for each move in [row, column, move], `out` squares from the middle."""
    if grid.cell * canvas.scale >= ROOM_FOR_ARROWS:
        size = grid.cell * (0.16 if small else 0.27) if grid.cell > 24 else grid.cell * 0.55
        for move, outward in enumerate(OUTWARD * grid.cell * (out if grid.cell > 24 else 0.15)):
            places = grid.centres(*np.nonzero(moves[..., move] & ~moves.all(axis=-1))) + outward
            canvas.pictures(art.pointer, places, size, WHITE, turn=-90 * move)


def draw_arrows(canvas: Canvas, grid: Grid, moves: Mask, colour: Colour) -> None:
    """A large arrow for a square's one move, and small ones where several tie."""
    counts = moves.sum(axis=-1)
    for move, outward in enumerate(OUTWARD * grid.cell * 0.24):
        alone = grid.centres(*np.nonzero(moves[..., move] & (counts == 1)))
        canvas.pictures(art.outlined_arrow, alone, grid.cell * 0.55, colour, turn=-90 * move)
        tied = grid.centres(*np.nonzero(moves[..., move] & (counts > 1) & (counts < 4))) + outward
        canvas.pictures(art.outlined_arrow, tied, grid.cell * 0.36, colour, turn=-90 * move)


def draw_frames(canvas: Canvas, grid: Grid, centres: ArrayLike, colour: Colour) -> None:
    """About as thick around a large square as around a small one."""
    canvas.pictures(art.frame, centres, grid.cell + 3, colour, min(round(520 / grid.cell), 20))


def draw_magnifier(
    canvas: Canvas, area: FRect, cell: FRect, q: Floats, shades: NDArray[np.int64]
) -> None:
    """One square's four values, large, beside it."""
    side = max(104, ROOM_FOR_FOUR / canvas.scale + 1)
    card = FRect(0, 0, side, side).move_to(midleft=(cell.right + 12, cell.centery))
    if card.right > area.right - 6:
        card.right = cell.left - 12
    lens, whole = Grid(card.clamp(area.inflate(-12, -12)), side), np.ones((1, 1), np.bool_)
    canvas.outline(cell, WHITE, 4)
    canvas.fill(lens.area.inflate(10, 10), BACKGROUND, 8)
    q, shades = q[None, None], shades[None, None]
    draw_quarters(canvas, lens, shades, whole)
    label_quarters(canvas, lens, q, shades, highest(q), whole)


def highest(q: Floats) -> Mask:
    return np.asarray(q == q.max(axis=-1, keepdims=True))


@lru_cache(maxsize=1024)
def short(value: float, width: int) -> str:
    """With as many decimals as fit in this many characters: 93, −1.5, 0.85, 12k."""
    if not abs(value) < 999.5:
        return f"{short(value / 1000, width - 1)}k" if abs(value) < 999_500 else brief(value)
    tries = (f"{round(value, decimals) + 0.0:g}" for decimals in (4, 3, 2, 1))
    return minus(next((text for text in tries if len(text) <= width), str(round(value))))
