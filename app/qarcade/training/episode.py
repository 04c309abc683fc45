"""One game that is moved from outside: by a person, a replay or Gymnasium."""

import numpy as np
from numpy.typing import NDArray

from qarcade.core.errors import UserError
from qarcade.core.record import holder_of
from qarcade.games.game import GROWN_UP, World
from qarcade.training.setup import Setup
from qarcade.training.stepping import GO_ON, NO_MOVES, Report, stepper


class Episode:
    def __init__(self, setup: Setup, seed: int, age: int = GROWN_UP) -> None:
        self.setup = setup
        self.world: World = setup.new_world()
        self._worlds = holder_of(self.world)
        self._play = stepper(setup.rules, setup.senses, setup.to_move)
        self._each = [np.array([move], np.uint8) for move in range(len(setup.game.moves))]
        self._over = False
        self.state = 0
        self.restart(seed, age)

    def restart(self, seed: int, age: int = GROWN_UP) -> None:
        self.state = self._play(self._worlds, seed, age, NO_MOVES, False)[0]
        self._over = False

    def move(self, move: int) -> Report:
        """Make one of the game's own moves."""
        return self._go(self._each[move], False)

    def act(self, action: int) -> Report:
        """Take one of the senses' actions, as the agent would."""
        return self._go(self._each[action], True)

    def follow(self, moves: NDArray[np.uint8]) -> None:
        """Make a tape's moves, or as many as the game lasts."""
        if len(moves) and moves.max() >= len(self._each):
            raise UserError(f"{self.setup.game.name} has no move {moves.max()}")
        if len(moves):
            self._go(np.array(moves, np.uint8), False)

    def _go(self, moves: NDArray[np.uint8], as_actions: bool) -> Report:
        if self._over:
            raise UserError("this game is over: start another")
        report = self._play(self._worlds, GO_ON, 0, moves, as_actions)
        self.state, _, terminated, truncated = report
        self._over = terminated or truncated
        return report
