"""Map files."""

import os
from pathlib import Path

from qarcade.core.errors import UserError
from qarcade.games.game import Game
from qarcade.storage import backups
from qarcade.storage.reading import MAX_MAP_BYTES, expanded, naming, read_text

MAP_SUFFIXES = (".map", ".txt")


def read_map(path: Path, game: Game) -> str:
    with naming(path):
        if game.maps is None:
            raise UserError(f"{game.name} is not played on a map")
        return game.maps.tidy(read_text(expanded(path), MAX_MAP_BYTES))


def read_optional_map(given: str | os.PathLike[str] | list[str] | None, game: Game) -> str | None:
    """From a file, or from a list of rows such as Gymnasium's `desc`."""
    if isinstance(given, list):
        return repr(given)
    return None if given is None else read_map(Path(given), game)


def write_map(layout: str, path: Path) -> None:
    with naming(path):
        backups.replace(path, [layout.encode() + b"\n"])
