"""Compiled ways to work a world from outside, with no agent choosing."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarcade.core.compiling import Kernel
from qarcade.core.record import Ints, Rows, copy_of_rows, holder_of
from qarcade.core.space import State
from qarcade.games.game import Rules, Senses, World, start_clock, tick_clock

Report = tuple[State, float, bool, bool]  # state, reward, terminated, truncated
Stepper = Kernel[[Rows, int, int, NDArray[np.uint8], bool, Rows], tuple[float, bool, bool]]
NO_MOVES = np.zeros(0, np.uint8)
GO_ON = -1


@lru_cache(maxsize=256)
def stepper(rules: Rules, sense: Callable[[Any], Any], to_move: Any, keep: Any) -> Stepper:
    reset, step = rules.reset, rules.step

    def play(
        worlds: Rows, seed: int, age: int, moves: NDArray[np.uint8], as_actions: bool, seen: Rows
    ) -> tuple[float, bool, bool]:
        world = worlds[0]  # numba takes an array much faster than a lone record
        reward, terminated, truncated = 0.0, False, False
        if seed != GO_ON:
            start_clock(world, seed, age)
            reset(world)
        for given in moves:
            if world.over:
                break
            chosen = int(np.int64(given))
            move = to_move(world, chosen) if as_actions else chosen
            reward, terminated, truncated = step(world, move)
            tick_clock(world, move, reward, terminated or truncated)
        keep(seen[0], sense(world))
        return reward, terminated, truncated

    return Kernel(play)


@lru_cache(maxsize=256)
def prober(sense: Callable[[Any], Any], world: Any) -> Kernel[[Rows, Ints, Ints, Ints, Ints], None]:
    def probe(worlds: Rows, numbers: Ints, fields: Ints, cases: Ints, states: Ints) -> None:
        for case in range(len(states)):
            for i, field in enumerate(fields):
                numbers[field] = cases[i, case]
            states[case] = sense(worlds[0])

    return Kernel(probe)


def states_if(senses: Senses, world: World, **fields: Ints) -> Ints:
    """The packed states that it would sense, were some whole-number fields to have these values."""
    worlds = copy_of_rows(holder_of(world))
    layout: Any = worlds.dtype.fields
    cases = np.array([*fields.values()], np.int64)
    places = np.array([layout[name][1] // 8 for name in fields], np.int64)
    states = np.zeros(cases[0].size, np.int64)
    probe = prober(senses.sense, worlds.dtype).at_once
    probe(worlds, worlds.view(np.int64), places, cases.reshape(len(fields), states.size), states)
    return states.reshape(cases.shape[1:])
