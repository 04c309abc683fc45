"""Controls that a screen asks for anew on every frame, so that layout and state never drift apart.

Buttons and text entries are pygame_gui elements, kept for as long as they are asked for. Sliders
are our own, since pygame_gui's ignore clicks on their track.
"""

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pygame
import pygame_gui
from pygame import Event, FRect, Surface
from pygame_gui.elements import UIButton, UITextEntryLine

from qarcade.ui.kit import sprites, theme
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.layout import centred, columns, inset
from qarcade.ui.kit.sprites import Point
from qarcade.ui.kit.theme import CHIP, HOVER, LINE, MUTED, SMALL, TEXT
from qarcade.ui.kit.words import printable

Action = Callable[[], object]
TIP_DELAY, TIP_WIDTH = 0.45, 320


@dataclass
class Region:
    """A part of the window that answers the mouse."""

    area: FRect
    tip: str = ""
    name: str = ""
    on_press: Callable[[Point], object] | None = None
    on_drag: Callable[[Point], object] | None = None  # called for the press too
    on_release: Action | None = None
    on_wheel: Callable[[int], object] | None = None


class Controls(Canvas):
    def __init__(self, surface: Surface, scale: float) -> None:
        super().__init__(surface, scale)
        self.accent_name = "arcade"
        self.mouse: Point = (-1, -1)
        self.regions: list[Region] = []
        self.wants_frames = False
        self._manager = pygame_gui.UIManager(
            surface.size, theme.widget_theme(scale), enable_live_theme_updates=False
        )
        self._elements: dict[Hashable, Any] = {}
        self._asked: dict[Hashable, Action | None] = {}
        self._on_top: list[Action] = []
        self._held: Region | None = None
        self._moved_at = 0.0

    @property
    def accent(self) -> theme.Colour:
        return theme.accent_of(self.accent_name)

    def begin(self, surface: Surface, accent_name: str) -> None:
        if surface.size != self._manager.window_resolution:
            self._manager.set_window_resolution(surface.size)
        self.surface, self.accent_name, self.wants_frames = surface, accent_name, False
        self.regions, self._asked, self._on_top = [], {}, []

    def end(self, seconds: float) -> None:
        for key in self._elements.keys() - self._asked.keys():
            self._elements.pop(key).kill()
        self._manager.update(seconds)
        self._manager.draw_ui(self.surface)
        for draw in self._on_top:
            draw()
        self._draw_tip()

    def handle(self, event: Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.mouse = (event.pos[0] / self.scale, event.pos[1] / self.scale)
            clicked = event.type != pygame.MOUSEMOTION  # no tip again until the mouse moves
            self._moved_at = time.monotonic() + 3600 * clicked
        self._manager.process_events(event)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._held = self._region_at(lambda region: region.on_press or region.on_drag)
            if self._held and (answer := self._held.on_press or self._held.on_drag):
                answer(self.mouse)
        elif event.type == pygame.MOUSEMOTION and self._held and self._held.on_drag:
            self._held.on_drag(self.mouse)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self.let_go()
        elif event.type == pygame.MOUSEWHEEL:
            region = self._region_at(lambda each: each.on_wheel)
            if region and region.on_wheel:
                region.on_wheel(-event.y)

    def forget(self) -> None:
        """Drop every element, so that the next dialog starts with its own text."""
        while self._elements:
            self._elements.popitem()[1].kill()
        self._held, self.regions = None, []

    def look_away(self) -> None:
        """Something has come in front, so the mouse is no longer here."""
        self.mouse = (-1, -1)
        self.let_go()

    def let_go(self) -> None:
        held, self._held = self._held, None
        if held and held.on_release:
            held.on_release()

    def animate(self) -> None:
        """Ask for the next frame soon. Without this, the window rests."""
        self.wants_frames = True

    def hovering(self, area: FRect) -> bool:
        return area.collidepoint(self.mouse)

    def region(self, area: FRect, tip: str = "", **answers: Any) -> None:
        self.regions.append(Region(area.copy(), tip, **answers))

    def button(
        self, area: FRect, label: str, tip: str, action: Action | None, style: str = "plain"
    ) -> None:
        """`style` is plain, quiet, main or on. With no action, the button is greyed out."""
        kind = "chip" if area.height <= CHIP + 2 else "button"
        accent = self.accent_name if self.accent_name in theme.ACCENTS else "arcade"
        look = f"#{kind}_{style}" + (f"_{accent}" if style in ("main", "on") else "")
        rect = self.pixels(area)
        key = (label, *rect, look, action is None)
        if key not in self._elements:
            press = partial(self._press, key)
            button = UIButton(rect, label, self._manager, object_id=look, command=lambda: press())
            self._elements[key] = button
            if action is None:
                button.disable()  # type: ignore[no-untyped-call]
        self._asked[key] = action
        self.region(area, tip, name=label.strip())

    def picker(self, area: FRect, label: str, tip: str, action: Action) -> None:
        """A button that opens a list."""
        self.button(area, label + "    ", tip, action)
        caret = (area.right - 16, area.centery)
        self._on_top.append(lambda: self.picture(sprites.chevron, caret, 12, MUTED, turn=180))

    def chips(
        self, area: FRect, tips: Mapping[str, str], chosen: str, choose: Callable[[str], object]
    ) -> None:
        """One choice among a few, side by side."""
        widths = [self.width_of(label, SMALL) + 18 for label in tips]
        for place, (label, tip) in zip(columns(area, widths, 4), tips.items(), strict=True):
            self.button(
                place, label, tip, partial(choose, label), "on" if label == chosen else "quiet"
            )

    def switch(self, area: FRect, label: str, tip: str, on: bool, flip: Action) -> None:
        track = FRect(0, 0, 36, 20).move_to(midright=area.midright)
        self.text(label, area)
        self.fill(track, self.accent if on else HOVER, 10)
        knob = (track.right - 10 if on else track.x + 10, track.centery)
        self.dot(knob, 7, theme.BACKGROUND if on else MUTED)
        self.region(area, tip, name=label, on_press=lambda _: flip())

    def slider(
        self,
        area: FRect,
        name: str,
        tip: str,
        share: float,
        slide: Callable[[float], object],
        on_release: Action | None = None,
    ) -> None:
        track = centred(area, area.width - 18, 6)
        self.fill(track, HOVER, 3)
        self.fill(FRect(track.topleft, (track.width * share, track.height)), self.accent, 3)
        self.dot(
            (track.x + track.width * share, track.centery), 9 if self.hovering(area) else 8, TEXT
        )

        def drag(mouse: Point) -> None:
            slide(pygame.math.clamp((mouse[0] - track.x) / track.width, 0, 1))

        self.region(area, tip, name=name, on_drag=drag, on_release=on_release)

    def entry(self, area: FRect, name: str, text: str, focus: bool = False) -> str:
        """A line to type in, which starts as `text`. Return what it holds now."""
        rect = self.pixels(area)
        key = (name, *rect)
        if key not in self._elements:
            self._elements[key] = line = UITextEntryLine(rect, self._manager)
            line.set_text_length_limit(1000)
            line.set_text(printable(text)[:1000])
            if focus:
                self._manager.set_focus_set(line)
                line.edit_position, line.select_range = len(line.text), [0, len(line.text)]
        self._asked[key] = None
        self.region(area, name=name)
        return str(self._elements[key].get_text())

    def _press(self, key: Hashable) -> None:
        if action := self._asked.get(key):
            action()

    def _region_at(self, suits: Callable[[Region], object]) -> Region | None:
        return next((r for r in reversed(self.regions) if suits(r) and self.hovering(r.area)), None)

    def _draw_tip(self) -> None:
        region = self._region_at(lambda each: each.tip)
        if region is None or self._held or time.monotonic() - self._moved_at < TIP_DELAY:
            return
        width = min(self.width_of(region.tip, SMALL) + 2, TIP_WIDTH)
        box = FRect(0, 0, width + 20, self.height_of(region.tip, width, SMALL) + 14)
        box.midtop = (self.mouse[0], self.mouse[1] + 24)
        if box.bottom > self.area.bottom:
            box.bottom = self.mouse[1] - 16
        box.clamp_ip(inset(self.area, 6))
        self.fill(box.inflate(2, 2), LINE, 8)
        self.fill(box, theme.BACKGROUND, 7)
        self.paragraph(region.tip, inset(box, 10, 7), SMALL)
