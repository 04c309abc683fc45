"""Draws the island chart: sea, sand or ice, and everyone on it."""

import math

import numpy as np
from pygame import FRect

from qarcade.games.treasure import island as tiles
from qarcade.games.treasure.island import Island, place_of
from qarcade.games.treasure.maps import board
from qarcade.games.treasure.rules import FELL
from qarcade.ui.kit import sprites
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.sprites import Point
from qarcade.ui.kit.theme import BACKGROUND, BAD, SMALL, TEXT, mix, rgb
from qarcade.ui.renderers.look import Grid
from qarcade.ui.renderers.treasure import art

SEA, SHALLOWS, FOAM = map(rgb, ("#12496B", "#1B6C8E", "#7CC7D6"))
SAND, ICE = (rgb("#EBD39C"), rgb("#E4CA8E")), (rgb("#D9EEF8"), rgb("#CBE5F3"))
PICTURES = {
    tiles.TREASURE: art.chest,
    tiles.PIRATE: art.pirate,
    tiles.CLIFF: art.cliff,
    tiles.HOLE: art.hole,
    tiles.ROCK: art.rock,
}
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # (row, column) for each move
WAVES = np.random.default_rng(3).random((46, 2))


def grid_of(canvas: Canvas, area: FRect, island: Island) -> Grid:
    return Grid.fit(canvas, area, island.width, island.height, min(26, area.height / 9))


def beside(grid: Grid, island: Island, square: int, way: int, distance: float = 1) -> Point:
    row, column = place_of(square)
    return grid.centre(row + STEPS[way][0] * distance, column + STEPS[way][1] * distance)


class TreasureRenderer:
    def draw(self, canvas: Canvas, area: FRect, island: Island, phase: float) -> None:
        grid = grid_of(canvas, area, island)
        light, dark = ICE if island.slip_chance else SAND
        canvas.fill(area, SEA)
        canvas.pictures(art.wave, WAVES * area.size + area.topleft, 26, SHALLOWS)
        if grid.area.x - area.x > 130:
            canvas.picture(
                art.compass_rose, (area.x + 58, area.bottom - 62), 72, mix(SEA, FOAM, 0.5)
            )
        shore = min(26, area.height / 9)
        for reach, colour in ((1.6, SHALLOWS), (0.95, FOAM), (0.75, mix(dark, art.WOOD, 0.12))):
            canvas.fill(
                grid.area.inflate(shore * reach, shore * reach), colour, shore * reach * 0.7
            )
        chequer = np.indices((island.height, island.width)).sum(axis=0) % 2
        canvas.grid(grid.area, np.array([(*light, 255), (*dark, 255)])[chequer])

        trodden, ways = board(island, island.footprints), board(island, island.way_in)
        trodden = np.minimum(trodden, 3) * (board(island, island.tiles) == tiles.FREE)
        trodden[place_of(island.start)] = 0
        kinds = np.where(trodden, trodden * 4 + ways, 0)
        for kind in np.unique(kinds[kinds > 0]).tolist():
            places, ink = (
                grid.centres(*np.nonzero(kinds == kind)),
                mix(dark, art.DARK_WOOD, 0.12 + kind // 4 * 0.22),
            )
            canvas.pictures(art.footprints, places, grid.cell * 0.8, ink, turn=-90 * (kind % 4))
        draw_figures(canvas, grid, island, phase)


def draw_figures(canvas: Canvas, grid: Grid, island: Island, phase: float) -> None:
    canvas.picture(art.flag, grid.centre(*place_of(island.start)), grid.cell)
    for tile, picture in PICTURES.items():
        places = grid.centres(*np.nonzero(board(island, island.tiles) == tile))
        canvas.pictures(picture, places, grid.cell)

    start = np.array(grid.centre(*place_of(island.came_from)))
    end = grid.centre(*place_of(island.stepped_on if phase < 1 else island.hunter))
    x, y = start + (end - start) * phase - (0, math.sin(phase * math.pi) * grid.cell * 0.12)
    sunk = island.over and island.outcome == FELL and phase >= 1
    canvas.picture(art.hunter, (x, y), grid.cell * (0.55 if sunk else 1.1))
    if island.steps == 0:
        return

    remark = ""
    if island.stepped_on != island.hunter:
        remark = "off the cliff, back to the start"
    elif island.slip_chance and (island.went - island.last_move) % 2:
        meant = beside(grid, island, island.came_from, island.last_move, 0.45)
        canvas.picture(sprites.arrow, meant, grid.cell * 0.36, BAD, turn=-90 * island.last_move)
        remark = f"slipped! meant {tiles.MOVES[island.last_move]}"
    elif island.tiles[island.hunter] == tiles.PIRATE:
        remark = "robbed!"
    if remark:
        bubble = FRect(0, 0, canvas.width_of(remark, SMALL) + 16, 22)
        bubble.midbottom = (x, y - grid.cell * 0.55)
        bubble.clamp_ip(grid.area.inflate(40, 40))
        canvas.fill(bubble, BACKGROUND, 11)
        canvas.text(remark, bubble, SMALL, TEXT, align="center")
