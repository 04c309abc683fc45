"""Map files."""

import os
from pathlib import Path

from qarcade.core.errors import UserError
from qarcade.games.game import Game
from qarcade.storage import atomic, saves
from qarcade.storage.reading import MAX_MAP_BYTES, naming, read_text

MAP_SUFFIXES = (".map", ".txt")


def read_map(path: Path, game: Game) -> str:
    with naming(path):
        if game.maps is None:
            raise UserError(f"{game.name} is not played on a map")
        return game.maps.tidy(read_text(path.expanduser(), MAX_MAP_BYTES))


def read_optional_map(file: str | os.PathLike[str] | None, game: Game) -> str | None:
    return None if file is None else read_map(Path(file), game)


def write_map(layout: str, path: Path) -> None:
    with naming(path), atomic.locked(path):
        atomic.replace(path, [layout.encode() + b"\n"], before=lambda: saves.back_up(path))
