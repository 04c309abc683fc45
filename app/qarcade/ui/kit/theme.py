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


_THEME = json.loads((ASSETS / "theme.json").read_text(encoding="utf-8"))
_NAMED = {name: rgb(code) for name, code in _THEME["colours"].items()}
BACKGROUND, PANEL, RAISED = _NAMED["background"], _NAMED["panel"], _NAMED["raised"]
HOVER, LINE = _NAMED["hover"], _NAMED["line"]
TEXT, MUTED, FAINT = _NAMED["text"], _NAMED["muted"], _NAMED["faint"]
# Blue against orange, and the scales below, can be told apart with any kind of colour blindness.
GOOD, BAD, GOLD = _NAMED["good"], _NAMED["bad"], _NAMED["gold"]
SERIES = [rgb(code) for code in _THEME["series"]]
HEAT = np.array([rgb(code) for code in _THEME["heat"]])
ACCENTS = {name: rgb(code) for name, code in _THEME["accents"].items()}
WHITE, BLACK = (255, 255, 255), (0, 0, 0)

GAP, PAD, RADIUS = 8, 16, 12
BUTTON, CHIP = 38, 28  # heights
SMALL, BODY, LARGE, TITLE = 13, 15, 19, 26

_FONTS = Path(pygame_gui.__file__).parent / "data"
FONT_FILES = {False: _FONTS / "NotoSans-Regular.ttf", True: _FONTS / "NotoSans-Bold.ttf"}


def accent_of(name: str) -> Colour:
    return ACCENTS.get(name, ACCENTS["arcade"])


def mix(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def heat(shares: Any) -> Any:
    """Colours for numbers from 0 to 1, along a new last axis."""
    stops = np.linspace(0, 1, len(HEAT))
    return np.stack([np.interp(shares, stops, channel) for channel in HEAT.T], -1).astype(np.uint8)


def widget_theme(scale: float) -> dict[str, Any]:
    """The same look, as pygame_gui wants it."""

    def font(size: int, bold: bool = False) -> dict[str, str]:
        return {"name": "noto_sans", "size": str(round(size * scale)), "bold": str(int(bold))}

    def colours(**named: Colour) -> dict[str, str]:
        return {name: "#{:02X}{:02X}{:02X}".format(*colour) for name, colour in named.items()}

    def button(fill: Colour, text: Colour, size: int, bold: bool = False) -> dict[str, Any]:
        lit = mix(fill, WHITE, 0.1)
        fills = {"normal": fill, "hovered": lit, "active": lit, "selected": fill, "disabled": PANEL}
        named = {f"{state}_bg": colour for state, colour in fills.items()}
        named |= {f"{state}_text": FAINT if state == "disabled" else text for state in fills}
        return {"colours": colours(**named), "font": font(size, bold), "misc": shape}

    shape = {
        "shape": "rounded_rectangle",
        "shape_corner_radius": str(round(8 * scale)),
        "border_width": "0",
        "shadow_width": "0",
        "text_horiz_alignment_padding": "0",
        "text_vert_alignment_padding": "0",
    }
    entry = colours(dark_bg=BACKGROUND, normal_text=TEXT, selected_bg=HOVER, text_cursor=TEXT)
    theme: dict[str, Any] = {
        "text_entry_line": {
            "colours": entry,
            "font": font(BODY),
            "misc": shape | {"padding": f"{round(8 * scale)},2"},
        },
    }
    for kind, size in (("button", BODY), ("chip", SMALL)):
        theme[f"#{kind}_plain"] = button(RAISED, TEXT, size)
        theme[f"#{kind}_quiet"] = button(PANEL, MUTED, size)
        for name, accent in ACCENTS.items():
            theme[f"#{kind}_main_{name}"] = button(accent, BACKGROUND, size, bold=True)
            theme[f"#{kind}_on_{name}"] = button(mix(PANEL, accent, 0.22), accent, size)
    return theme
