"""The trail's pictures. Each stands on the bottom edge of its square."""

import math

from qarcade.ui.kit.sprites import SHADOW, Pen
from qarcade.ui.kit.theme import Colour, rgb

WOOD, DARK_WOOD, CLOTH, FOLD = map(rgb, ("#96592F", "#4E2D19", "#FBF1DC", "#DCC9A6"))
SKIN, COAT, PINE, STONE, DARK_STONE = map(
    rgb, ("#F0BE94", "#33608F", "#2F5A43", "#C98A5E", "#A56A47")
)


def wagon(pen: Pen) -> None:
    pen.oval(SHADOW, 46, 97, 44, 2.6)
    pen.stroke(DARK_WOOD, 2, (80, 76), (99, 78))
    pen.shape(CLOTH, (12, 62), (3, 30), (24, 33), (46, 34), (68, 33), (89, 30), (80, 62))
    for x, top in ((15, 30), (36, 32), (57, 32), (77, 30)):
        pen.oval(CLOTH, x, top + 2, 12, 5.5)
    for bottom, top in ((29, 26), (46, 46), (63, 67)):
        pen.stroke(FOLD, 1.3, (bottom, 62), (top, 32))
    pen.shape(WOOD, (7, 60), (85, 60), (81, 78), (11, 78))
    for y in (66, 72):
        pen.stroke(DARK_WOOD, 0.7, (10, y), (82, y))
    pen.box(DARK_WOOD, 41, 62, 9, 13, 2.5)


def wheel(pen: Pen, angle: int) -> None:
    pen.oval(DARK_WOOD, 50, 50, 49)
    pen.oval((0, 0, 0, 0), 50, 50, 40)
    for spoke in range(4):
        x, y = (42 * f(math.radians(angle + 45 * spoke)) for f in (math.cos, math.sin))
        pen.stroke(rgb("#D39B5C"), 6, (50 - x, 50 - y), (50 + x, 50 + y))
    pen.oval(DARK_WOOD, 50, 50, 11)


def ox(pen: Pen, stride: int) -> None:
    hide, dark = rgb("#7B4B31"), rgb("#5A3522")
    pen.oval(SHADOW, 48, 96, 40, 3.5)
    for x, swing, ink in (
        (26, -stride, dark),
        (62, stride, dark),
        (20, stride, hide),
        (56, -stride, hide),
    ):
        pen.stroke(ink, 7.5, (x, 70), (x + swing, 93))
    pen.stroke(dark, 2.5, (12, 50), (5, 72))
    pen.box(hide, 10, 44, 62, 33, 15)
    pen.oval(hide, 58, 50, 15, 11)
    pen.oval(CLOTH, 32, 58, 10, 7)
    pen.stroke(CLOTH, 3, (76, 48), (72, 40), (77, 33))
    pen.oval(dark, 80, 56, 12, 11)
    pen.oval(rgb("#D9A98C"), 89, 62, 7, 6)
    pen.oval(CLOTH, 82, 53, 1.8)
    pen.stroke(DARK_WOOD, 4, (66, 40), (66, 66))


def pioneer(pen: Pen, pose: str) -> None:
    drop = 20 if pose == "sit" else 0
    pen.oval(SHADOW, 50, 97, 18, 2.8)
    legs = {"sit": ((66, 82), (70, 95)), "stand": ((47, 84), (46, 95))}.get(
        pose, ((56, 82), (58, 95))
    )
    pen.stroke(DARK_WOOD, 8, (50, 68 + drop), *legs)
    if not drop:
        pen.stroke(DARK_WOOD, 8, (48, 68), (40 if pose != "stand" else 54, 95))
    pen.box(COAT, 39, 38 + drop, 21, 35, 8)
    pen.oval(SKIN, 51, 28 + drop, 9.5)
    pen.oval(DARK_WOOD, 51, 21 + drop, 18, 3.2)
    pen.box(DARK_WOOD, 43, 10 + drop, 16, 11, 4)
    if pose == "aim":
        pen.stroke(rgb("#2A2A30"), 3.2, (48, 42), (97, 37))
        pen.stroke(COAT, 6, (50, 46), (62, 51), (70, 42))


