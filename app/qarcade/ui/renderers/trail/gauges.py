"""The trail's hearts, food gauge, route bar and day log."""

from collections import deque

from pygame import FRect

from qarcade.games.trail.rules import HUNT, REST, Trail
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.layout import columns, cut_left, cut_top, inset
from qarcade.ui.kit.theme import BACKGROUND, BAD, FAINT, GOLD, MUTED, SMALL, TEXT, mix, rgb
from qarcade.ui.renderers.trail import art

LANDMARKS = (  # share of the way, name, picture, size
    (0.0, "Independence", art.cabin, 0.26),
    (0.2, "Fort Kearny", art.fort, 0.3),
    (0.4, "Chimney Rock", art.spire, 0.4),
    (0.6, "Fort Laramie", art.fort, 0.3),
    (0.8, "South Pass", art.bluffs, 0.36),
    (1.0, "Willamette Valley", art.cabin, 0.3),
)
FULL_GAUGE = 100
RED = rgb("#F2606A")


def gauge_areas(area: FRect) -> dict[str, FRect]:
    strip = cut_top(inset(area, 10), 46)
    return dict(zip(("health", "food", "miles"), columns(strip, (1.1, 1.1, 2.2)), strict=True))


def draw_gauges(canvas: Canvas, area: FRect, trail: Trail, miles: float) -> None:
    places = gauge_areas(area)
    titles = {
        "health": f"Health {max(trail.health, 0)}",
        "food": f"Food {trail.food if trail.food > 0 else 'none'}",
        "miles": f"Day {trail.steps}  ·  {trail.miles} of {trail.goal} miles",
    }
    for name, place in places.items():
        canvas.tint(place, BACKGROUND, 0.72, 9)
        places[name] = inset(place, 10, 4)
        canvas.text(titles[name], cut_top(places[name], 18, 1), SMALL)

    hearts = places["health"]
    side = min(18, hearts.width / trail.full_health)
    for heart in range(trail.full_health):
        centre = cut_left(hearts, side, 0).center
        canvas.picture(art.heart, centre, side - 2, RED if heart < trail.health else FAINT)
    for name, share in (("food", trail.food / FULL_GAUGE), ("miles", miles / trail.goal)):
        bar = inset(places[name], 2, 6)
        done = FRect(bar.topleft, (bar.width * min(max(share, 0), 1), bar.height))
        canvas.fill(bar, FAINT, 4)
        canvas.fill(done, BAD if name == "food" and trail.food <= trail.daily_food else GOLD, 4)
    for share, *_ in LANDMARKS:
        canvas.dot(
            (bar.x + bar.width * share, bar.centery),
            5,
            GOLD if miles >= share * trail.goal else MUTED,
        )
    canvas.dot(done.midright, 6.5, TEXT)


class DayLog:
    """The latest days that were drawn one after another."""

    def __init__(self) -> None:
        self._lines: deque[str] = deque(maxlen=4)
        self._day = (0, 0)

    def draw(self, canvas: Canvas, area: FRect, trail: Trail) -> None:
        if (trail.seed, trail.steps) != self._day:
            if trail.seed != self._day[0] or not 0 < trail.steps - self._day[1] <= 3:
                self._lines.clear()
            self._day = (trail.seed, trail.steps)
            self._lines.append(tell(trail))
        box = FRect(area.x + 10, area.y + 64, min(270, area.width - 20), 18 * len(self._lines) + 10)
        canvas.tint(box, BACKGROUND, 0.55, 9)
        box = inset(box, 10, 5)
        for age, line in enumerate(reversed(self._lines)):
            canvas.text(line, cut_top(box, 18, 0), SMALL, mix(TEXT, MUTED, min(age, 1) * 0.7))


def tell(trail: Trail) -> str:
    if trail.steps == 0:
        return "The wagon is ready."
    if trail.last_move == REST:
        deed = "rested, +1 health" if trail.gained else "rested"
    else:
        deed = (
            f"hunted, +{trail.gained} food" if trail.last_move == HUNT else f"{trail.gained} miles"
        )
    mishaps = {"hurt": trail.injured, "hungry": trail.went_hungry}
    happened = [word for word, did_happen in mishaps.items() if did_happen]
    return ", ".join([f"Day {trail.steps}: {deed}", *happened])
