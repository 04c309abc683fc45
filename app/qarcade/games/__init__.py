"""The games. A new one is a folder here and a line below."""

from qarcade.core.errors import UserError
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


def find_game(name: str) -> Game:
    if name.lower().startswith(PREFIX):
        return import_task(name[len(PREFIX) :])
    if name.lower() not in GAMES:
        raise UserError(f"there is no game {name!r}: choose from {', '.join(GAMES)} or gym:ID")
    return GAMES[name.lower()]
