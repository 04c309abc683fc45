"""The island's tools for the Map tab."""

import random
from dataclasses import replace
from functools import partial

from pygame import FRect

from qarcade.core.chance import MAX_SEED
from qarcade.games.treasure import editing, maps
from qarcade.games.treasure.layout import KINDS
from qarcade.training.setup import Setup
from qarcade.ui.kit import sprites
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.renderers.map_tools import Brush, MapTools
from qarcade.ui.renderers.treasure import art
from qarcade.ui.renderers.treasure.renderer import ICE, PICTURES, SAND, SHALLOWS, grid_of

WIND_EFFECT = "Click a column for a wind that blows 1, then 2, then no squares upward."


def draw_tile(letter: str, canvas: Canvas, tile: FRect) -> None:
    canvas.fill(tile, (ICE if letter == "H" else SAND)[0], 5)
    if letter == editing.WIND_BRUSH:
        canvas.picture(sprites.arrow, tile.center, tile.width * 0.6, SHALLOWS)
    elif picture := art.flag if letter == "S" else PICTURES.get(KINDS[letter].tile):
        canvas.picture(picture, tile.center, tile.width - 2)


def random_map(setup: Setup, text: str) -> str:
    recipe = {key: setup.values[key] for key in ("pirates", "safe_route") if key in setup.values}
    sized = Setup.choose(setup.game, settings=recipe, layout=text)
    return replace(sized, layout=None, seed=random.randint(0, MAX_SEED)).pinned().layout or text


def remark(text: str) -> tuple[str, bool]:
    if warning := maps.warn(text):
        return warning, True
    if not all(lengths := maps.route_lengths(text)):
        return "There is no way to the treasure without meeting a pirate.", True
    moves = "1 move" if min(lengths) == 1 else f"{min(lengths)} moves"
    return f"The shortest safe route is {moves}. The agent keeps what it has learned.", False


ISLAND_TOOLS = MapTools(
    brushes={
        **{
            letter: Brush(
                kind.name.removesuffix(" square").removeprefix("small ").capitalize(),
                kind.effect,
                partial(draw_tile, letter),
            )
            for letter, kind in KINDS.items()
        },
        editing.WIND_BRUSH: Brush(
            "Wind", WIND_EFFECT, partial(draw_tile, editing.WIND_BRUSH), strokes=False
        ),
    },
    first_brush="P",
    several_label="Several starts and treasures",
    grid_of=grid_of,
    painted=editing.painted,
    resized=editing.resized,
    blank=editing.blank,
    random=random_map,
    describe=maps.describe,
    remark=remark,
)
