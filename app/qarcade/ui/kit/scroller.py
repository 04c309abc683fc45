"""A list that scrolls by whole rows, and draws only those in view."""

from collections.abc import Iterator

from pygame import FRect

from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_right, inset
from qarcade.ui.kit.sprites import Point
from qarcade.ui.kit.theme import FAINT, RAISED


class Scroller:
    def __init__(self, rows_a_notch: int = 3) -> None:
        self.first, self._last, self._notch = 0, 0, rows_a_notch

    def rows(
        self, ui: Controls, area: FRect, count: int, height: float
    ) -> Iterator[tuple[int, FRect]]:
        area, shown = area.copy(), max(1, int(area.height // height))
        self._last = last = max(0, count - shown)
        self.first = min(max(self.first, 0), last)
        ui.region(area, on_wheel=self._turn)
        if last:
            self._bar(ui, cut_right(area, 14, 4), shown / count, last)
        for row in range(self.first, min(count, self.first + shown)):
            yield row, FRect(area.x, area.y + (row - self.first) * height, area.width, height)

    def _turn(self, notches: int) -> bool:
        """Return whether the list moved."""
        before = self.first
        self.first = min(max(before + notches * self._notch, 0), self._last)
        return self.first != before

    def _bar(self, ui: Controls, area: FRect, share: float, last: int) -> None:
        track, length = inset(area, 4, 0), max(28, area.height * share)
        travel = area.height - length

        def drag(mouse: Point) -> None:
            self.first = round((mouse[1] - area.y - length / 2) / travel * last)

        ui.fill(track, RAISED, 3)
        ui.fill(FRect(track.x, track.y + travel * self.first / last, track.width, length), FAINT, 3)
        ui.region(area, "Drag, or turn the mouse wheel, to see more.", name="scroll", on_drag=drag)
