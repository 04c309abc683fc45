"""What a folder holds, for the saves browser."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from qarcade.core.errors import UserError
from qarcade.core.paths import ASSETS
from qarcade.storage import network_save, run_state, table_save
from qarcade.storage.reading import GZIP_SUFFIX

TABLE_SUFFIX, NETWORK_SUFFIX = ".qtable", ".npz"
AGENT_SUFFIXES = (TABLE_SUFFIX, ".csv", GZIP_SUFFIX, NETWORK_SUFFIX)
CHAMPIONS = ASSETS / "champions"


@dataclass(frozen=True)
class Entry:
    path: Path
    modified: float
    game: str = ""  # this and the rest are known only from a side file
    preset: str = ""
    steps: int | None = None
    score: float | None = None


def is_network(path: Path) -> bool:
    return path.suffix.lower() == NETWORK_SUFFIX


def entry_of(path: Path) -> Entry | None:
    """None if the file has gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return _entry(path, status.st_mtime, status.st_size)


@lru_cache(maxsize=4096)
def _entry(path: Path, modified: float, size: int) -> Entry:
    try:
        side = table_save.find_side(path)
        facts = (
            table_save.read_facts(side)
            if side
            else network_save.read_facts(path)
            if is_network(path)
            else {}
        )
        game, preset = run_state.entry(facts, "game", str), run_state.entry(facts, "preset", str)
        steps, score = run_state.whole(facts, "steps"), run_state.number(facts, "recent_score")
    except (UserError, OSError):  # loading it will say what is wrong
        return Entry(path, modified)
    return Entry(path, modified, game, preset, steps, score)


def entries_in(folder: Path, suffixes: tuple[str, ...] = AGENT_SUFFIXES) -> list[Entry]:
    """The latest first."""
    paths = [path for path in folder.iterdir() if path.suffix.lower() in suffixes]
    paths = [path for path in paths if not path.name.startswith("training_results_")]
    return sorted(filter(None, map(entry_of, paths)), key=lambda entry: -entry.modified)


def entries_if_any(folder: Path) -> list[Entry]:
    try:
        return entries_in(folder)
    except OSError:
        return []


def champions_of(game: str) -> dict[str, Path]:
    """The shipped agents, by preset."""
    return {
        path.name.partition(".")[0].removeprefix(f"{game}-"): path
        for path in sorted(CHAMPIONS.glob(f"{game}-*"))
        if path.suffix in AGENT_SUFFIXES
    }
