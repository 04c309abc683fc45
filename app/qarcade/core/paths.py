"""Where the assets, the saves and the compile cache live."""

import os
import tempfile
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


@cache
def cache_folder() -> Path:
    """For compiled code and locks. It can be deleted at any time that the program is closed."""
    chosen = os.environ.get("QARCADE_CACHE")
    folder = Path(chosen) if chosen else platformdirs.user_cache_path("qarcade", appauthor=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(
            f"cannot keep compiled code in {folder} ({error.strerror}): "
            "set QARCADE_CACHE to a folder that you can write to"
        ) from error
    return folder.resolve()
