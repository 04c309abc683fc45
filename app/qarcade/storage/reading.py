"""What all readers and writers share: a size limit, and errors that name the file."""

import gzip
import json
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from qarcade.core.errors import UserError

MAX_FILE_BYTES = 500_000_000
MAX_UNZIPPED_BYTES = 100_000_000
MAX_MAP_BYTES = 100_000
GZIP_SUFFIX = ".gz"


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any message that comes from inside."""
    try:
        yield
    except OSError as error:
        raise UserError(f"{path}: {error.strerror or error}") from error
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def make_writable_folder(folder: Path) -> None:
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    size = path.stat().st_size
    if not path.is_file():
        raise UserError("this is not a file")
    if size > limit:
        raise UserError(f"the file has {size:,} bytes, and the limit is {limit:,}")
    if path.suffix.lower() != GZIP_SUFFIX:
        return path.read_bytes()
    try:
        with gzip.open(path) as file:
            data = file.read(min(limit, MAX_UNZIPPED_BYTES) + 1)
    except (EOFError, zlib.error) as error:
        raise UserError(f"the file is damaged or cut off ({error})") from error
    if len(data) > min(limit, MAX_UNZIPPED_BYTES):
        raise UserError(f"it unpacks to more than {len(data) - 1:,} bytes: unpack it first")
    return data


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    data = read_bytes(path, limit)
    return data.decode(json.detect_encoding(data), "replace")
