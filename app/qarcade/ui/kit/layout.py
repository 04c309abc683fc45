"""Cutting rectangles up."""

from collections.abc import Sequence

from pygame import FRect

from qarcade.ui.kit.theme import GAP


def inset(area: FRect, across: float, down: float | None = None) -> FRect:
    return area.inflate(-2 * across, -2 * (across if down is None else down))


def cut_top(area: FRect, height: float, gap: float = GAP) -> FRect:
    """Take a strip off `area`, which shrinks. The other cuts work alike."""
    strip = FRect(area.topleft, (area.width, height))
    area.update(area.x, area.y + height + gap, area.width, area.height - height - gap)
    return strip


def cut_bottom(area: FRect, height: float, gap: float = GAP) -> FRect:
    strip = FRect(area.x, area.bottom - height, area.width, height)
    area.height -= height + gap
    return strip


def cut_left(area: FRect, width: float, gap: float = GAP) -> FRect:
    strip = FRect(area.topleft, (width, area.height))
    area.update(area.x + width + gap, area.y, area.width - width - gap, area.height)
    return strip


def cut_right(area: FRect, width: float, gap: float = GAP) -> FRect:
    strip = FRect(area.right - width, area.y, width, area.height)
    area.width -= width + gap
    return strip


def columns(area: FRect, shares: int | Sequence[float], gap: float = GAP) -> list[FRect]:
    weights = [1.0] * shares if isinstance(shares, int) else shares
    rest, unit = area.copy(), (area.width - gap * (len(weights) - 1)) / sum(weights)
    return [cut_left(rest, unit * weight, gap) for weight in weights]


def centred(area: FRect, width: float, height: float) -> FRect:
    return FRect(0, 0, width, height).move_to(center=area.center)
