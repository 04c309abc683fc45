"""The compiled way to make given moves, with no agent choosing them."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from qarcade.core.compiling import Kernel
from qarcade.core.record import Rows, dtype_of
from qarcade.games.game import Game, Senses, start_clock, tick_clock

Report = tuple[int, float, bool, bool]  # state, reward, terminated, truncated
NO_MOVES = np.zeros(0, np.uint8)
GO_ON = -1


@cache
def mover(game: Game, senses: Senses) -> Kernel[[Rows, int, int, NDArray[np.uint8], bool], Report]:
    reset, step = senses.reset or game.reset, senses.step or game.step
    sense, to_move = senses.sense, senses.to_move

    def play(worlds: Rows, seed: int, age: int, moves: NDArray[np.uint8], as_actions: bool) -> Report:
        world = worlds[0]  # numba takes an array much faster than a lone record
        reward, terminated, truncated = 0.0, False, False
        if seed != GO_ON:
            start_clock(world, seed, age)
            reset(world)
        for given in moves:
            if world.over:
                break
            move = to_move(world, np.int64(given)) if as_actions else np.int64(given)
            reward, terminated, truncated = step(world, move)
            tick_clock(world, move, reward, terminated or truncated)
        return sense(world), reward, terminated, truncated

    return Kernel(play, (reset, step, sense, to_move), str(dtype_of(senses.world or game.world)))


