"""What all readers and writers share: paths, a size limit, and errors that name the file."""

import gzip
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from qarcade.core.errors import CodeError, UserError
from qarcade.core.paths import check_writable

MAX_FILE_BYTES = 1_000_000_000
MAX_MAP_BYTES = 100_000
BLOCK = 1 << 18  # bytes handled at a time, so that other threads can run between
GZIP_SUFFIX, GZIP_MAGIC = ".gz", b"\x1f\x8b"


def expanded(path: str | os.PathLike[str]) -> Path:
    """With `~` as the home folder. Unlike `Path.expanduser`, it takes `~old.qtable` for a name."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def followed(path: Path) -> Path:
    """The file that a link leads to, which need not exist yet."""
    target = Path(os.path.realpath(path))
    if target.is_symlink():
        raise UserError("this link leads back to itself")
    return target


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any message that comes from inside."""
    try:
        yield
    except OSError as error:
        raise UserError(f"{path}: {error.strerror or error}") from error
    except CodeError:  # it names the user's own file
        raise
    except UserError as error:
        error.args = (f"{path}: {error}",)  # in place, so that it keeps its kind
        raise


def make_writable_folder(folder: Path) -> None:
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        check_writable(folder)


@contextmanager
def opened(path: Path, limit: int = MAX_FILE_BYTES) -> Iterator[IO[bytes]]:
    """The file's bytes, unzipped if it is gzipped."""
    size = path.stat().st_size
    if not path.is_file():
        raise UserError("this is not a file")
    if size > limit:
        raise UserError(f"the file has {size:,} bytes, and the limit is {limit:,}")
    with path.open("rb") as file:
        if not file.peek(2).startswith(GZIP_MAGIC):
            yield file
            return
        try:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise UserError(f"the file is damaged or cut off ({error})") from error


def blocks_of(path: Path, limit: int = MAX_FILE_BYTES) -> Iterator[bytes]:
    with opened(path, limit) as file:
        while block := file.read(BLOCK):
            if file.tell() > limit:
                raise UserError(f"it unpacks to more than the limit of {limit:,} bytes")
            yield block


def first_bytes(path: Path, count: int = 256) -> bytes:
    with opened(path) as file:
        return file.read(count)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    return b"".join(blocks_of(path, limit))


def decoded(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decoded(read_bytes(path, limit))
