"""What a folder holds, for the saves browser."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from qarcade.core.errors import UserError
from qarcade.core.paths import ASSETS
from qarcade.storage import archive, own_code, run_state, side_file
from qarcade.storage.reading import GZIP_SUFFIX, decoded, first_bytes
from qarcade.storage.run_state import Facts

TABLE_SUFFIX = ".qtable"
AGENT_SUFFIXES = (TABLE_SUFFIX, ".csv", ".npy", ".txt", ".json", GZIP_SUFFIX, archive.SUFFIX)
NOT_IN_TABLES = {"episode", "last_episode", "ci_low", "mean_return", "win_rate", "format"}
CHAMPIONS = ASSETS / "champions"


@dataclass(frozen=True)
class Entry:
    path: Path
    modified: float
    game: str = ""  # this and the rest are known only from a side file
    preset: str = ""
    steps: int | None = None
    score: float | None = None
    agent: str = ""
    code: str = ""  # the name of the code file that it cannot play without
    changes: tuple[str, ...] = ()  # what was changed while it trained, and when


def facts_of(path: Path) -> Facts | None:
    """What a save says of itself, without its arrays. None for a table that comes alone."""
    if archive.is_archive(path):
        return archive.read(path, only="run")[0]
    side = side_file.find(path)
    return side_file.read_facts(side) if side else None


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
        facts = facts_of(path) or {}
        game, preset, agent = (
            run_state.entry(facts, key, str) for key in ("game", "preset", "agent")
        )
        steps, score = run_state.whole(facts, "steps"), run_state.number(facts, "recent_score")
        code = own_code.needed_file(facts)
        changes = tuple(map(str, run_state.entry(facts, "marks", list)))
    except (UserError, OSError):  # loading it will say what is wrong
        return Entry(path, modified)
    return Entry(path, modified, game, preset, steps, score, agent, code, changes)


def entries_in(folder: Path, suffixes: tuple[str, ...] = AGENT_SUFFIXES) -> list[Entry]:
    """The latest first."""
    paths = [path for path in folder.iterdir() if path.suffix.lower() in suffixes]
    paths = [path for path in paths if not path.name.startswith(".")]
    entries = [entry for path in paths if path.is_file() and (entry := entry_of(path))]
    if TABLE_SUFFIX in suffixes:
        entries = [entry for entry in entries if entry.game or _may_be_a_table(entry)]
    return sorted(entries, key=lambda entry: -entry.modified)


@lru_cache(maxsize=4096)
def _may_be_a_table(entry: Entry) -> bool:
    """False for what is plainly something else: results, a comparison, a side file or a map."""
    if entry.path.suffix.lower() in (TABLE_SUFFIX, archive.SUFFIX, ".npy"):
        return True
    try:
        start = decoded(first_bytes(entry.path, 2000))
    except (UserError, OSError):
        return False
    words = set(re.findall(r"\w+", start))
    return not words & NOT_IN_TABLES and len(re.findall(r"\d+", start)) >= 8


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
        if path.suffix != ".json"
    }
