"""The keyboard's way round the controls: a pointer that hops from one region to the next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pygame
from pygame import Event, FRect, Vector2

from qarcade.ui.kit.keys import ENTER
from qarcade.ui.kit.sprites import Point

Action = Callable[[], object]
ARROWS = {
    pygame.K_LEFT: Vector2(-1, 0),
    pygame.K_RIGHT: Vector2(1, 0),
    pygame.K_UP: Vector2(0, -1),
    pygame.K_DOWN: Vector2(0, 1),
}
PAGES = {pygame.K_PAGEUP: -2, pygame.K_PAGEDOWN: 2}  # notches of the wheel


@dataclass(eq=False)
class Region:
    """A part of the window that answers the mouse, and the keyboard in its place."""

    area: FRect
    tip: str = ""
    name: str = ""
    on_press: Callable[[Point], object] | None = None
    on_drag: Callable[[Point], object] | None = None  # called for the press too
    on_release: Action | None = None
    on_click: Action | None = None  # pressed and let go, both inside it
    on_wheel: Callable[[int], object] | None = None  # returns whether it moved
    on_nudge: Callable[[int], object] | None = None  # −1 for the left arrow, 1 for the right
    cell: float = 0  # if it is a grid, the side of a square
    is_entry: bool = False

    @property
    def takes_focus(self) -> bool:
        return bool(self.on_press or self.on_click or self.on_nudge or self.cell or self.is_entry)


class Focus:
    def __init__(self) -> None:
        self.region: Region | None = None  # None until the keyboard is used
        self._square = Vector2()  # the column and row, inside a grid
        self._regions: Sequence[Region] = ()

    @property
    def area(self) -> FRect:
        assert self.region
        area, cell = self.region.area, self.region.cell
        return FRect(self._square * cell + area.topleft, (cell, cell)).clamp(area) if cell else area

    def follow(self, regions: Sequence[Region]) -> None:
        """Regions are new on every frame. Stay on the one with the same name, or the nearest."""
        self._regions = regions
        if old := self.region:
            stops = self._stops()
            self.region = min(
                [each for each in stops if each.name == old.name] or stops,
                key=lambda each: Vector2(each.area.center).distance_to(old.area.center),
                default=None,
            )

    def key(self, event: Event, arrows_begin: bool) -> bool:
        """Return whether the key was used up."""
        region = self.region
        if event.key == pygame.K_TAB:
            self._tab(-1 if event.mod & pygame.KMOD_SHIFT else 1)
        elif event.key in PAGES and (scrolled := self._list_around() or self._first_list()):
            assert scrolled.on_wheel
            scrolled.on_wheel(PAGES[event.key])
        elif event.key in ARROWS and region:
            return self._arrow(region, ARROWS[event.key])
        elif event.key in ARROWS and arrows_begin:
            return self._begin(ARROWS[event.key])
        elif event.key in (*ENTER, pygame.K_SPACE) and region and not region.is_entry:
            return self._press(region)
        else:
            return False
        return True

    def _stops(self) -> list[Region]:
        """In reading order."""
        stops = [region for region in self._regions if region.takes_focus]
        return sorted(stops, key=lambda region: (region.area.centery // 12, region.area.x))

    def _tab(self, way: int) -> None:
        if stops := self._stops():
            start = stops.index(self.region) if self.region in stops else (-1 if way > 0 else 0)
            self.region = stops[(start + way) % len(stops)]

    def _begin(self, way: Vector2) -> bool:
        """Start from the text entry, if there is one, since that is where the cursor blinks."""
        entry = next((region for region in self._regions if region.is_entry), None)
        if entry and way.x:
            return False
        self.region = entry
        if entry:
            return self._arrow(entry, way)
        self._tab(1)
        return True

    def _press(self, region: Region) -> bool:
        if region.on_click:
            region.on_click()
        elif region.on_nudge:
            return False
        elif answer := region.on_press or region.on_drag:
            answer(self.area.center)
            if region.on_release:
                region.on_release()
        return True

    def _arrow(self, region: Region, way: Vector2) -> bool:
        if way.x and region.is_entry:
            return False
        if way.x and region.on_nudge:
            region.on_nudge(int(way.x))
        elif region.cell and region.area.collidepoint(self.area.center + way * region.cell):
            self._square = (Vector2(self.area.topleft) - region.area.topleft) / region.cell + way
        else:
            self._hop(region, way)
        return True

    def _hop(self, region: Region, way: Vector2) -> None:
        """To the nearest region that way, unless the list around this one can scroll on."""
        here = self.area

        def distance(other: Region) -> float:
            across = max(other.area.left - here.right, here.left - other.area.right, 0)
            down = max(other.area.top - here.bottom, here.top - other.area.bottom, 0)
            along, aside = (across, down) if way.x else (down, across)
            return along + 3 * aside + Vector2(other.area.center).distance_to(here.center) / 100

        def is_ahead(other: Region) -> bool:
            reach = abs(way.dot(here.size)) / 2
            return other is not region and way.dot(Vector2(other.area.center) - here.center) > reach

        target = min(filter(is_ahead, self._stops()), key=distance, default=region)
        around = self._list_around() if way.y else None
        leaves = around and (target is region or not around.area.collidepoint(target.area.center))
        if not (around and leaves and around.on_wheel and around.on_wheel(int(way.y))):
            self.region = target

    def _list_around(self) -> Region | None:
        lists = [region for region in self._regions if region.on_wheel and self.region]
        return next((each for each in lists if each.area.collidepoint(self.area.center)), None)

    def _first_list(self) -> Region | None:
        return next((region for region in reversed(self._regions) if region.on_wheel), None)
