"""A map in plain form: a row a line, a letter a tile, and perhaps a last line for the wind."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from qarcade.games.treasure.island import CLIFF, FREE, HOLE, PIRATE, PRIZE, ROCK, TREASURE

WIND = "wind "
MAX_WIND = 9


class Kind(NamedTuple):
    tile: int
    name: str
    effect: str


KINDS = {
    "S": Kind(FREE, "start", "Where a game begins. Of several, one is drawn at random."),
    "T": Kind(TREASURE, "treasure", "Wins the game."),
    ".": Kind(FREE, "free square", "Costs a step."),
    "P": Kind(PIRATE, "pirate", "Costs a lot, but can be walked through."),
    "#": Kind(ROCK, "rock", "Blocks the way."),
    "C": Kind(CLIFF, "cliff", "Costs a lot, and sends the hunter back to the start."),
    "H": Kind(HOLE, "hole", "Ends the game."),
    "$": Kind(PRIZE, "small prize", "Pays a little, and ends the game."),
}


@dataclass(frozen=True)
class Layout:
    """`Layout.of(text)` and `str(layout)` go between this and the text that a setup holds."""

    rows: tuple[str, ...]
    wind: str = ""  # a digit for each column

    @classmethod
    def of(cls, text: str) -> Self:
        rows, _, wind = text.partition(f"\n{WIND}")
        return cls(tuple(rows.splitlines()), wind)

    def __str__(self) -> str:
        return "\n".join([*self.rows, WIND + self.wind] if self.wind.strip("0") else self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    def places(self, letter: str) -> list[tuple[int, int]]:
        """The (row, column) of each tile with this letter, in reading order."""
        letters = "".join(self.rows)
        return [divmod(at, self.width) for at, each in enumerate(letters) if each == letter]
