"""The treasure hunt in the window."""

import pygame

from qarcade.games.game import tick_clock
from qarcade.games.treasure import rules
from qarcade.games.treasure.island import DOWN, LEFT, RIGHT, UP, Island
from qarcade.games.treasure.maps import install
from qarcade.ui.renderers.look import Look, Overlay
from qarcade.ui.renderers.treasure import overlays
from qarcade.ui.renderers.treasure.renderer import TreasureRenderer


def pose(island: Island) -> None:
    install(island, "S.P...#\n..P.P..\nP...P.T\n#.P....", 0)
    rules.reset(island)
    for move in (RIGHT, DOWN, DOWN, RIGHT, RIGHT, UP):
        tick_clock(island, move, rules.step(island, move)[0], False)


TREASURE_LOOK = Look(
    TreasureRenderer,
    keys={
        **dict.fromkeys((pygame.K_UP, pygame.K_w), UP),
        **dict.fromkeys((pygame.K_DOWN, pygame.K_s), DOWN),
        **dict.fromkeys((pygame.K_LEFT, pygame.K_a), LEFT),
        **dict.fromkeys((pygame.K_RIGHT, pygame.K_d), RIGHT),
    },
    how_to_play="Walk with the arrow keys or W A S D.",
    endings={
        "found": "Found the treasure!",
        "robbed": "Found it, but was robbed on the way",
        "fell": "Fell into a hole",
        "timeout": "Ran out of time",
    },
    overlays={
        "Senses": Overlay("Frame what the agent can see.", overlays.senses),
        "Values": Overlay(
            "Colour each square by the best value that it has there.", overlays.values
        ),
        "Policy": Overlay("Show the move that it would make on each square.", overlays.policy),
        "Visits": Overlay("Count its moves from each square.", overlays.visits),
        "Optimum": Overlay("Mark where its move is not a best possible one.", overlays.optimum),
    },
    point_at=overlays.point_at,
    is_wide=False,
    watch_speed=7,
    champions={"compass": 7, "explorer": 10},
    pose_settings={"cols": 2, "rows": 2},
    pose=pose,
)
