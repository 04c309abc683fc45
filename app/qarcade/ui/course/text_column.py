"""A column of wrapped text that scrolls if it must."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pygame import FRect

from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import BODY, TEXT, Colour
from qarcade.ui.panels.brain import draw_equation

SIZE = BODY + 0.5
BAR = 18  # kept free for the scroll bar


class Passage(NamedTuple):
    words: str
    colour: Colour = TEXT
    bold: bool = False
    term: str = ""  # what `words` explains. It comes first, and stands out
    is_equation: bool = False


class TextColumn:
    def __init__(self) -> None:
        self._scroller = Scroller(6)

    def draw(self, ui: Controls, area: FRect, passages: Sequence[Passage]) -> None:
        """It scrolls by half lines, which is the gap between two paragraphs."""
        half = ui.line_height(SIZE) / 2
        rows = list(_rows(ui, area.width - BAR, passages))
        for number, row in self._scroller.rows(ui, area, len(rows) - 1, half):
            row.height *= 2
            if (line := rows[number]) and row.bottom <= area.bottom + half:
                _draw_line(ui, row, line)


def paragraphs(text: str, colour: Colour = TEXT) -> list[Passage]:
    return [Passage(" ".join(part.split()), colour) for part in text.split("\n\n") if part.strip()]


def _rows(ui: Controls, width: float, passages: Sequence[Passage]) -> Iterator[Passage | None]:
    for passage in passages:
        words = f"{passage.term}: {passage.words}" if passage.term else passage.words
        lines = (
            words.splitlines() if passage.is_equation else ui.wrap(words, width, SIZE, passage.bold)
        )
        for number, line in enumerate(lines):
            yield passage._replace(words=line, term="" if number else passage.term)
            yield None
        yield None


def _draw_line(ui: Controls, row: FRect, line: Passage) -> None:
    if line.is_equation:
        draw_equation(ui, row, line.words, SIZE - 1)
        return
    words = line.words
    if line.term and words.startswith(line.term):
        ui.text(line.term, row, SIZE, ui.accent)
        row, words = row.move(ui.width_of(line.term, SIZE), 0), words.removeprefix(line.term)
    ui.text(words, row, SIZE, line.colour, line.bold)
