"""Draws a wagon crossing a scrolling landscape."""

import numpy as np
from pygame import FRect

from qarcade.games.trail.rules import ARRIVED, DIFFICULTIES, HUNT, REST, TIMEOUT, TRAVEL, Trail
from qarcade.ui.kit import sprites
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.sprites import Art
from qarcade.ui.kit.theme import SMALL, WHITE, mix, rgb
from qarcade.ui.renderers.trail import art
from qarcade.ui.renderers.trail.gauges import LANDMARKS, DayLog, draw_gauges

SKY, HORIZON, SUN = map(rgb, ("#34578C", "#FBD29A", "#FFF1C9"))
GRASS, ROAD, RUT, SNOW = map(rgb, ("#97A24E", "#D8B47C", "#BF9860", "#E8EEF2"))
RIDGES = (  # colour, how fast it scrolls, base line, height, jaggedness
    (rgb("#9A8FB0"), 0.08, 0.52, 0.17, 1.0),
    (rgb("#6F7FA0"), 0.16, 0.57, 0.10, 0.8),
    (rgb("#6F8F5A"), 0.40, 0.63, 0.04, 0.0),
)
SCATTER = np.random.default_rng(5).random((40, 2))
MILE = 0.016  # of the scene's height
GROUND = 0.84
HELD_FRAMES = 15
WAGON_PLACE = 0.4  # of the scene's width


class TrailRenderer:
    def __init__(self) -> None:
        self._log = DayLog()
        self._day, self._pose, self._frames_to_hold = 0, TRAVEL, 0

    def draw(self, canvas: Canvas, area: FRect, trail: Trail, phase: float) -> None:
        travelling = trail.last_move == TRAVEL
        miles = trail.miles - (1 - phase) * trail.gained * travelling
        shown = min(miles, trail.goal)  # the last day overshoots, but the wagon stops at the cabin
        scene = Scene(canvas, area, shown * MILE * area.height)
        seasons = DIFFICULTIES[trail.difficulty] == "seasons"
        scene.draw_land(round((shown / trail.goal) ** 2 * 12) / 14 if seasons else 0)
        scene.draw_landmarks(trail.goal)
        scene.draw_party(trail, self._pose_for(trail), phase)
        if area.height > 250:
            draw_gauges(canvas, area, trail, miles)
            self._log.draw(canvas, area, trail)

    def _pose_for(self, trail: Trail) -> int:
        """The latest move, but held for a moment where days are skipped, or it would flicker."""
        days, self._day = trail.steps - self._day, trail.steps
        self._frames_to_hold -= 1
        if self._frames_to_hold <= 0 or days < 0 or trail.over:
            self._pose, self._frames_to_hold = trail.last_move, HELD_FRAMES if days > 1 else 0
        return self._pose


