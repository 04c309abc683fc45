"""Turn arrays into CSV lines, a few at a time so that other threads can run between."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

CHUNK, PIECE = 4000, 100


def csv_chunks(columns: Sequence[NDArray[Any]]) -> Iterator[bytes]:
    """Numbers and our own words. A float32 is written so that it reads back exactly."""
    line = ",".join({"i": "%d", "f": "%.12g"}.get(column.dtype.kind, "%s") for column in columns)
    for start in range(0, len(columns[0]), CHUNK):
        parts = [column[start : start + CHUNK] for column in columns]
        parts = [shortest(part) if part.dtype == np.float32 else part for part in parts]
        pieces = []
        for row in range(0, len(parts[0]), PIECE):
            cells = [part[row : row + PIECE].tolist() for part in parts]
            pieces.append((line + "\n") * len(cells[0]) % tuple(chain(*zip(*cells, strict=True))))
        yield "".join(pieces).encode()


def shortest(values: NDArray[np.float32]) -> NDArray[np.float64]:
    """Round each value to the fewest digits that still name the same float32."""
    exact = values.astype(np.float64)
    unit = 10.0 ** np.floor(np.log10(np.abs(exact), where=exact != 0, out=np.zeros_like(exact)))
    result = exact
    for decimals in (8, 7, 6, 5):
        rounded = np.round(exact / unit, decimals) * unit
        with np.errstate(over="ignore"):
            result = np.where(rounded.astype(np.float32) == values, rounded, result)
    return result
