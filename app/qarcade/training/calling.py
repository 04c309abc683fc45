"""What must surround a kernel that may call back into a user's code or a Gymnasium task."""

from qarcade.core.callbacks import CallbackError
from qarcade.core.randomness import Randomness
from qarcade.games.game import World
from qarcade.training.setup import Setup


class Calling:
    """If the Python fails, its error is raised here. The game in play is given up, and no more."""

    def __init__(self, setup: Setup, world: World, randomness: Randomness | None) -> None:
        self._binding, self._world, self._randomness = setup.binding, world, randomness
        self._lent: Randomness | None = None

    def __enter__(self) -> None:
        if self._binding:
            self._binding.check_constants()
            if self._randomness and not self._binding.is_pure:
                self._lent = self._randomness.__enter__()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._lent:
            self._lent.__exit__()
        if isinstance(error, CallbackError):
            self._world.over = True
            raise error.cause() from None
