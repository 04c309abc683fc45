"""One game that is moved from outside: by a person, a replay or Gymnasium."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarcade.core.errors import UserError
from qarcade.core.randomness import Randomness
from qarcade.core.record import Record, holder_of
from qarcade.core.space import State, plain
from qarcade.games.game import GROWN_UP, World
from qarcade.training.calling import Calling
from qarcade.training.loop import keeper
from qarcade.training.setup import Setup
from qarcade.training.stepping import GO_ON, NO_MOVES, Report, stepper


class Seen(Record):
    state: Any


class Episode:
    def __init__(self, setup: Setup, seed: int, age: int = GROWN_UP) -> None:
        self.setup = setup
        self.world: World = setup.new_world()
        self._worlds = holder_of(self.world)
        self._seen = holder_of(setup.holding_a_state(Seen))
        self._states = self._seen["state"]
        self._kernel = stepper(setup.rules, setup.senses.sense, setup.to_move, keeper(setup.parts))
        self._each = [np.array([move], np.uint8) for move in range(len(setup.game.moves))]
        self._calling = Calling(setup, self.world, Randomness(seed) if setup.code else None)
        self._over = False
        self.state: State = 0
        self.restart(seed, age)

    def restart(self, seed: int, age: int = GROWN_UP) -> None:
        self._play(seed, age, NO_MOVES, False)

    def prepare(self, urgent: bool = True) -> None:
        """Wait for the machine code, which is otherwise taken up once the game has gone on."""
        self._kernel.prepare((self._worlds, 0, 0, NO_MOVES, False, self._seen), urgent)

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
        return self._play(GO_ON, 0, moves, as_actions)

    def _play(self, seed: int, age: int, moves: NDArray[np.uint8], as_actions: bool) -> Report:
        play, self._over = self._kernel.for_size(len(moves)), True  # unless all goes well
        with self._calling:
            reward, terminated, truncated = play(
                self._worlds, seed, age, moves, as_actions, self._seen
            )
        self.state, self._over = plain(self._states[0]), bool(terminated or truncated)
        return self.state, float(reward), bool(terminated), bool(truncated)
