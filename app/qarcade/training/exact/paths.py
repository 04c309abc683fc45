"""Where play can lead, whatever the chances. For models of one block."""

from collections.abc import Iterable

import numpy as np

from qarcade.core.record import Floats, Ints
from qarcade.games.model import ENDED
from qarcade.training.exact.block import Block, Mask, has_any


class Paths:
    """A set of states is a mask, and so is a set of actions, by [state, action]."""

    def __init__(self, block: Block) -> None:
        self._block, self._size = block, len(block.possible)
        self._source, self._target = block.branches["source"], block.branches["target"]
        self._state = self._source // block.possible.shape[1]
        self.can_end = self._total(self._target == ENDED) > 0
        self.mean_reward = self._total(block.branches["chance"] * block.branches["reward"])

    def reached_from(self, starts: Iterable[int]) -> Mask:
        goes_on = self._target != ENDED
        begun = np.isin(np.arange(self._size), list(starts))
        return _spread(begun, self._state[goes_on], self._target[goes_on])

    def lasting(self, actions: Mask) -> Mask:
        """The states from which it can keep to these actions until the end, or for ever."""
        while not np.array_equal(kept := actions & self._within(has_any(actions)), actions):
            actions = kept
        return has_any(actions)

    def sure_to_finish(self, actions: Mask, havens: Mask) -> Mask:
        """Those of the actions after which it can still be sure to reach an ending or a haven."""
        while True:
            usable = actions.ravel()[self._source] & (self._target != ENDED)
            exits = havens | has_any(actions & self.can_end)
            hopeful = _spread(exits, self._target[usable], self._state[usable])
            kept = actions & self._within(hopeful)
            if np.array_equal(kept, actions):
                return kept
            actions = kept

    def _within(self, states: Mask) -> Mask:
        """The actions that can only end the game or lead to these states."""
        return np.asarray(self._total((self._target != ENDED) & ~states[self._target]) == 0)

    def _total(self, numbers: Floats | Mask) -> Floats:
        """A number for each branch, summed for each action."""
        possible = self._block.possible
        sums = np.bincount(self._source, numbers, possible.size)
        return np.asarray(sums, np.float64).reshape(possible.shape)


def _spread(states: Mask, froms: Ints, tos: Ints) -> Mask:
    """These states, and all that the links lead on to."""
    states = states.copy()
    while (links := states[froms] & ~states[tos]).any():
        states[tos[links]] = True
    return states
