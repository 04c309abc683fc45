"""What a save replaces is kept, and old copies are thinned out."""

import filecmp
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from qarcade.storage import atomic, side_file
from qarcade.storage.atomic import Chunks
from qarcade.storage.catalog import Entry, entry_of
from qarcade.storage.reading import BLOCK

KEEP_LATEST, KEEP_LONGEST = 3, 3  # of one save's backups, and of one preset's autosaves


def replace(path: Path, main: Chunks, side: Chunks | None = None) -> None:
    """Write a file as one step, and keep what it replaces. A failure leaves all as it was."""
    with atomic.locked(path):
        earlier = backups_of(path)
        try:
            atomic.replace(path, main, side, before=partial(_back_up, path))
        except Exception:
            for number, copy in backups_of(path).items():
                if number not in earlier and filecmp.cmp(path, copy, shallow=False):
                    atomic.remove(copy)
            raise
        prune(backups_of(path).values())


def backups_of(path: Path) -> dict[int, Path]:
    pattern = re.compile(rf"{re.escape(path.stem)}\.backup-(\d+){re.escape(path.suffix)}")
    matches = {other: pattern.fullmatch(other.name) for other in path.parent.iterdir()}
    return {int(match[1]): other for other, match in matches.items() if match}


def _back_up(path: Path) -> None:
    if path.exists():
        number, side = max(backups_of(path), default=0) + 1, side_file.find(path)
        copy = path.with_name(f"{path.stem}.backup-{number}{path.suffix}")
        atomic.replace(copy, _bytes_of(path), _bytes_of(side) if side else None)


def prune(paths: Iterable[Path]) -> None:
    """Keep the latest and the longest trained, and any whose length is not known."""
    entries = sorted(filter(None, map(entry_of, paths)), key=lambda entry: entry.modified)
    # The earlier stages of one run compete only with each other, so they push no other run out.
    stages = [entry for entry in entries if any(_goes_on_from(other, entry) for other in entries)]
    runs = [entry for entry in entries if entry not in stages]
    for group in (stages, runs):
        older = [entry for entry in group[:-KEEP_LATEST] if entry.steps is not None]
        for entry in sorted(older, key=lambda entry: entry.steps or 0)[:-KEEP_LONGEST]:
            atomic.remove(entry.path)


def _goes_on_from(later: Entry, earlier: Entry) -> bool:
    """Whether `later` has all the changes that were made to `earlier`, and then some more."""
    shared = len(earlier.changes)
    return (
        0 < shared < len(later.changes)
        and later.changes[:shared] == earlier.changes
        and (later.steps or 0) >= (earlier.steps or 0)
    )


def _bytes_of(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while block := file.read(BLOCK):
            yield block
