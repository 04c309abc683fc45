"""What the window asks of the desktop around it."""

import os
import string
from pathlib import Path

import click

from qarcade.core.errors import UserError

MOUNTS = ("Volumes/*", "media/*/*", "run/media/*/*", "mnt/*")


def drives() -> list[Path]:
    """This can take seconds, where a network drive is asleep."""
    if os.name == "nt":
        places = [Path(f"{letter}:/") for letter in string.ascii_uppercase]
    else:
        places = [Path("/"), *(path for mount in MOUNTS for path in sorted(Path("/").glob(mount)))]
    return list(filter(os.path.isdir, places))


def show_in_folder(path: Path) -> None:
    failed = click.launch(str(path), locate=True)
    if failed and os.name != "nt":  # Explorer reports a failure even when it opens
        raise UserError(f"no file manager would open. The file is {path}")
