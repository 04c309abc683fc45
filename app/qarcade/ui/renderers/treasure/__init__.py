"""The treasure hunt in the window."""

import pygame

from qarcade.games.game import tick_clock
from qarcade.games.treasure import rules
from qarcade.games.treasure.island import DOWN, LEFT, RIGHT, UP, Island
from qarcade.games.treasure.maps import install
from qarcade.ui.renderers.linear_treasure import SCOUT_PATCH
from qarcade.ui.renderers.look import Look
from qarcade.ui.renderers.treasure import overlays
from qarcade.ui.renderers.treasure.brushes import ISLAND_TOOLS
from qarcade.ui.renderers.treasure.hunter import moment
from qarcade.ui.renderers.treasure.renderer import TreasureRenderer, spot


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
        "prize": "Took the small prize",
        "timeout": "Ran out of time",
    },
    overlays={**overlays.OVERLAYS, "Patch": SCOUT_PATCH},
    opening_overlays=("Patch", "Values", "Senses"),
    map_tools=ISLAND_TOOLS,
    spot=spot,
    moment=moment,
    point_at=overlays.point_at,
    is_wide=False,
    watch_speed=7,
    champions={"scout": 5, "compass": 7, "explorer": 10},
    pose_settings={"cols": 2, "rows": 2},
    pose=pose,
)
