"""How the tables of some senses are laid out in files, where the field has a custom for them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from qarcade.core.settings import Value


@dataclass(frozen=True)
class TableLayout:
    # Saved as a line for every state, with nothing but the values.
    headerless: bool = False
    # The states are a board's squares, numbered row by row. Gives its rows and columns.
    grid: Callable[[Mapping[str, Value]], tuple[int, int]] | None = None
    # Another common order of the same actions, in words. Unnamed columns are then in doubt.
    rival_order: str = ""
