"""Renaming and deleting saves. A deleted one goes into a folder beside it, and can come back."""

import os
from itertools import count
from pathlib import Path

from qarcade.core.errors import UserError
from qarcade.storage import atomic, side_file
from qarcade.storage.reading import GZIP_SUFFIX, make_writable_folder, naming

BIN = "deleted"
NOT_IN_NAMES = '/\\:*?"<>|'  # on Windows, where a save may well be taken


def ending_of(path: Path) -> str:
    """What tells the kind of file: .qtable, or .qtable.gz."""
    is_zipped = path.suffix.lower() == GZIP_SUFFIX
    return Path(path.stem).suffix + path.suffix if is_zipped else path.suffix


def rename(path: Path, name: str) -> Path:
    """The file keeps its ending, whether or not the name has it."""
    ending = ending_of(path)
    stem = name.strip().removesuffix(ending)
    if not stem or stem.startswith(".") or not stem.isprintable() or set(stem) & set(NOT_IN_NAMES):
        raise UserError(f"a name cannot be empty, begin with a dot or have any of {NOT_IN_NAMES}")
    target = path.with_name(stem + ending)
    if target.name != path.name:
        _move(path, target)
    return target


def delete(path: Path) -> Path:
    """Return where it went."""
    make_writable_folder(path.parent / BIN)
    return _move(path, _free_name(path.parent / BIN / path.name))


def is_deleted(path: Path) -> bool:
    return path.parent.name == BIN


def restore(path: Path) -> Path:
    return _move(path, _free_name(path.parent.parent / path.name))


def _free_name(path: Path) -> Path:
    ending = ending_of(path)
    stem = path.name.removesuffix(ending)
    numbered = (path.with_name(f"{stem} ({number}){ending}") for number in count(2))
    return next(each for each in numbered if _is_free(each)) if not _is_free(path) else path


def _is_free(path: Path) -> bool:
    return not os.path.lexists(path) and not os.path.lexists(atomic.side_path(path))


def _move(path: Path, target: Path) -> Path:
    """Copy, and then remove: whenever the program is killed, one of the two is whole."""
    with naming(target):
        if not _is_free(target):
            raise UserError("that name is taken")
    with naming(path), atomic.locked(path):
        side, status = side_file.find(path), path.stat()
        atomic.replace(target, [path.read_bytes()], [side.read_bytes()] if side else None)
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
        try:
            atomic.remove(path)
        except OSError:
            if path.exists():
                atomic.remove(target)
            raise
    return target
