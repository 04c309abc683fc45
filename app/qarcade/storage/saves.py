"""Saving and loading agents, with backups of what a save replaces."""

import gzip
import os
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from qarcade.agents.network_brain import NETWORK
from qarcade.core.errors import UserError
from qarcade.storage import atomic, network_save, table_save
from qarcade.storage.catalog import NETWORK_SUFFIX, TABLE_SUFFIX, entry_of, is_network
from qarcade.storage.reading import GZIP_SUFFIX, make_writable_folder, naming
from qarcade.training.run import Run
from qarcade.training.setup import Setup

KEEP_LATEST, KEEP_LONGEST = 3, 3  # of one save's backups, and of one preset's autosaves


class Loaded(NamedTuple):
    run: Run
    notes: list[str]  # what the user should know about how it was read


def suffix_for(setup: Setup) -> str:
    return NETWORK_SUFFIX if setup.agent.representation is NETWORK else TABLE_SUFFIX


def stem_for(setup: Setup) -> str:
    return re.sub(r"[^\w.-]", "-", setup.game.name.removeprefix("gym:"))


def destination(given: str | os.PathLike[str], setup: Setup) -> Path:
    """The file that a user's file or folder name stands for, checked to be writable."""
    path = Path(given).expanduser()
    with naming(path):
        is_folder = not path.suffix or os.fspath(given).endswith(("/", os.sep))
        if path.is_dir() or (is_folder and not path.exists()):
            path /= stem_for(setup) + suffix_for(setup)
        if is_network(path) != (setup.agent.representation is NETWORK) or path.suffix.lower() in (
            ".json",
            ".map",
        ):
            raise UserError(f"this agent is saved as a {suffix_for(setup)} file")
    make_writable_folder(path.parent)
    return path


def save(run: Run, path: Path, backup: bool = True) -> None:
    """Either the whole save is replaced, or nothing is."""
    with naming(path):
        if not run.q.is_sound():
            raise UserError("not saved, because the values have diverged: try a smaller α or γ")
        path = path.resolve()  # write through a link, not over it
        main, side = (
            ([network_save.write(run)], None) if is_network(path) else table_save.write(run)
        )
        if path.suffix.lower() == GZIP_SUFFIX:
            main = [gzip.compress(b"".join(main), mtime=0)]
        with atomic.locked(path):
            atomic.replace(path, main, side, partial(back_up, path) if backup else bool)
            if backup:
                prune(backups_of(path).values())


def load(path: Path, game: str | None = None, preset: str | None = None) -> Loaded:
    """Read a whole run, or raise. If a game or a preset is given, the file must be of it."""
    with naming(path):
        path = path.expanduser()
        path = path.resolve() if path.is_symlink() else path
        if path.suffix.lower() == ".json" and path.with_suffix("").is_file():
            path = path.with_suffix("")  # the side file stands for its table
    with atomic.locked(path):
        run, notes = (
            (network_save.read(path), [])
            if is_network(path)
            else table_save.read(path, game, preset)
        )
    found = run.setup
    if game and game.lower() != found.game.name.lower():
        raise UserError(f"{path}: this is an agent for {found.game.name}, not for {game}")
    if preset and preset.lower() != found.preset.name:
        raise UserError(f"{path}: this is an agent of the preset {found.preset.name}, not {preset}")
    return Loaded(run, notes)


def backups_of(path: Path) -> dict[int, Path]:
    pattern = re.compile(rf"{re.escape(path.stem)}\.backup-(\d+){re.escape(path.suffix)}")
    matches = {other: pattern.fullmatch(other.name) for other in path.parent.iterdir()}
    return {int(match[1]): other for other, match in matches.items() if match}


def back_up(path: Path) -> None:
    if path.exists():
        number, side = max(backups_of(path), default=0) + 1, atomic.side_path(path)
        copy = path.with_name(f"{path.stem}.backup-{number}{path.suffix}")
        atomic.replace(copy, [path.read_bytes()], [side.read_bytes()] if side.exists() else None)


def prune(paths: Iterable[Path]) -> None:
    """Keep the latest and the longest trained, and any whose length is not known."""
    entries = sorted(filter(None, map(entry_of, paths)), key=lambda entry: entry.modified)
    older = [entry for entry in entries[:-KEEP_LATEST] if entry.steps is not None]
    for entry in sorted(older, key=lambda entry: entry.steps or 0)[:-KEEP_LONGEST]:
        atomic.remove(entry.path)
