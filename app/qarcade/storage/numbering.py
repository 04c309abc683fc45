"""The order in which a full states × actions array lists a task's states."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qarcade.agents.table import MAX_ROWS
from qarcade.games import GAMES
from qarcade.games.table_layout import TableLayout
from qarcade.own.vocabulary import OpenSpace
from qarcade.training.setup import Setup

MAX_DISCRETE = 4096  # up to here, our own games give Gymnasium the state's number


@dataclass(frozen=True)
class Numbering:
    states: NDArray[np.int64]  # the state at each place in the array
    grid: tuple[int, ...] = ()  # the rows and columns that a single axis folds into
    lows: tuple[int, ...] = (0,)  # what the first place along each axis is called

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.states.shape)


def layout_of(setup: Setup) -> TableLayout:
    return setup.game.table_layouts.get(setup.senses, TableLayout())


def numbering_of(setup: Setup) -> Numbering | None:
    """It is indexed by Gymnasium's observation, or by the square. None if states are too many."""
    space, grid = setup.senses.space, _grid_of(setup)
    if grid and len(space.facts) == len(grid):
        return Numbering(space.pack(_places(grid)).ravel(), grid)
    if space.shape or isinstance(space, OpenSpace) or space.state_count > MAX_ROWS:
        return None
    lows = tuple(fact.low for fact in space.facts)
    if len(space.facts) == 1:
        return Numbering(np.arange(space.state_count), grid, lows)
    if setup.game.name in GAMES and space.state_count <= MAX_DISCRETE:
        return Numbering(np.arange(space.state_count))
    return Numbering(space.pack(_places(tuple(fact.size for fact in space.facts))), lows=lows)


def _grid_of(setup: Setup) -> tuple[int, ...]:
    grid, maps = layout_of(setup).grid, setup.game.maps
    if grid is None:
        return ()
    return grid({**setup.values, **(maps.measure(setup.layout) if maps and setup.layout else {})})


def _places(shape: tuple[int, ...]) -> NDArray[np.int64]:
    """Each place's indices, along a new last axis."""
    return np.stack(np.unravel_index(np.arange(math.prod(shape)).reshape(shape), shape), axis=-1)
