"""Split a table's text into cells, however a spreadsheet or a script wrote it."""

import codecs
import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarcade.agents.table import MAX_ROWS
from qarcade.core.errors import UserError
from qarcade.storage.reading import blocks_of

CHUNK = 300  # rows: so few that they are freed before the garbage collector wakes
MAX_LINE = 10_000
HEAD = 100  # the rows that are searched for a header
LARGEST = 3.40282356e38  # all up to this rounds to a finite float32
WORD = re.compile(r"(?<![\d.,])[^\W\d]")  # a letter, but not the e of 1e-5
FENCE = "```"  # around a table that was pasted from a chat or a README
NO_BRACKETS = str.maketrans("[]", "  ")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet:
    """It reads the text anew on each pass, a piece at a time, so a large file is never held."""

    def __init__(self, pieces: Callable[[], Iterable[str]]) -> None:
        self._pieces = pieces
        start = next(iter(pieces()), "")[: HEAD * 200]
        if "\0" in start:
            raise UserError("this is not a text file: save the table as CSV or .npy")
        self._is_printed = start.lstrip().startswith("[[")  # as `print` shows an array
        self.line_count, self.unfinished_line = self._measure()
        sample = [line for line in start.split("\n") if any(map(str.isdigit, line))]
        votes = Counter(
            next((mark for mark in "\t;|," if mark in line.strip()), " ") for line in sample
        )
        self.separator = max(votes, key=votes.__getitem__, default=",")
        self.head = [Row(*row) for row in islice(self.rows(), HEAD)]
        if not self.head:
            raise UserError("the file is empty")
        self.rows_with_words = [row for row in self.head if WORD.search(" ".join(row.cells))]
        self._decimal_marks: set[str] = set()

    @classmethod
    def of_file(cls, path: Path) -> "Sheet":
        return cls(partial(_text_of, path))

    def rows(self, after_line: int = 0) -> Iterator[tuple[int, list[str]]]:
        """The rows that hold anything, without empty cells at their ends."""
        reader = csv.reader(self._lines(), delimiter=self.separator, skipinitialspace=True)
        try:
            for cells in reader:
                while cells and not cells[-1].strip():
                    cells.pop()
                if cells and reader.line_num > after_line and not cells[0].startswith(FENCE):
                    yield reader.line_num, cells
        except csv.Error as error:
            raise UserError(f"line {reader.line_num}: {error}") from error

    def columns(
        self, after_line: int, needed: int, width: int
    ) -> Iterator[tuple[Sequence[int], list[Sequence[str]]]]:
        """Chunks of line numbers, and the first `needed` columns on those lines."""
        rows = self.rows(after_line)
        while chunk := list(islice(rows, CHUNK)):
            lines, cells = zip(*chunk, strict=True)
            if min(map(len, cells)) < needed:
                line, short = next(row for row in chunk if len(row[1]) < needed)
                raise UserError(
                    f"line {line}: only {len(short)} of {needed} cells; "
                    "one is empty, or the file is cut off"
                )
            if max(map(len, cells)) > width:
                line, long = next(row for row in chunk if len(row[1]) > width)
                raise UserError(
                    f"line {line}: {len(long)} cells, but the table has {width} columns"
                )
            yield lines, list(zip(*cells, strict=False))

    def numbers(self, cells: Sequence[str], lines: Sequence[int], name: str) -> NDArray[np.float64]:
        joined = "\0".join(cells)
        self._decimal_marks |= {mark for mark in ".," if mark in joined}
        if len(self._decimal_marks) > 1:
            mark = "," if "," in joined else "."
            at = next(i for i, cell in enumerate(cells) if mark in cell)
            raise UserError(
                f"line {lines[at]}: {cells[at]!r} is ambiguous, since the file has both points and "
                "commas in its numbers; save it without thousands separators"
            )
        try:
            values = np.fromiter(map(float, cells), np.float64, len(cells))
        except ValueError:
            values = np.array(list(map(as_number, cells)))
        if not (sound := np.abs(values) <= LARGEST).all():
            at = int(np.argmin(sound))
            fault = f"is {cells[at].strip()[:40]!r}, not a number that a table can hold"
            raise UserError(
                f"line {lines[at]}: {name} {fault if cells[at].strip() else 'is empty'}"
            )
        return values

    def _measure(self) -> tuple[int, str]:
        """The number of lines, and what follows the last line ending. Too much is refused here."""
        count, rest = 0, ""
        for piece in self._pieces():
            count, rest = count + piece.count("\n"), (rest + piece).rpartition("\n")[2]
            _check_lengths([rest])
            if count > 2 * MAX_ROWS + HEAD:
                raise UserError(f"the table has more than the limit of {MAX_ROWS:,} rows")
        return count + bool(rest), rest

    def _lines(self) -> Iterator[str]:
        rest = ""
        for piece in self._pieces():
            *lines, rest = (rest + piece).split("\n")
            _check_lengths(lines)
            yield from self._tidied(lines)
        yield from self._tidied([rest])

    def _tidied(self, lines: Iterable[str]) -> Iterable[str]:
        if self._is_printed:
            lines = [line.translate(NO_BRACKETS) for line in lines]
        return map(str.strip, lines) if self.separator == " " else lines


def _text_of(path: Path) -> Iterator[str]:
    decoder = None
    for block in blocks_of(path):
        if decoder is None:
            letters = codecs.getincrementaldecoder(json.detect_encoding(block))("replace")
            decoder = io.IncrementalNewlineDecoder(letters, translate=True)
        yield decoder.decode(block)
    if decoder:
        yield decoder.decode(b"", final=True)


def _check_lengths(lines: list[str]) -> None:
    if max(map(len, lines), default=0) > MAX_LINE:
        raise UserError(f"a line is longer than the limit of {MAX_LINE:,} characters")


def as_number(cell: str) -> float:
    """NaN if it is none."""
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def as_name(cell: str) -> str:
    return "_".join(cell.strip("#'\" \t").lower().replace("-", " ").split())
