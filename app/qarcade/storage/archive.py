"""A whole save in one .npz: its arrays, and its facts as the bytes of JSON under the name `run`."""

import json
from pathlib import Path

import numpy as np

from qarcade.core.errors import UserError
from qarcade.storage import run_state
from qarcade.storage.reading import read_bytes
from qarcade.storage.run_state import Arrays, Facts

SUFFIX = ".npz"


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def write(facts: Facts, arrays: Arrays) -> bytes:
    return run_state.pack({"run": np.frombuffer(json.dumps(facts).encode(), np.uint8), **arrays})


def read(path: Path, only: str | None = None) -> tuple[Facts | None, Arrays]:
    """The facts are None if it is no archive, or if another program wrote it."""
    if not is_archive(path):
        return None, {}
    arrays = run_state.unpack(read_bytes(path), only)
    if "run" not in arrays:
        return None, arrays
    try:
        return json.loads(run_state.array(arrays, "run", np.uint8, (None,)).tobytes()), arrays
    except (ValueError, RecursionError) as error:
        raise UserError("its description is damaged") from error
