"""Autosaves have a folder of their own and a name for each run, so they replace nothing else."""

import re
import secrets
import time
from pathlib import Path

from qarcade.storage import backups, saves
from qarcade.storage.reading import make_writable_folder, naming
from qarcade.training.run import Run
from qarcade.training.setup import Setup

FOLDER = "autosave"
STAMP = r"-\d{8}-\d{6}-[0-9a-f]{4}"


def new_path(saves_folder: Path, setup: Setup) -> Path:
    stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
    name = f"{saves.stem_for(setup)}-{setup.preset.name}-{stamp}{saves.suffix_for(setup)}"
    return saves_folder / FOLDER / name


def write(run: Run, path: Path) -> None:
    make_writable_folder(path.parent)
    saves.save(run, path, backup=False)
    siblings = re.compile(re.escape(re.sub(STAMP, "", path.stem)) + STAMP + re.escape(path.suffix))
    with naming(path.parent):
        backups.prune(other for other in path.parent.iterdir() if siblings.fullmatch(other.name))
