"""The trail in the window."""

import pygame
from pygame import FRect

from qarcade.games.trail.rules import HUNT, REST, TRAVEL, Trail, odds, roll_range
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.moments import Moment
from qarcade.ui.kit.sprites import Point
from qarcade.ui.renderers.look import Look
from qarcade.ui.renderers.trail import overlays
from qarcade.ui.renderers.trail.renderer import WAGON_PLACE, TrailRenderer


def pose(trail: Trail) -> None:
    trail.miles, trail.steps, trail.last_move, trail.gained = 186, 90, TRAVEL, 10


def spot(canvas: Canvas, area: FRect, trail: Trail) -> Point:
    """The pioneer's hat."""
    return area.x + area.width * WAGON_PLACE + area.height * 0.48, area.y + area.height * 0.68


def moment(trail: Trail) -> Moment | None:
    if trail.over:
        return None
    if trail.injured or trail.went_hungry:
        return Moment.HURT
    return {REST: Moment.REST, HUNT: Moment.HUNT, TRAVEL: Moment.WAGON}.get(trail.last_move)


def move_notes(trail: Trail, move: int) -> str:
    chance, (least, most) = odds(trail, move), roll_range(trail, move)
    cost = f"eats {trail.daily_food}" if trail.food > 0 else "hunger costs 1 health"
    if move == REST:
        return f"{chance:.0%} to heal 1 · {cost}"
    gain = f"{least} to {most} {'food' if move == HUNT else 'miles'}"
    return f"{gain} · {chance:.0%} injury · {cost}"


TRAIL_LOOK = Look(
    TrailRenderer,
    keys={
        **dict.fromkeys((pygame.K_1, pygame.K_KP1), REST),
        **dict.fromkeys((pygame.K_2, pygame.K_KP2), HUNT),
        **dict.fromkeys((pygame.K_3, pygame.K_KP3), TRAVEL),
    },
    how_to_play="Each day, press 1 to rest, 2 to hunt or 3 to travel.",
    endings={
        "arrived": "Reached the valley!",
        "starved": "Starved on the trail",
        "hunting_injury": "Died of a hunting injury",
        "travel_injury": "Died of an injury on the road",
        "timeout": "Ran out of days",
    },
    overlays=overlays.OVERLAYS,
    spot=spot,
    moment=moment,
    move_notes=move_notes,
    watch_speed=5,
    champions={"pioneer": 20},
    pose=pose,
)
