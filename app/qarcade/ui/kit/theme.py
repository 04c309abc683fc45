"""Colours, spacing and type sizes. Lengths are in units of a 1280 × 800 window."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pygame
import pygame_gui

from qarcade.core.paths import ASSETS

Colour = tuple[int, int, int]


def rgb(code: str) -> Colour:
    colour = pygame.Color(code)
    return colour.r, colour.g, colour.b


class Themed(tuple[int, int, int]):
    """A colour of the dark theme that knows its twin in the light one. The canvas picks."""

    light: Colour


def themed(dark: Colour, light: Colour) -> Colour:
    colour = Themed(dark)
    colour.light = light
    return colour


def shade_of(colour: Colour, light: bool) -> Colour:
    if not isinstance(colour, Themed):
        return colour
    return colour.light if light else (colour[0], colour[1], colour[2])


def _group(name: str) -> dict[str, Colour]:
    dark, light = _THEME[name], _THEME["light"][name]
    return {key: themed(rgb(code), rgb(light.get(key, code))) for key, code in dark.items()}


_THEME = json.loads((ASSETS / "theme.json").read_text(encoding="utf-8"))
_NAMED = _group("colours")
BACKGROUND, PANEL, RAISED = _NAMED["background"], _NAMED["panel"], _NAMED["raised"]
HOVER, LINE = _NAMED["hover"], _NAMED["line"]
TEXT, MUTED, FAINT = _NAMED["text"], _NAMED["muted"], _NAMED["faint"]
# Blue against orange, and the scales below, can be told apart with any kind of colour blindness.
GOOD, BAD, GOLD = _NAMED["good"], _NAMED["bad"], _NAMED["gold"]
SERIES = [
    themed(rgb(dark), rgb(light))
    for dark, light in zip(_THEME["series"], _THEME["light"]["series"], strict=True)
]
HEAT = np.array([rgb(code) for code in _THEME["heat"]])
ACCENTS = _group("accents")
WHITE, BLACK = (255, 255, 255), (0, 0, 0)

GAP, PAD, RADIUS = 8, 16, 12
BUTTON, CHIP = 38, 28  # heights
SMALL, BODY, LARGE, TITLE = 13, 15, 19, 26

_FONTS = Path(pygame_gui.__file__).parent / "data"
FONT_FILES = {False: _FONTS / "NotoSans-Regular.ttf", True: _FONTS / "NotoSans-Bold.ttf"}


def accent_of(name: str) -> Colour:
    return ACCENTS.get(name, ACCENTS["arcade"])


def mix(start: Colour, end: Colour, share: float) -> Colour:
    """A mix with one of the theme's colours follows the theme too."""
    blend = _blend(start, end, share)
    if isinstance(start, Themed) or isinstance(end, Themed):
        return themed(blend, _blend(shade_of(start, True), shade_of(end, True), share))
    return blend


def _blend(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def heat(shares: Any) -> Any:
    """Colours for numbers from 0 to 1, along a new last axis."""
    stops = np.linspace(0, 1, len(HEAT))
    return np.stack([np.interp(shares, stops, channel) for channel in HEAT.T], -1).astype(np.uint8)


def entry_theme(size: int, scale: float, light: bool) -> dict[str, Any]:
    """A text entry's look, as pygame_gui wants it."""
    colours = {
        "dark_bg": BACKGROUND,
        "normal_text": TEXT,
        "selected_text": TEXT,
        "selected_bg": HOVER,
        "text_cursor": TEXT,
    }
    return {
        "text_entry_line": {
            "colours": {
                name: "#{:02X}{:02X}{:02X}".format(*shade_of(colour, light))
                for name, colour in colours.items()
            },
            "font": {"name": "noto_sans", "size": str(size)},
            "misc": {
                "shape": "rounded_rectangle",
                "shape_corner_radius": str(round(8 * scale)),
                "border_width": "0",
                "shadow_width": "0",
                "padding": f"{round(8 * scale)},2",
            },
        }
    }
