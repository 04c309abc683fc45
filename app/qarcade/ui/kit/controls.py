"""Controls that a screen asks for anew on every frame, so that layout and state never drift apart.

Each is a drawing and a `Region`, which gives it the mouse, the keyboard and a tip. Text entries
are pygame_gui elements, kept for as long as they are asked for.
"""

import math
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pygame
import pygame_gui
from pygame import Event, FRect, Surface
from pygame_gui.elements import UITextEntryLine

from qarcade.ui.kit import sprites, theme
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.focus import ARROWS, Focus, Region
from qarcade.ui.kit.focus import Action as Action
from qarcade.ui.kit.keys import COMMAND, US_KEYS
from qarcade.ui.kit.layout import centred, columns, inset
from qarcade.ui.kit.sprites import Point
from qarcade.ui.kit.theme import (
    BACKGROUND,
    BODY,
    CHIP,
    FAINT,
    HOVER,
    LINE,
    MUTED,
    PANEL,
    RAISED,
    SMALL,
    TEXT,
    mix,
)
from qarcade.ui.kit.words import printable

TIP_DELAY, TIP_WIDTH = 0.45, 320
MAX_TYPED = 1000
NOWHERE = (-1, -1)


class Controls(Canvas):
    def __init__(
        self, surface: Surface, scale: float, light: bool = False, text_zoom: float = 1
    ) -> None:
        super().__init__(surface, scale)
        self.light, self.text_zoom = light, text_zoom
        self.accent_name = "arcade"
        self.mouse: Point = NOWHERE
        self.regions: list[Region] = []
        self.focus = Focus()
        self.wants_frames = False
        self.is_steered = False  # on this frame, the arrow keys belong to a game
        self.sounds: list[str] = []  # those asked for on this frame
        self._manager: pygame_gui.UIManager | None = None
        self._entries: dict[str, Any] = {}
        self._commands: dict[int, Action] = {}
        self._held: Region | None = None
        self._tip_due = 0.0

    @property
    def accent(self) -> theme.Colour:
        return theme.accent_of(self.accent_name)

    def begin(self, surface: Surface, accent_name: str) -> None:
        self.surface, self.accent_name = surface, accent_name
        self.wants_frames = self.is_steered = False
        self.regions, self.sounds, self._commands = [], [], {}

    def end(self, seconds: float, in_front: bool = True) -> None:
        for name in self._entries.keys() - {each.name for each in self.regions if each.is_entry}:
            self._entries.pop(name).kill()
        if self._manager and self._entries:
            self._manager.update(seconds)
            self._manager.draw_ui(self.surface)
        self.focus.follow(self.regions)
        if self.focus.region and in_front:
            self.mouse = self.focus.area.center
            ring = self.focus.area.inflate(10, 8)
            self.outline(ring.inflate(2, 2), BACKGROUND, 12, 4.5)  # so that it shows on a board too
            self.outline(ring, TEXT, 11, 2.5)
        self._draw_tip()

    def handle(self, event: Event) -> None:
        """Anything but a key."""
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.mouse = (event.pos[0] / self.scale, event.pos[1] / self.scale)
            self.focus.region = None
            moved = event.type == pygame.MOUSEMOTION  # after a click, no tip until the mouse moves
            self._tip_due = time.monotonic() + TIP_DELAY if moved else math.inf
        self._pass_to_entry(event)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._held = self._region_at(lambda r: r.on_press or r.on_drag or r.on_click)
            if self._held and (answer := self._held.on_press or self._held.on_drag):
                answer(self.mouse)
        elif event.type == pygame.MOUSEMOTION and self._held and self._held.on_drag:
            self._held.on_drag(self.mouse)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            held = self._held
            self.let_go()
            if held and held.on_click and self.hovering(held.area):
                held.on_click()
        elif event.type == pygame.MOUSEWHEEL:
            region = self._region_at(lambda each: each.on_wheel)
            if region and region.on_wheel:
                region.on_wheel(-event.y)

    def key(self, event: Event, arrows_begin: bool) -> bool:
        """Return whether the focus used the key up."""
        if event.mod & COMMAND and event.key in self._commands:
            self._commands[event.key]()
            return True
        if self.is_steered and event.key in (*ARROWS, *US_KEYS.values()):  # back to the game
            self.focus.region, self.mouse = None, NOWHERE
            return False
        if self.focus.key(event, arrows_begin):
            moved = event.key in (*ARROWS, pygame.K_TAB)
            self._tip_due = time.monotonic() + TIP_DELAY if moved else math.inf
            return True
        self._pass_to_entry(event)
        return False

    @property
    def is_typing(self) -> bool:
        return bool(self._entries) and (self.focus.region is None or self.focus.region.is_entry)

    def forget(self) -> None:
        """Drop every entry, so that the next dialog starts with its own text."""
        while self._entries:
            self._entries.popitem()[1].kill()
        self._held, self.regions, self.focus = None, [], Focus()

    def look_away(self) -> None:
        """Something has come in front, so the mouse is no longer here."""
        self.mouse = NOWHERE
        self.let_go()

    def let_go(self) -> None:
        held, self._held = self._held, None
        if held and held.on_release:
            held.on_release()

    def animate(self) -> None:
        """Ask for the next frame soon. Without this, the window rests."""
        self.wants_frames = True

    def play(self, sound: str) -> None:
        self.sounds.append(sound)

    def hovering(self, area: FRect) -> bool:
        return area.collidepoint(self.mouse)

    def region(self, area: FRect, tip: str = "", **answers: Any) -> None:
        self.regions.append(Region(area.copy(), tip, **answers))

    def button(
        self,
        area: FRect,
        label: str,
        tip: str,
        action: Action | None,
        style: str = "plain",
        key: int = 0,
    ) -> None:
        """`style` is plain, quiet, main or on. With no action, the button is greyed out.

        Ctrl or Cmd with `key` presses it too.
        """
        if key and action:
            self._commands[key] = action
        fill, ink = {
            "plain": (RAISED, TEXT),
            "quiet": (PANEL, MUTED),
            "main": (self.accent, BACKGROUND),
            "on": (mix(PANEL, self.accent, 0.2), self.accent),
        }[style]
        if action is None:
            fill, ink = mix(PANEL, RAISED, 0.35), FAINT
        elif self.hovering(area):
            fill = mix(fill, TEXT, 0.1)
        self.fill(area, fill, 8)
        if style == "on":  # so that colour is not the only sign
            self.outline(area, mix(fill, ink, 0.7), 8, 1.2)
        size = SMALL if area.height <= CHIP + 2 else BODY
        self.text(label, inset(area, 2, 0), size, ink, style == "main", "center")
        self.region(area, tip, name=label.strip(), on_click=action)

    def picker(self, area: FRect, label: str, tip: str, action: Action) -> None:
        """A button that opens a list."""
        self.button(area, label + "    ", tip, action)
        self.picture(sprites.chevron, (area.right - 16, area.centery), 12, MUTED, turn=180)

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
        self.text(label, area.move_to(width=area.width - track.width))
        self.fill(track, self.accent if on else HOVER, 10)
        knob = (track.right - 10 if on else track.x + 10, track.centery)
        self.dot(knob, 7, BACKGROUND if on else MUTED)
        self.region(area, tip, name=label, on_press=lambda _: flip())

    def slider(
        self,
        area: FRect,
        name: str,
        tip: str,
        share: float,
        slide: Callable[[float], object],
        on_release: Action | None = None,
        steps: int = 20,
    ) -> None:
        """`steps` presses of an arrow key take it from one end to the other."""
        track = centred(area, area.width - 18, 6)
        self.fill(track, HOVER, 3)
        self.fill(FRect(track.topleft, (track.width * share, track.height)), self.accent, 3)
        self.dot(
            (track.x + track.width * share, track.centery), 9 if self.hovering(area) else 8, TEXT
        )

        def drag(mouse: Point) -> None:
            slide(pygame.math.clamp((mouse[0] - track.x) / track.width, 0, 1))

        def nudge(way: int) -> None:
            slide(pygame.math.clamp(share + way / max(steps, 1), 0, 1))
            if on_release:
                on_release()

        self.region(area, tip, name=name, on_drag=drag, on_release=on_release, on_nudge=nudge)

    def entry(self, area: FRect, name: str, text: str) -> str:
        """A dialog's line to type in, which starts as `text`. Return what it holds now."""
        if self._manager is None:
            look = theme.entry_theme(self.points(BODY), self.scale, self.light)
            self._manager = pygame_gui.UIManager(
                self.surface.size, look, enable_live_theme_updates=False
            )
        if self._manager.window_resolution != self.surface.size:
            self._manager.set_window_resolution(self.surface.size)
        rect, line = self.pixels(area), self._entries.get(name)
        if line is None:
            line = self._entries[name] = UITextEntryLine(rect, self._manager)
            line.set_text_length_limit(MAX_TYPED)
            line.set_text(printable(text)[:MAX_TYPED])
            self._manager.set_focus_set(line)
            line.edit_position, line.select_range = len(line.text), [0, len(line.text)]
        elif line.rect != rect:
            line.set_position(rect.topleft)
            line.set_dimensions(rect.size)
        if not line.is_focused:  # a click elsewhere must not leave the keys with nowhere to go
            self._manager.set_focus_set(line)
        self.region(area, name=name, is_entry=True)
        return str(line.get_text())

    def _pass_to_entry(self, event: Event) -> None:
        if self._manager and self.is_typing:
            self._manager.process_events(event)

    def _region_at(self, suits: Callable[[Region], object]) -> Region | None:
        return next((r for r in reversed(self.regions) if suits(r) and self.hovering(r.area)), None)

    def _draw_tip(self) -> None:
        region = self._region_at(lambda each: each.tip)
        if region is None or self._held or time.monotonic() < self._tip_due:
            return
        width = min(self.width_of(region.tip, SMALL) + 2, TIP_WIDTH)
        box = FRect(0, 0, width + 20, self.height_of(region.tip, width, SMALL) + 14)
        box.midtop = (self.mouse[0], self.mouse[1] + 26)
        if box.bottom > self.area.bottom:
            box.bottom = self.mouse[1] - 26
        box.clamp_ip(inset(self.area, 6))
        self.fill(box.inflate(2, 2), LINE, 8)
        self.fill(box, BACKGROUND, 7)
        self.paragraph(region.tip, inset(box, 10, 7), SMALL)
