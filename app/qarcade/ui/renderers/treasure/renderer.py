"""Draws the island chart: sea, sand or ice, the wind, and everything that stands on it."""

import numpy as np
from pygame import FRect

from qarcade.games.treasure import island as tiles
from qarcade.games.treasure.island import Island, place_of
from qarcade.games.treasure.maps import board, starts_of, winds
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.sprites import Point
from qarcade.ui.kit.theme import BACKGROUND, TEXT, WHITE, mix, rgb
from qarcade.ui.kit.words import brief
from qarcade.ui.renderers.look import Grid
from qarcade.ui.renderers.treasure import art
from qarcade.ui.renderers.treasure.hunter import draw_hunter, draw_tag

SEA, SHALLOWS, FOAM, WIND = map(rgb, ("#12496B", "#1B6C8E", "#7CC7D6", "#3F86B5"))
SAND, ICE = (rgb("#EBD39C"), rgb("#E4CA8E")), (rgb("#D9EEF8"), rgb("#CBE5F3"))
PICTURES = {
    tiles.TREASURE: art.chest,
    tiles.PRIZE: art.prize,
    tiles.PIRATE: art.pirate,
    tiles.CLIFF: art.cliff,
    tiles.HOLE: art.hole,
    tiles.ROCK: art.rock,
}
WAVES = np.random.default_rng(3).random((46, 2))
ROOM_FOR_A_TAG = 34


class TreasureRenderer:
    def draw(self, canvas: Canvas, area: FRect, island: Island, phase: float) -> None:
        grid = draw_ground(canvas, area, island)
        _draw_footprints(canvas, grid, island)
        draw_tiles(canvas, grid, island)
        draw_hunter(canvas, grid, island, phase)


def grid_of(canvas: Canvas, area: FRect, island: Island) -> Grid:
    return Grid.fit(canvas, area, island.width, island.height, _shore(area))


def spot(canvas: Canvas, area: FRect, island: Island) -> Point:
    return grid_of(canvas, area, island).centre(*place_of(island.stepped_on))


def draw_ground(canvas: Canvas, area: FRect, island: Island) -> Grid:
    grid, shore = grid_of(canvas, area, island), _shore(area)
    light, dark = ICE if island.slip_chance else SAND
    canvas.fill(area, SEA)
    canvas.pictures(art.wave, WAVES * area.size + area.topleft, 26, SHALLOWS)
    if grid.area.x - area.x > 130:
        canvas.picture(art.compass_rose, (area.x + 58, area.bottom - 62), 72, mix(SEA, FOAM, 0.5))
    for reach, colour in ((1.6, SHALLOWS), (0.95, FOAM), (0.75, mix(dark, art.WOOD, 0.12))):
        canvas.fill(grid.area.inflate(shore * reach, shore * reach), colour, shore * reach * 0.7)
    chequer = np.indices((island.height, island.width)).sum(axis=0) % 2
    canvas.grid(grid.area, np.array([(*light, 255), (*dark, 255)])[chequer])
    if island.is_windy:
        _draw_wind(canvas, grid, island, shore)
    return grid


def draw_flags(canvas: Canvas, grid: Grid, island: Island) -> None:
    """In a corner of each start, clear of any numbers."""
    places = np.array([grid.centre(*place_of(start)) for start in starts_of(island)])
    canvas.pictures(art.flag, places - grid.cell * np.array([0.33, 0.3]), grid.cell * 0.5)


def draw_tiles(canvas: Canvas, grid: Grid, island: Island) -> None:
    draw_flags(canvas, grid, island)
    laid = board(island, island.tiles)
    for tile, picture in PICTURES.items():
        canvas.pictures(picture, grid.centres(*np.nonzero(laid == tile)), grid.cell)
    # Where there is a choice of endings, each says what it pays.
    rivals = {tiles.PRIZE: island.prize_reward, tiles.HOLE: island.hole_reward}
    pays = {tile: reward for tile, reward in rivals.items() if reward and tile in laid}
    if pays and grid.cell >= ROOM_FOR_A_TAG:
        for tile, reward in {**pays, tiles.TREASURE: island.treasure_reward}.items():
            words = f"+{brief(reward)}" if reward > 0 else brief(reward)
            for row, column in np.argwhere(laid == tile).tolist():
                size = min(max(grid.cell / 5, 11), 20)
                draw_tag(canvas, words, grid.box(row, column).midbottom, size, grid.area)


def _shore(area: FRect) -> float:
    return min(26, area.height / 9)


def _draw_wind(canvas: Canvas, grid: Grid, island: Island, shore: float) -> None:
    """Gusts in each column, and its strength on the shore below it, as in the book."""
    strengths = winds(island).astype(int)
    canvas.grid(grid.area, np.array([[(*WIND, 32 * min(each, 4)) for each in strengths]]))
    for column in np.flatnonzero(strengths).tolist():
        gusts = min(strengths[column], 3)
        middles = grid.centres(np.arange(island.height), np.full(island.height, column))
        for gust in range(gusts):
            aside = ((gust - (gusts - 1) / 2) * grid.cell * 0.3, 0)
            canvas.pictures(art.gust, middles + aside, grid.cell * 0.6, mix(WIND, WHITE, 0.8))
        badge = FRect(0, 0, min(grid.cell - 2, 40), min(shore - 4, 20))
        badge.midtop = (grid.centre(0, column)[0], grid.area.bottom + 2)
        canvas.fill(badge, BACKGROUND, 8)
        if badge.width >= 30:
            canvas.picture(art.gust, (badge.centerx - 7, badge.centery), 16, FOAM)
            badge.move_ip(6, 0)
        canvas.text(str(strengths[column]), badge, 13, TEXT, True, "center")


def _draw_footprints(canvas: Canvas, grid: Grid, island: Island) -> None:
    ground = (ICE if island.slip_chance else SAND)[1]
    trodden, ways = board(island, island.footprints), board(island, island.way_in)
    trodden = np.minimum(trodden, 3) * (board(island, island.tiles) == tiles.FREE)
    trodden[place_of(island.start)] = 0
    kinds = np.where(trodden, trodden * 4 + ways, 0)
    for kind in np.unique(kinds[kinds > 0]).tolist():
        times, way = divmod(kind, 4)
        places = grid.centres(*np.nonzero(kinds == kind))
        ink = mix(ground, art.DARK_WOOD, 0.12 + times * 0.22)
        canvas.pictures(art.footprints, places, grid.cell * 0.8, ink, turn=-90 * way)
