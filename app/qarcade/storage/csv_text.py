"""Turn arrays into CSV lines, a few at a time so that other threads can run between."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarcade.core.giving_way import give_way

CHUNK, PIECE = 4000, 100


def csv_chunks(columns: Sequence[NDArray[Any]], exact: bool = False) -> Iterator[bytes]:
    """Numbers, and words that are ready. A float32 reads back exactly, and a float64 if asked."""
    line = ",".join(_pattern(column.dtype, exact) for column in columns)
    for start in range(0, len(columns[0]), CHUNK):
        parts = [column[start : start + CHUNK] for column in columns]
        parts = [shortest(part) if part.dtype == np.float32 else part for part in parts]
        pieces = []
        for row in range(0, len(parts[0]), PIECE):
            give_way()
            cells = [part[row : row + PIECE].tolist() for part in parts]
            pieces.append((line + "\n") * len(cells[0]) % tuple(chain(*zip(*cells, strict=True))))
        yield "".join(pieces).encode()


def _pattern(dtype: np.dtype[Any], exact: bool) -> str:
    if exact and dtype == np.float64:
        return "%r"
    return {"i": "%d", "f": "%.12g"}.get(dtype.kind, "%s")


def shortest(values: NDArray[np.float32]) -> NDArray[np.float64]:
    """Round each value to the fewest digits that still name the same float32."""
    exact = values.astype(np.float64)
    unit = 10.0 ** np.floor(np.log10(np.abs(exact), where=exact != 0, out=np.zeros_like(exact)))
    result = exact
    for decimals in (8, 7, 6, 5):
        rounded = np.round(exact / unit, decimals) * unit
        # A decimal that lies halfway between two float32s could be read back as either.
        with np.errstate(over="ignore"):
            low, high = ((rounded * nudge).astype(np.float32) for nudge in (1 - 1e-14, 1 + 1e-14))
        result = np.where((low == values) & (high == values), rounded, result)
    return result


def as_text(words: str) -> str:
    """A user's words as a cell that a spreadsheet shows, and never runs as a formula."""
    if words.lstrip().startswith(("=", "+", "-", "@", "'")) or words.startswith(("\t", "\r")):
        words = "'" + words
    if any(mark in words for mark in ',;"\t\r\n'):
        return '"' + words.replace('"', '""') + '"'
    return words
