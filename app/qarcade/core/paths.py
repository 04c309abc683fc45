"""Where the assets, the saves and the compile cache live."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = (PACKAGE / "assets").is_dir()  # a wheel carries the assets inside the package
ASSETS = PACKAGE / "assets" if INSTALLED else PACKAGE.parents[1] / "assets"


def default_saves() -> Path:
    if INSTALLED:
        return platformdirs.user_data_path("qarcade", appauthor=False) / "saves"
    return PACKAGE.parents[1] / "saves"


def compile_cache() -> Path:
    chosen = os.environ.get("QARCADE_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("qarcade", appauthor=False)
