"""The bars and cards that screens share."""

from typing import NamedTuple

import pygame
from pygame import Event, FRect

from qarcade.ui.dialogs.help import Help
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.theme import BUTTON, MUTED, PAD, PANEL, RADIUS, TITLE
from qarcade.ui.shell import Shell

SIDE_WIDTH = 424


class Frame(NamedTuple):
    top: FRect  # what is left of the top bar
    body: FRect


def draw_frame(ui: Controls, shell: Shell, title: str) -> Frame:
    body = inset(ui.area, PAD, 12)
    top = cut_top(body, BUTTON, 12)
    back = "‹ Menu" if len(shell.screens) <= 2 else "‹ Back"
    ui.button(cut_left(top, 88, PAD), back, "Go back (Esc). Your training is kept.", shell.pop)
    ui.button(
        cut_right(top, BUTTON), "?", "How it works, and the keys (F1).", lambda: shell.show(Help())
    )
    ui.text(
        title, cut_left(top, ui.width_of(title, TITLE - 2, True), PAD), TITLE - 2, ui.accent, True
    )
    return Frame(top, body)


def cut_bar(body: FRect) -> FRect:
    return cut_bottom(body, BUTTON, 12)


def cut_side(ui: Controls, body: FRect, width: float = SIDE_WIDTH) -> FRect:
    card = cut_right(body, width, 12)
    ui.fill(card, PANEL, RADIUS)
    return inset(card, PAD, 12)


def speed_change(event: Event) -> int:
    faster = event.key in (pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS) or event.unicode == "+"
    return 1 if faster else -int(event.key in (pygame.K_MINUS, pygame.K_KP_MINUS))


def is_step_key(event: Event) -> bool:
    return event.key in (pygame.K_PERIOD, pygame.K_KP_PERIOD) or event.unicode == "."


def heading(ui: Controls, area: FRect, words: str, tip: str = "") -> FRect:
    row = cut_top(area, 18, 2)
    # As bytes, so that α does not turn into a capital that looks like A.
    ui.text(words.encode().upper().decode(), row, 12, MUTED, bold=True)
    ui.region(row, tip)
    return row
