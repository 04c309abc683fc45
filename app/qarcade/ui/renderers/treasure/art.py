"""The island's pictures."""

from qarcade.ui.kit.sprites import SHADOW, Pen
from qarcade.ui.kit.theme import WHITE, Colour, rgb

INK, SKIN, GOLD, WOOD, DARK_WOOD = map(rgb, ("#22252E", "#F3C49B", "#FFD35C", "#A8632F", "#743F1D"))
BRASS = rgb("#B67F1B")


def pirate(pen: Pen) -> None:
    pen.oval(SHADOW, 50, 88, 26, 6)
    pen.box(rgb("#B83A3F"), 29, 66, 42, 23, 10)
    pen.box(WHITE, 30, 75, 40, 5)
    pen.oval(INK, 50, 58, 21, 17)
    pen.oval(SKIN, 50, 48, 20, 17)
    pen.oval(SKIN, 50, 66, 6, 2.5)
    pen.stroke(INK, 2.5, (31, 42), (68, 53))
    pen.oval(INK, 58, 51, 6)
    pen.oval(INK, 41, 52, 2.6)
    pen.shape(INK, (14, 34), (32, 28), (39, 13), (61, 13), (68, 28), (86, 34), (72, 42), (28, 42))
    pen.oval(WHITE, 50, 25, 5.5)
    pen.stroke(WHITE, 2.4, (42, 31), (58, 37))
    pen.stroke(WHITE, 2.4, (58, 31), (42, 37))


def hunter(pen: Pen) -> None:
    pen.oval(SHADOW, 50, 91, 25, 6)
    for x in (39, 53):
        pen.box(DARK_WOOD, x, 78, 9, 14, 3)
    pen.box(rgb("#1572B6"), 31, 54, 38, 28, 10)
    pen.stroke(GOLD, 4, (38, 57), (62, 78))
    pen.oval(SKIN, 50, 42, 18, 17)
    for x in (43, 57):
        pen.oval(INK, x, 44, 2.6)
    pen.stroke(rgb("#B5654A"), 2.2, (45, 51), (50, 53), (55, 51))
    pen.oval(rgb("#FFF8E6"), 50, 23, 19, 16)
    pen.box(rgb("#1572B6"), 31, 24, 38, 6)
    pen.oval(rgb("#FFF8E6"), 50, 33, 30, 5.5)


def chest(pen: Pen) -> None:
    pen.oval(SHADOW, 50, 85, 40, 7)
    pen.box(DARK_WOOD, 17, 20, 66, 34, 14)
    for x, y in ((30, 46), (43, 41), (57, 42), (70, 46), (50, 47)):
        pen.oval(GOLD, x, y, 10)
    pen.box(WOOD, 14, 50, 72, 35, 4)
    pen.box(DARK_WOOD, 14, 65, 72, 2.5)
    for x in (22, 70):
        pen.box(rgb("#E3A72F"), x, 50, 8, 35)
    pen.box(GOLD, 43, 52, 14, 17, 3)
    pen.oval(INK, 50, 60, 2.6)
    for x, y in ((84, 17), (13, 27)):
        pen.shape(
            WHITE,
            (x, y - 9),
            (x + 2, y - 2),
            (x + 9, y),
            (x + 2, y + 2),
            (x, y + 9),
            (x - 2, y + 2),
            (x - 9, y),
            (x - 2, y - 2),
        )


def prize(pen: Pen) -> None:
    pen.oval(SHADOW, 50, 80, 30, 6)
    for x, y in ((38, 72), (38, 64), (38, 56), (64, 72)):
        pen.oval(BRASS, x, y + 3, 17, 8)
        pen.oval(GOLD, x, y, 17, 7)
    pen.oval(BRASS, 61, 47, 16)
    pen.oval(GOLD, 61, 47, 13)
    pen.box(BRASS, 59, 39, 4, 16, 2)


def rock(pen: Pen) -> None:
    pen.oval(SHADOW, 50, 84, 44, 9)
    pen.shape(rgb("#6E7683"), (7, 82), (14, 42), (36, 16), (66, 13), (88, 42), (94, 82), (50, 89))
    pen.shape(rgb("#9099A6"), (14, 42), (36, 16), (66, 13), (58, 44), (30, 58))
    pen.shape(rgb("#565D69"), (58, 44), (88, 42), (94, 82), (50, 89))


