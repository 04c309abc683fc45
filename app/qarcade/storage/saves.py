"""Saving and loading agents of every kind."""

import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from qarcade.core.errors import UserError
from qarcade.storage import (
    archive,
    atomic,
    backups,
    description,
    lone_table,
    own_code,
    run_state,
    side_file,
)
from qarcade.storage.atomic import Chunks
from qarcade.storage.bare_table import is_npy
from qarcade.storage.formats import format_of
from qarcade.storage.hints import NO_HINTS, Hints
from qarcade.storage.reading import (
    GZIP_SUFFIX,
    MAX_FILE_BYTES,
    expanded,
    first_bytes,
    followed,
    make_writable_folder,
    naming,
)
from qarcade.storage.run_state import Facts
from qarcade.storage.sheet import Sheet
from qarcade.training.run import Run
from qarcade.training.setup import Setup

RESERVED_SUFFIXES = (".json", ".map", ".py", ".npy", archive.SUFFIX)  # never given to a CSV


class Loaded(NamedTuple):
    run: Run
    notes: list[str]  # what the user should know about how it was read


def suffixes_for(setup: Setup) -> tuple[str, ...]:
    return format_of(setup).suffixes


def suffix_for(setup: Setup) -> str:
    return suffixes_for(setup)[0]


def stem_for(setup: Setup) -> str:
    return re.sub(r"[^\w.-]", "-", setup.game.name.removeprefix("gym:"))


def destination(given: str | os.PathLike[str], setup: Setup) -> Path:
    """The file that a user's file or folder name stands for, checked to be writable."""
    path = expanded(given)
    with naming(path):
        followed(path)
        is_folder = not path.suffix or os.fspath(given).endswith(("/", os.sep))
        if path.is_dir() or (is_folder and not path.exists()):
            path /= stem_for(setup) + suffix_for(setup)
        suffix = path.suffix.lower()
        is_text = format_of(setup).write_csv and suffix not in RESERVED_SUFFIXES
        if not is_text and suffix not in suffixes_for(setup):
            raise UserError(f"this agent is saved as a {suffix_for(setup)} file")
    make_writable_folder(path.parent)
    return path


def save(run: Run, path: Path, backup: bool = True) -> None:
    """Either the whole save is replaced, or nothing is."""
    with naming(path):
        if not run.q.is_sound():
            raise UserError("not saved, because the values have diverged: try a smaller α or γ")
        path = followed(path)  # write through a link, not over it
        main, side = _chunks_of(run, path)
        main, side = _within_limit(main), side and _within_limit(side)
        if path.suffix.lower() == GZIP_SUFFIX:
            main = _gzipped(main)
        with atomic.locked(path):
            (backups.replace if backup else atomic.replace)(path, main, side)


def load(
    path: Path, game: str | None = None, preset: str | None = None, hints: Hints = NO_HINTS
) -> Loaded:
    """Read a whole run, or raise. If a game or a preset is given, the file must be of it."""
    with naming(path):
        path = expanded(path)
        path = followed(path) if path.is_symlink() else path
        path = table_beside(path) or path
        first_bytes(path)  # a missing file, or a folder, is refused here
    with atomic.locked(path):
        run, notes = _read(path, game, preset, hints)
    found = run.setup
    with naming(path):
        _check_game(found.game.name, game)
    if preset and preset.lower() != found.preset.name:
        raise UserError(f"{path}: this is an agent of the preset {found.preset.name}, not {preset}")
    return Loaded(run, notes)


def table_beside(path: Path) -> Path | None:
    """The table that this is the side file of, if it is one."""
    if path.suffix.lower() != ".json":
        return None
    named = path.with_suffix("")
    names = [named, Path(f"{named}{GZIP_SUFFIX}")]
    if named.suffix:
        names += [named.with_suffix(".csv"), named.with_suffix("")]
    tables = (name for name in names if name.is_file())
    return next((table for table in tables if side_file.find(table) == path), None)


def _check_game(found: str, wanted: str | None) -> None:
    if wanted and wanted.lower() != found.lower():
        raise UserError(f"this is an agent for {found}, not for {wanted}")


def _chunks_of(run: Run, path: Path) -> tuple[Chunks, Chunks | None]:
    """The main file and then the side file, which must be drawn in that order."""
    form = format_of(run.setup)
    more_facts, more_arrays = form.capture(run)
    facts, arrays = description.capture(run)
    facts, arrays = facts | more_facts, arrays | more_arrays
    if form.write_csv is None:
        return [archive.write(facts, arrays)], None
    if form.write_npy and path.suffix.lower() == ".npy":
        return form.write_npy(run), side_file.write(facts, arrays)
    return _noting_last_line(form.write_csv(run), facts), side_file.write(facts, arrays)


def _noting_last_line(chunks: Chunks, facts: Facts) -> Iterator[bytes]:
    """With it, a file that is cut off in its last number can be told from one that was edited."""
    for chunk in chunks:
        facts["last_line"] = chunk.rstrip(b"\n").rpartition(b"\n")[2].decode()
        yield chunk


def _within_limit(chunks: Chunks) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        if (size := size + len(chunk)) > MAX_FILE_BYTES:
            raise UserError(f"not saved, as it would pass the limit of {MAX_FILE_BYTES:,} bytes")
        yield chunk


def _gzipped(chunks: Chunks) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)  # the 16 asks for gzip's header
    yield from map(packer.compress, chunks)
    yield packer.flush()


def _read(path: Path, game: str | None, preset: str | None, hints: Hints) -> tuple[Run, list[str]]:
    side = None if archive.is_archive(path) else side_file.find(path)
    with naming(side or path):
        facts, arrays = side_file.read(side) if side else archive.read(path)
        if facts is None:
            return lone_table.read(path, game, preset, hints)
        _check_game(run_state.entry(facts, "game", str), game)
        run = description.restore(facts, arrays, hints)
        if bool(side) != bool(format_of(run.setup).read_csv):
            raise UserError(
                f"it describes an agent that is saved as a {suffix_for(run.setup)} file"
            )
    notes = own_code.notes_on(facts, run.setup.code)
    with naming(path):
        if side and _read_values(run, path, facts):
            notes.append(f"{path.name} was edited after it was saved; the edited values are used")
    return run, notes


def _read_values(run: Run, path: Path, facts: Facts) -> bool:
    form = format_of(run.setup)
    if form.read_npy and is_npy(path):
        return form.read_npy(run, path, facts)
    assert form.read_csv
    sheet = Sheet.of_file(path)
    edited = form.read_csv(run, sheet, facts)
    ending, saved_ending = sheet.unfinished_line, str(facts.get("last_line"))
    if ending and ending != saved_ending and saved_ending.startswith(ending):
        raise UserError(f"line {sheet.line_count}: the file is cut off in the middle of this line")
    return edited
