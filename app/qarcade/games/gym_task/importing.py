"""The way in to Gymnasium's tasks. Gymnasium itself is imported only when one is asked for."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from qarcade.core.errors import UserError
from qarcade.games.game import Game

PREFIX = "gym:"
Camera = Callable[[Any], Any]  # a world → its picture, as [row, column, RGB]


@dataclass(frozen=True, eq=False, kw_only=True)
class TaskGame(Game):
    put_observation: Callable[[Any, Any], None]  # into a world. A wrong one raises an error
    camera: Callable[[], Camera] | None  # None if the task draws nothing
    frames_a_second: float


# By id and options, with the registry's entry of the time, which is None for a user's object.
_games: dict[tuple[str, str], tuple[object, TaskGame]] = {}


def import_task(task_id: str, options: Mapping[str, Any] | None = None) -> TaskGame:
    """Only an id that is registered already, or that of an object which was given before."""
    _need_gymnasium()
    import gymnasium

    from qarcade.games.gym_task import assembly, source

    key = _key(task_id, options or {})
    if key in _games and _games[key][0] is None and task_id not in gymnasium.registry:
        return _games[key][1]
    spec = source.registered(task_id)
    key = _key(spec.id, options or {})
    if key not in _games or _games[key][0] is not spec:
        _games[key] = spec, assembly.assemble(source.from_registry(spec, json.loads(key[1])))
    return _games[key][1]


def game_from_env(env: object) -> TaskGame:
    _need_gymnasium()
    import gymnasium

    from qarcade.games.gym_task import assembly, source

    game = assembly.assemble(source.from_object(env))
    if game.title not in gymnasium.registry:  # so that its saves open again in this program
        _games[_key(game.title, game.options)] = None, game
    return game


def _key(task_id: str, options: Mapping[str, Any]) -> tuple[str, str]:
    try:
        return task_id, json.dumps(dict(options), sort_keys=True)
    except (TypeError, ValueError) as error:
        raise UserError(
            "env options are saved with the agent, so they must be numbers, words or lists. "
            "For others, make the environment yourself and pass it in place of the name"
        ) from error


def _need_gymnasium() -> None:
    if find_spec("gymnasium") is None:
        raise UserError("Gymnasium tasks need Gymnasium: pip install gymnasium")
