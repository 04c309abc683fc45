"""Planning, as it looks on the island: the boards, their knobs, and a plan's values."""

from typing import NamedTuple, cast

import numpy as np
from pygame import FRect

from qarcade.core.record import copy_of
from qarcade.games.game import World
from qarcade.games.treasure.island import FREE, MOVES, Island, place_of, square_at
from qarcade.games.treasure.layout import KINDS
from qarcade.games.treasure.maps import LETTERS, board, read_back
from qarcade.games.treasure.model import ways_of
from qarcade.games.treasure.rules import place_hunter, walk
from qarcade.training.episode import Episode
from qarcade.training.planning.mdp import Sweep
from qarcade.training.setup import Setup
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.theme import Colour
from qarcade.ui.renderers.look import Grid
from qarcade.ui.renderers.treasure import numbers
from qarcade.ui.renderers.treasure.renderer import draw_ground, draw_tiles

NEAR_OR_FAR = "$.S.....T\n.#.###.#.\n........."


class Choice(NamedTuple):
    summary: str
    preset: str
    settings: dict[str, float]
    layout: str | None = None


BOARDS = {
    "four-by-three": Choice("Two exits on slippery ground.", "four-by-three", {}),
    "near-or-far": Choice(
        "A small prize nearby, and a large one far away. γ decides.",
        "dyna-maze",
        {"treasure_reward": 100, "prize_reward": 10, "gamma": 0.9},
        NEAR_OR_FAR,
    ),
    "cliff": Choice("Add some slip, and the best route leaves the edge.", "cliff", {}),
    "windy": Choice("The wind blows each move upward.", "windy", {}),
    "frozen-lake": Choice("Two moves in three slip sideways.", "frozen-lake", {}),
    "maze": Choice("The one reward spreads back, a square a sweep.", "dyna-maze", {}),
    "island": Choice("Go round the pirates, or pay them?", "mapper", {}),
}
# Each setting that a plan depends on: its label, and the tile that it needs, if any.
KNOBS = {
    "gamma": ("γ, the discount", ""),
    "slip_chance": ("Slip", ""),
    "step_reward": ("A step", ""),
    "treasure_reward": ("Treasure", "T"),
    "prize_reward": ("Small prize", "$"),
    "hole_reward": ("Hole", "H"),
    "pirate_reward": ("Pirate", "P"),
    "cliff_reward": ("Cliff", "C"),
}


def setup_for(name: str) -> Setup:
    _, preset, settings, layout = BOARDS[name]
    return Setup.choose("treasure", preset, None, settings, layout).pinned()


def setup_on_show(setup: Setup, world: World) -> Setup:
    """The map and rules of a game that is being watched, less what planning cannot count."""
    kept = {name: setup.values[name] for name in (*KNOBS, "bounce", "closer_reward")}
    island = cast(Island, world if cast(Island, world).width else Episode(setup, 0).world)
    return Setup.choose(setup.game, "mapper", None, kept, read_back(island))


def knobs_of(setup: Setup) -> dict[str, str]:
    return {name: label for name, (label, tile) in KNOBS.items() if tile in (setup.layout or "")}


def outcomes_in_words(island: Island, place: tuple[int, int], move: int) -> list[str]:
    """Where each of a move's outcomes leads, in the order of the model's branches."""
    trial, words = copy_of(island), []
    for way in ways_of(island, move):
        place_hunter(trial, square_at(*place))
        _, ends = walk(trial, way)
        tile, (row, column) = trial.tiles[trial.stepped_on], place_of(trial.hunter)
        where = f"to {row}, {column}" if (row, column) != place else "stays"
        if tile != FREE:
            name = KINDS[LETTERS[tile]].name
            where = f"{name}, the end" if ends else f"{name}, {where}"
        words.append(where if way == move else f"slips {MOVES[way]}: {where}")
    return words


def draw_plan(
    canvas: Canvas, area: FRect, island: Island, sweep: Sweep, frames: dict[int, Colour]
) -> Grid:
    """Each square's value, the policy's moves, and frames around some states."""
    grid, shape = draw_ground(canvas, area, island), (island.height, island.width)
    values, shown = np.zeros(shape), np.zeros(shape, np.bool_)
    values.flat[list(sweep.values)] = list(sweep.values.values())
    shown.flat[list(sweep.values)] = True
    moves = np.zeros((values.size, len(MOVES)), np.bool_)
    moves.flat[[4 * state + move for state, each in sweep.policy.items() for move in each]] = True

    shades, free = numbers.shades_of(values, shown), board(island, island.tiles) == FREE
    numbers.draw_shades(canvas, grid, shades, shown)
    draw_tiles(canvas, grid, island)
    for colour in set(frames.values()):
        framed = [state for state, its_colour in frames.items() if its_colour == colour]
        numbers.draw_frames(canvas, grid, grid.centres(*np.divmod(framed, island.width)), colour)
    is_large = grid.cell > 70
    size, width = (0.17, 6) if is_large else (0.24, 4)
    if grid.cell * canvas.scale >= numbers.ROOM_FOR_A_NUMBER:
        numbers.draw_plates(canvas, grid, shades, shown & ~free, 0.12)
    numbers.write_numbers(canvas, grid, values, shades, shown & ~free, size, width, (0, 0.12))
    numbers.write_numbers(canvas, grid, values, shades, shown & free, size, width)
    numbers.draw_pointers(canvas, grid, moves.reshape(*shape, -1), 0.39, is_large)
    return grid