def deer(pen: Pen) -> None:
    hide = rgb("#B97B45")
    pen.oval(SHADOW, 55, 97, 30, 2.8)
    for top, foot in ((40, 36), (46, 48), (68, 66), (74, 80)):
        pen.stroke(hide, 3.6, (top, 68), (foot, 95))
    pen.oval(CLOTH, 81, 55, 5)
    pen.box(hide, 34, 52, 46, 21, 10)
    pen.stroke(hide, 10, (40, 58), (31, 38))
    pen.oval(hide, 26, 35, 11, 6.5)
    pen.oval(DARK_WOOD, 26, 33, 1.4)
    for side in (-1, 1):
        pen.stroke(CLOTH, 2, (31, 29), (31 + 7 * side, 18), (31 + 6 * side, 7))
        pen.stroke(CLOTH, 2, (31 + 7 * side, 18), (31 + 14 * side, 13))


def campfire(pen: Pen, flicker: int) -> None:
    pen.shape(
        rgb("#F2622E"),
        (24, 84),
        (20, 58),
        (34, 64),
        (46 + flicker, 14),
        (62, 56),
        (74, 44 + flicker),
        (78, 84),
    )
    pen.shape(rgb("#FFC84A"), (36, 86), (38, 66), (50 - flicker, 44), (64, 70), (64, 86))
    pen.stroke(DARK_WOOD, 10, (16, 93), (84, 82))
    pen.stroke(WOOD, 10, (16, 82), (84, 93))


def pine(pen: Pen, colour: Colour) -> None:
    pen.box(DARK_WOOD, 46, 80, 8, 20)
    for top, half, bottom in ((2, 15, 38), (20, 22, 62), (42, 29, 86)):
        pen.shape(colour, (50, top), (50 + half, bottom), (50 - half, bottom))


def tuft(pen: Pen, colour: Colour) -> None:
    for tip in ((14, 44), (38, 20), (62, 26), (88, 48)):
        pen.shape(colour, (40, 100), tip, (60, 100))


def cloud(pen: Pen, colour: Colour) -> None:
    pen.box(colour, 4, 52, 92, 44, 50)
    pen.oval(colour, 38, 50, 20, 40)
    pen.oval(colour, 62, 58, 16, 32)


def cabin(pen: Pen) -> None:
    pen.box(DARK_STONE, 64, 44, 8, 22)
    pen.box(WOOD, 20, 70, 60, 30)
    pen.shape(DARK_WOOD, (12, 72), (50, 46), (88, 72))
    pen.box(DARK_WOOD, 32, 80, 11, 20)
    pen.box(rgb("#FFD98A"), 55, 79, 13, 10)


def fort(pen: Pen) -> None:
    for x in range(6, 92, 6):
        pen.shape(WOOD, (x, 100), (x, 76), (x + 2.7, 71), (x + 5.4, 76), (x + 5.4, 100))
    pen.box(DARK_WOOD, 42, 82, 16, 18)
    for x in (4, 78):
        pen.box(WOOD, x, 58, 18, 18)
        pen.shape(DARK_WOOD, (x - 3, 59), (x + 9, 48), (x + 21, 59))
        pen.box(DARK_WOOD, x + 6, 63, 6, 4)
    pen.stroke(DARK_WOOD, 1.2, (50, 72), (50, 38))
    pen.shape(rgb("#D9503F"), (51, 38), (66, 43), (51, 48))


def spire(pen: Pen) -> None:
    pen.shape(STONE, (6, 100), (32, 74), (44, 54), (46, 8), (53, 5), (56, 54), (68, 74), (94, 100))
    pen.shape(DARK_STONE, (53, 5), (56, 54), (68, 74), (94, 100), (58, 100), (51, 56))


def bluffs(pen: Pen) -> None:
    pen.shape(STONE, (0, 100), (10, 52), (36, 48), (46, 100))
    pen.shape(STONE, (52, 100), (62, 38), (90, 42), (100, 100))
    pen.shape(DARK_STONE, (28, 49), (36, 48), (46, 100), (32, 100))
    pen.shape(DARK_STONE, (80, 41), (90, 42), (100, 100), (84, 100))


def grave(pen: Pen) -> None:
    pen.oval(SHADOW, 50, 96, 36, 4)
    pen.box(rgb("#A9AFB8"), 28, 36, 44, 70, 20)
    pen.stroke(rgb("#666D78"), 5, (50, 52), (50, 82))
    pen.stroke(rgb("#666D78"), 5, (40, 62), (60, 62))


def heart(pen: Pen, colour: Colour) -> None:
    for x in (29, 71):
        pen.oval(colour, x, 36, 25)
    pen.shape(colour, (9, 51), (50, 94), (91, 51), (50, 36))
