"""Where the assets, the saves and the compile cache live."""

import os
import secrets
from functools import cache
from pathlib import Path

import platformdirs

from qarcade.core.errors import UserError

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = (PACKAGE / "assets").is_dir()  # a wheel carries the assets inside the package
ASSETS = PACKAGE / "assets" if INSTALLED else PACKAGE.parents[1] / "assets"


def default_saves() -> Path:
    if INSTALLED:
        return platformdirs.user_data_path("qarcade", appauthor=False) / "saves"
    return PACKAGE.parents[1] / "saves"


def check_writable(folder: Path) -> None:
    """Raise an OSError if not. On Windows, `tempfile` would go on trying for hours."""
    probe = folder / f".{secrets.token_hex(6)}.new"
    os.close(os.open(probe, os.O_CREAT | os.O_EXCL | os.O_WRONLY))
    probe.unlink()


@cache
def cache_folder() -> Path:
    """For compiled code and locks. It can be deleted at any time that the program is closed."""
    chosen = os.environ.get("QARCADE_CACHE")
    folder = Path(chosen) if chosen else platformdirs.user_cache_path("qarcade", appauthor=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        check_writable(folder)
    except OSError as error:
        raise UserError(
            f"cannot keep compiled code in {folder} ({error.strerror}): "
            "set QARCADE_CACHE to a folder that you can write to"
        ) from error
    return folder.resolve()
