"""The games. A new one is a folder here and a line below."""

from collections.abc import Mapping

from qarcade.core.errors import UserError
from qarcade.core.settings import Value
from qarcade.games.game import Game
from qarcade.games.gym_task.importing import PREFIX, import_task
from qarcade.games.snake.presets import SNAKE
from qarcade.games.trail.presets import TRAIL
from qarcade.games.treasure.presets import TREASURE

GAMES: dict[str, Game] = {
    "trail": TRAIL,
    "treasure": TREASURE,
    "snake": SNAKE,
}


def find_game(name: str, options: Mapping[str, Value] | None = None) -> Game:
    """`options` go to `gymnasium.make`."""
    if name.lower().startswith(PREFIX):
        return import_task(name[len(PREFIX) :], options)
    if name.lower() not in GAMES:
        raise UserError(f"there is no game {name!r}: choose from {', '.join(GAMES)} or gym:ID")
    if options:
        raise UserError(f"--env is for Gymnasium tasks: {name} takes --set")
    return GAMES[name.lower()]
