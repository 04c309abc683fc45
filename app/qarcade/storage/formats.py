"""How each kind of Q-function is saved. A new kind is a module here and a line below."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from qarcade.core.space import Space
from qarcade.storage import archive, linear_save, network_save, table_save
from qarcade.storage.run_state import Arrays, Facts
from qarcade.storage.sheet import Sheet
from qarcade.training.run import Run
from qarcade.training.setup import Setup


@dataclass(frozen=True)
class Format:
    """What a Q-function adds to a save. With no CSV, all of it goes into one .npz."""

    capture: Callable[[Run], tuple[Facts, Arrays]]
    restore: Callable[[Run, Facts, Arrays], None]
    # Values that people read and edit are a file of their own, with the rest in a side file.
    write_csv: Callable[[Run], Iterator[bytes]] | None = None
    read_csv: Callable[[Run, Sheet, Facts], bool] | None = None  # True if they were edited
    columns: Callable[[Space], Space] = lambda space: space  # those that the CSV's header names
    write_npy: Callable[[Run], Iterator[bytes]] | None = None
    read_npy: Callable[[Run, Path, Facts], bool] | None = None
    listing: Callable[[Run], table_save.Listing] | None = None  # if it is a row for each state

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The usual one first."""
        if self.write_csv is None:
            return (archive.SUFFIX,)
        return (".qtable", ".csv", ".npy") if self.write_npy else (".qtable", ".csv")


FORMATS = {
    "table": Format(
        table_save.capture,
        table_save.restore,
        table_save.write_csv,
        table_save.read_csv,
        write_npy=table_save.write_npy,
        read_npy=table_save.read_npy,
        listing=table_save.listing,
    ),
    "linear": Format(
        linear_save.capture,
        linear_save.restore,
        linear_save.write_csv,
        linear_save.read_csv,
        columns=linear_save.columns_of,
    ),
    "network": Format(network_save.capture, network_save.restore),
}


def format_of(setup: Setup) -> Format:
    return FORMATS[setup.agent.representation.name]
