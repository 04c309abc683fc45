"""Changes to a map's text. Each leaves a map that can be played: it has a start and a treasure."""

from dataclasses import replace

from qarcade.games.treasure.layout import Layout

Square = tuple[int, int]  # row and column
FREE, NEEDED = ".", "ST"
WIND_BRUSH, STRONGEST_WIND = "wind", 2


def painted(text: str, square: Square, brush: str, several: bool = False) -> str:
    """Unless there may be `several`, a lone start or treasure moves to where it is painted."""
    layout, (row, column) = Layout.of(text), square
    if brush == WIND_BRUSH:
        winds = [int(digit) for digit in layout.wind.ljust(layout.width, "0")]
        winds[column] = winds[column] + 1 if winds[column] < STRONGEST_WIND else 0
        return str(replace(layout, wind="".join(map(str, winds))))
    old = layout.rows[row][column]
    if old in NEEDED and len(layout.places(old)) == 1:
        return text
    if brush in NEEDED and not several and len(layout.places(brush)) == 1:
        layout = _with(layout, layout.places(brush)[0], FREE)
    return str(_with(layout, square, brush))


def resized(text: str, width: int, height: int) -> str:
    """Cut or padded at the right and the bottom. A start or treasure that is cut off moves in."""
    old = Layout.of(text)
    rows = [*old.rows, *[""] * height][:height]
    layout = Layout(
        tuple(row.ljust(width, FREE)[:width] for row in rows), old.wind.ljust(width, "0")[:width]
    )
    for letter in NEEDED:
        if not layout.places(letter):
            layout = _with(layout, _room_near(layout, old.places(letter)[0]), letter)
    return str(layout)


def blank(text: str) -> str:
    """The same size, with a start and a treasure in opposite corners."""
    old = Layout.of(text)
    empty = Layout((FREE * old.width,) * old.height)
    return str(_with(_with(empty, (0, 0), "S"), (old.height - 1, old.width - 1), "T"))


def _with(layout: Layout, square: Square, letter: str) -> Layout:
    rows, (row, column) = list(layout.rows), square
    rows[row] = rows[row][:column] + letter + rows[row][column + 1 :]
    return replace(layout, rows=tuple(rows))


def _room_near(layout: Layout, target: Square) -> Square:
    """The nearest free square or, if there is none, the nearest that can be spared."""
    lone = [places[0] for places in map(layout.places, NEEDED) if len(places) == 1]
    every = [(row, column) for row in range(layout.height) for column in range(layout.width)]
    squares = layout.places(FREE) or [square for square in every if square not in lone]
    return min(squares, key=lambda at: abs(at[0] - target[0]) + abs(at[1] - target[1]))
