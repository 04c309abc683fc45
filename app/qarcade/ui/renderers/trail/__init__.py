"""The trail in the window."""

import pygame

from qarcade.games.trail.rules import HUNT, REST, TRAVEL, Trail
from qarcade.ui.renderers.look import Look, Overlay
from qarcade.ui.renderers.trail import overlays
from qarcade.ui.renderers.trail.renderer import TrailRenderer


def pose(trail: Trail) -> None:
    trail.miles, trail.steps, trail.last_move, trail.gained = 186, 90, TRAVEL, 10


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
    overlays={
        "Senses": Overlay("Frame the gauges that the agent reads.", overlays.senses),
        "Policy": Overlay("Map its choice for each amount of food and health.", overlays.policy),
        "Optimum": Overlay("Mark where its choice is not the best possible.", overlays.optimum),
    },
    watch_speed=8,
    champions={"pioneer": 20},
    pose=pose,
)
