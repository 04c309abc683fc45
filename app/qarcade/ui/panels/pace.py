"""The speed slider, and the speeds that a run goes through until the user touches it."""

from collections.abc import Callable, Sequence

import numpy as np
from pygame import FRect

from qarcade.training.worker import LIGHTNING
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_right
from qarcade.ui.kit.theme import MUTED, SMALL
from qarcade.ui.kit.words import brief

SPEEDS = (*(digit * 10.0**power for power in range(7) for digit in (1, 2, 5)), LIGHTNING)
SLOW_SECONDS, RISEN_SECONDS, TOP_SECONDS = 9, 20, 42
TOP_FACTOR = 50
COMPILING = "full speed is on its way"


def automatic_speed(seconds: float, watch_speed: float, opening_speed: float) -> float:
    """Slow enough to see the first blunders, then the preset's own speed, then faster still."""
    speeds = np.log([watch_speed, max(opening_speed, watch_speed), opening_speed * TOP_FACTOR])
    if seconds <= SLOW_SECONDS:
        return watch_speed
    wanted = np.exp(np.interp(seconds, (SLOW_SECONDS, RISEN_SECONDS, TOP_SECONDS), speeds))
    return SPEEDS[stop_of(wanted * 0.999, SPEEDS)]


def stop_of(speed: float, speeds: Sequence[float]) -> int:
    return min(int(np.searchsorted(speeds, speed)), len(speeds) - 1)


def nudged(speed: float, by: int, speeds: Sequence[float] = SPEEDS) -> float:
    return speeds[min(max(stop_of(speed, speeds) + by, 0), len(speeds) - 1)]


def draw_rate(ui: Controls, area: FRect, rate: str, note: str) -> None:
    if note:
        ui.text(note, cut_bottom(area, 16, 0), 12, MUTED, align="midright")
    ui.text(rate, area, bold=True, align="midright")


def draw_pace(
    ui: Controls,
    area: FRect,
    speed: float,
    choose: Callable[[float], object],
    speeds: Sequence[float] = SPEEDS,
) -> None:
    last = len(speeds) - 1
    fastest = "lightning" if speeds[last] == LIGHTNING else f"{brief(speeds[last])}/s"
    ui.text("1/s", cut_left(area, 24, 2), SMALL, MUTED)
    ui.text(fastest, cut_right(area, 62, 2), SMALL, ui.accent if speed == speeds[last] else MUTED)
    tip = "How many steps to make each second (+ and −)."
    ui.slider(
        area,
        "speed",
        tip,
        stop_of(speed, speeds) / last,
        lambda share: choose(speeds[round(share * last)]),
        steps=last,
    )
