"""The JSON beside a table, which holds the rest of the run, and tells an edit from an accident."""

import base64
import binascii
import hashlib
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarcade.core.errors import UserError
from qarcade.storage import atomic, run_state
from qarcade.storage.reading import BLOCK, GZIP_SUFFIX, decoded, first_bytes, opened, read_text
from qarcade.storage.run_state import Arrays, Facts

# The arrays come last. They can be very long, so they are written and read a block at a time.
BEFORE_ARRAYS, AFTER_ARRAYS = b',\n "arrays": "', b'"\n}\n'
MOST_ROWS_REMOVED = 0.1  # a larger share is taken for an accident
ADVICE = "to load it as it is, move its side file away"


def find(path: Path) -> Path | None:
    """Zipping, unzipping and a spreadsheet's *Save as* rename a table, but not its side file."""
    plain = path.with_suffix("") if path.suffix.lower() == GZIP_SUFFIX else path
    stems = [plain, plain.with_suffix(".qtable")] if plain.suffix.lower() == ".csv" else [plain]
    names = [path, *(Path(f"{stem}{end}") for stem in stems for end in ("", GZIP_SUFFIX))]
    sides = [*map(atomic.current_side, names), Path(f"{atomic.side_path(plain)}{GZIP_SUFFIX}")]
    return next((side for side in sides if side.is_file()), None)


def write(facts: Facts, arrays: Arrays) -> Iterator[bytes]:
    yield json.dumps(facts, indent=1).removesuffix("\n}").encode() + BEFORE_ARRAYS
    packed = memoryview(run_state.pack(arrays))
    for start in range(0, len(packed), 3 * BLOCK):
        yield base64.b64encode(packed[start : start + 3 * BLOCK])
    yield AFTER_ARRAYS


def read_facts(side: Path) -> Facts:
    head, found, _ = first_bytes(side, BLOCK).partition(BEFORE_ARRAYS)
    return _parsed(decoded(head + b"}") if found else read_text(side))


def read(side: Path) -> tuple[Facts, Arrays]:
    head, found, _ = first_bytes(side, BLOCK).partition(BEFORE_ARRAYS)
    if found and (packed := _arrays_as_written(side, len(head + found))):
        return read_facts(side), run_state.unpack(packed)
    facts = _parsed(read_text(side))  # another program has laid it out anew, or it is damaged
    try:
        return facts, run_state.unpack(base64.b64decode(run_state.entry(facts, "arrays", str)))
    except ValueError as error:
        raise UserError(f"its 'arrays' are missing or damaged ({error})") from error


def digest(values: NDArray[Any]) -> str:
    return hashlib.sha256(np.ascontiguousarray(values + 0).data).hexdigest()[:16]  # -0 becomes 0


def check_rows(saved: NDArray[Any], found: NDArray[Any], last_line: int) -> None:
    """Refuse a table that has lost rows, unless a few were plainly picked out of it.

    Both arrays hold a number for each row that tells it from the others, in the file's order.
    """
    if np.array_equal(saved, found):
        return
    present = np.isin(saved, found)
    if present.all():
        return
    count = f"{present.sum():,} of {len(saved):,} rows"
    if np.array_equal(saved[: len(found)], found):
        raise UserError(f"line {last_line}: the file is cut off after {count}; {ADVICE}")
    in_order = np.array_equal(saved[present], found[np.isin(found, saved)])
    if not in_order or not present[-1] or (~present).sum() > max(1, MOST_ROWS_REMOVED * len(saved)):
        raise UserError(f"line {last_line}: rows are missing, as it has only {count}; {ADVICE}")


def _parsed(text: str) -> Facts:
    try:
        facts: Facts = json.loads(text)
    except json.JSONDecodeError as error:
        raise UserError(
            f"line {error.lineno}: damaged or cut off ({error.msg}); "
            "move this file away to load the table alone"
        ) from error
    except (RecursionError, ValueError) as error:
        raise UserError(f"this is not a side file of Q-Arcade ({error})") from error
    return facts


def _arrays_as_written(side: Path, start: int) -> bytes | None:
    packed = io.BytesIO()
    with opened(side) as file:
        file.seek(start)
        while (block := file.read(BLOCK)) and packed.tell() < run_state.MAX_ARRAY_BYTES:
            text, quote, rest = block.partition(b'"')
            try:
                packed.write(base64.b64decode(text, validate=True))
            except binascii.Error:
                return None
            if quote:
                return packed.getvalue() if quote + rest + file.read(9) == AFTER_ARRAYS else None
    return None
