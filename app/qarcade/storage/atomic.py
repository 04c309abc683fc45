"""Replace a file and its side file as one, whenever the program may be killed.

Both are first written under staging names. Renaming the main file is the moment of no return, so
a staged side file with no staged main file beside it is the one that belongs to the main file.
"""

import hashlib
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock

from qarcade.core.errors import UserError
from qarcade.core.paths import cache_folder

Chunks = Iterable[bytes]
PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds between tries at a file that is in use


def side_path(path: Path) -> Path:
    return path.with_name(path.name + ".json")


def current_side(path: Path) -> Path:
    """Where the side file is, even if a save was cut short between its two renames."""
    staged = _staged(side_path(path))
    return staged if staged.exists() and not _staged(path).exists() else side_path(path)


def locked(path: Path) -> FileLock:
    """Keeps two programs from using one save at once. The lock lives outside the user's folder."""
    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:2]
    return FileLock(cache_folder() / "locks" / name, is_singleton=True)


def replace(
    path: Path, main: Chunks, side: Chunks | None = None, before: Callable[[], object] | None = None
) -> None:
    """Write the files. `before` runs once they are staged, while the old ones still stand."""
    side_file = side_path(path)
    if current_side(path) != side_file:
        _put_in_place(side_file)
    _unstage(path)
    try:
        _write(_staged(path), main)
        if side is not None:
            _write(_staged(side_file), side)
        if before:
            before()
        _sync_folder(path.parent)
        _put_in_place(path)
    except BaseException:
        if _staged(path).exists():
            _unstage(path)
        raise
    if side is not None:
        _put_in_place(side_file)
    _sync_folder(path.parent)


def remove(path: Path) -> None:
    path.unlink(missing_ok=True)
    side_path(path).unlink(missing_ok=True)
    _unstage(path)


def _staged(path: Path) -> Path:
    return path.with_name(f".{path.name}.new")


def _put_in_place(path: Path) -> None:
    """Windows refuses while the file is open elsewhere. A virus scanner soon lets go of it."""
    for pause in (0, *PAUSES):
        time.sleep(pause)
        try:
            _staged(path).replace(path)
            return
        except PermissionError:
            continue
    raise UserError(f"{path.name} is in use or read-only: close it in the other program")


def _unstage(path: Path) -> None:
    _staged(side_path(path)).unlink(missing_ok=True)  # first, or it would look current
    _staged(path).unlink(missing_ok=True)


def _write(path: Path, chunks: Chunks) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder, and orders its renames itself
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