class Scene:
    """Sizes and heights are shares of the area's height, so the scene fits any area."""

    def __init__(self, canvas: Canvas, area: FRect, scroll: float) -> None:
        self.canvas, self.area, self.scroll, self.unit = canvas, area, scroll, area.height
        self.wagon_x = area.x + area.width * WAGON_PLACE

    def stand(
        self, picture: Art, x: float, ground: float, size: float, *details: int | str
    ) -> None:
        centre = (x, self.area.y + (ground - size / 2) * self.unit)
        self.canvas.picture(picture, centre, size * self.unit, *details)

    def band(self, top: float, bottom: float) -> FRect:
        return FRect(
            self.area.x, self.area.y + top * self.unit, self.area.width, (bottom - top) * self.unit
        )

    def scattered(self, count: int, speed: float, top: float, bottom: float) -> np.ndarray:
        span = self.area.width + self.unit * 0.6
        x = (SCATTER[:count, 0] * span - self.scroll * speed) % span - self.unit * 0.3
        return (
            np.column_stack([x, (top + SCATTER[:count, 1] * (bottom - top)) * self.unit])
            + self.area.topleft
        )

    def draw_land(self, winter: float) -> None:
        canvas, area, unit = self.canvas, self.area, self.unit
        for stripe in range(48):
            canvas.fill(self.band(stripe / 80, (stripe + 1) / 80), mix(SKY, HORIZON, stripe / 47))
        canvas.dot((area.x + area.width * 0.8, area.y + unit * 0.38), unit * 0.075, SUN)
        canvas.pictures(
            art.cloud,
            self.scattered(4, 0.04, 0.16, 0.32),
            (unit * 0.26, unit * 0.09),
            rgb("#DCD5DC"),
        )
        for colour, speed, base, height, jagged in RIDGES:
            gap, shift = unit * 0.045, self.scroll * speed
            along = (shift // gap + np.arange(area.width // gap + 3)) * gap
            t = along / unit / (speed + 0.25) * 1.6 + base * 40
            rise = (
                0.6
                + 0.3 * np.sin(t)
                + 0.2 * np.sin(2.3 * t)
                - jagged * 0.3 * np.abs(np.sin(1.9 * t + 1))
            )
            ridge = np.column_stack(
                [area.x + along - shift, area.y + (base - height * rise) * unit]
            )
            foot = area.y + (base + 0.06) * unit
            canvas.shape(
                [*ridge, (ridge[-1, 0], foot), (ridge[0, 0], foot)], mix(colour, SNOW, winter * 0.7)
            )
        canvas.pictures(art.pine, self.scattered(14, 0.55, 0.585, 0.62), unit * 0.1, art.PINE)
        canvas.fill(self.band(0.665, 1), mix(GRASS, SNOW, winter))
        canvas.fill(self.band(0.775, 0.875), ROAD)
        for rut in (0.805, 0.845):
            canvas.fill(self.band(rut, rut + 0.006), RUT)
        canvas.pictures(
            sprites.disc, self.scattered(16, 1, 0.785, 0.865), (unit * 0.016, unit * 0.008), RUT
        )
        canvas.pictures(art.tuft, self.scattered(24, 0.85, 0.68, 0.75), unit * 0.03, rgb("#7A8A3E"))
        canvas.pictures(art.tuft, self.scattered(18, 1.25, 0.89, 0.98), unit * 0.05, rgb("#6C7D37"))
        if winter > 0.3:
            canvas.pictures(sprites.disc, self.scattered(40, 0.7, 0.05, 0.9), 4, WHITE)

    def draw_landmarks(self, goal: int) -> None:
        for share, name, picture, size in LANDMARKS:
            x = self.wagon_x + self.unit * 0.62 * (share > 0) - self.unit * 0.42 * (share == 0)
            x += share * goal * MILE * self.unit - self.scroll
            if abs(x - self.area.centerx) < self.area.width:
                self.stand(picture, x, 0.71, size)
                if self.unit > 250:
                    label = FRect(x - 90, self.area.y + 0.715 * self.unit, 180, 18)
                    self.canvas.text(name, label, SMALL, art.DARK_WOOD, True, "center")

    def draw_party(self, trail: Trail, pose: int, phase: float) -> None:
        x, unit = self.wagon_x, self.unit
        rolled = self.scroll / unit
        stride = round(5 * np.sin(rolled * 40)) if pose == TRAVEL else 0
        self.stand(art.ox, x + unit * 0.29, GROUND, 0.24, stride)
        self.stand(art.wagon, x, GROUND, 0.38)
        for offset, size in ((-0.095, 0.135), (0.075, 0.11)):
            self.stand(art.wheel, x + unit * offset, GROUND, size, int(rolled / size * 23) % 9 * 5)

        if trail.over and trail.outcome not in (ARRIVED, TIMEOUT):
            self.stand(art.grave, x + unit * 0.52, 0.88, 0.16)
        elif pose == REST:
            self.stand(art.pioneer, x + unit * 0.48, 0.92, 0.2, "sit")
            self.stand(
                art.campfire, x + unit * 0.6, 0.92, 0.12, (trail.steps + int(phase * 3)) % 3 * 5 - 5
            )
        elif pose == HUNT:
            self.stand(art.pioneer, x + unit * 0.5, 0.8, 0.2, "aim")
            self.stand(art.deer, x + unit * (0.82 + trail.gained % 3 * 0.03), 0.76, 0.17)
        else:
            self.stand(
                art.pioneer, x + unit * 0.46, GROUND + 0.02, 0.2, "walk" if stride > 0 else "stand"
            )