def cliff(pen: Pen) -> None:
    pen.box(rgb("#12202F"), 0, 8, 100, 92)
    pen.shape(
        rgb("#4A3526"), (0, 8), (100, 8), (100, 62), (80, 78), (62, 58), (40, 82), (18, 60), (0, 62)
    )
    pen.shape(rgb("#8A6240"), (0, 8), (100, 8), (100, 34), (76, 46), (55, 30), (30, 48), (0, 34))
    pen.shape(rgb("#C9A56A"), (0, 0), (100, 0), (100, 10), (70, 17), (44, 9), (20, 16), (0, 10))


def hole(pen: Pen) -> None:
    pen.shape(WHITE, (8, 48), (22, 18), (52, 8), (82, 20), (94, 52), (78, 86), (46, 93), (18, 80))
    pen.shape(
        rgb("#5C9CC4"),
        (15, 49),
        (27, 24),
        (52, 15),
        (77, 25),
        (87, 52),
        (74, 80),
        (46, 86),
        (23, 75),
    )
    pen.shape(
        rgb("#12385C"),
        (17, 55),
        (30, 34),
        (52, 27),
        (75, 35),
        (86, 55),
        (74, 80),
        (46, 86),
        (23, 75),
    )
    pen.stroke(rgb("#5C9CC4"), 3, (36, 60), (45, 56), (54, 61), (64, 57))


def flag(pen: Pen) -> None:
    pen.oval(SHADOW, 40, 82, 16, 4)
    pen.stroke(WHITE, 11, (38, 80), (38, 20))
    pen.stroke(DARK_WOOD, 5, (38, 80), (38, 20))
    pen.shape(WHITE, (40, 14), (86, 32), (40, 51))
    pen.shape(rgb("#1572B6"), (41, 19), (76, 32), (41, 46))


def footprints(pen: Pen, colour: Colour) -> None:
    for x, y in ((39, 58), (61, 36)):
        pen.oval(colour, x, y, 6.5, 10)
        pen.oval(colour, x, y + 17, 5)


def gust(pen: Pen, colour: Colour) -> None:
    pen.stroke(colour, 6, (50, 92), (44, 72), (54, 50), (50, 14))
    pen.stroke(colour, 6, (34, 32), (50, 10), (66, 32))


def quarter(pen: Pen, colour: Colour) -> None:
    """The top quarter of a square, with a little room around it."""
    pen.shape(colour, (4, 2), (96, 2), (50, 48))


def outlined_arrow(pen: Pen, colour: Colour, edge: Colour = WHITE) -> None:
    corners = ((50, 8), (88, 52), (62, 52), (62, 92), (38, 92), (38, 52), (12, 52))
    pen.stroke(edge, 10, *corners, corners[0])
    pen.shape(colour, *corners)


def pointer(pen: Pen, colour: Colour) -> None:
    corners = ((50, 20), (88, 76), (12, 76))
    pen.stroke(INK, 16, *corners, corners[0])
    pen.shape(colour, *corners)


def frame(pen: Pen, colour: Colour, width: float = 22) -> None:
    """Edged with ink, to be seen on any ground."""
    for ink, edge in ((INK, 0), (colour, width * 0.2), (INK, width * 0.8), ((0, 0, 0, 0), width)):
        pen.box(ink, edge, edge, 100 - 2 * edge, 100 - 2 * edge, 1.4 * width - edge)


def wave(pen: Pen, colour: Colour) -> None:
    pen.stroke(colour, 6, (6, 56), (20, 46), (35, 56), (50, 46), (65, 56), (80, 46), (94, 56))


def compass_rose(pen: Pen, colour: Colour) -> None:
    pen.oval(colour, 50, 50, 30)
    pen.oval((0, 0, 0, 0), 50, 50, 27)
    pen.shape(colour, (50, 2), (57, 43), (98, 50), (57, 57), (50, 98), (43, 57), (2, 50), (43, 43))
