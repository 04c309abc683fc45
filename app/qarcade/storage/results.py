"""Results files: a row for each game, or the tables of a comparison. None is ever overwritten."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from qarcade.core.record import Rows
from qarcade.core.settings import show
from qarcade.games.game import WIN, Game
from qarcade.storage.csv_text import csv_chunks
from qarcade.storage.reading import naming
from qarcade.training.comparison import Comparison


def claim(folder: Path, stem: str, suffix: str = ".csv") -> Path:
    """Create the next free file of a numbered series."""
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        taken = [path.stem.rpartition("_")[2] for path in folder.glob(f"{stem}_*{suffix}")]
        for number in itertools.count(1 + max(map(int, filter(str.isdecimal, taken)), default=-1)):
            path = folder / f"{stem}_{number:02}{suffix}"
            try:
                path.touch(exist_ok=False)
            except FileExistsError:  # another copy of the program was quicker
                continue
            break
    return path


class ResultsFile:
    def __init__(self, folder: Path, game: Game) -> None:
        self.path, self._game = claim(folder, "training_results"), game
        names = ["episode", "steps", "score", "return", "epsilon", "result", "outcome"]
        with naming(self.path):
            self.path.write_bytes(",".join([*names, *game.result_columns]).encode() + b"\n")

    def append(self, games_before: int, games: Rows) -> None:
        outcomes = np.array(self._game.outcomes, object)
        results = np.where(np.arange(len(outcomes)) == WIN, "win", "loss").astype(object)
        columns = [
            games_before + 1 + np.arange(len(games)),
            *(games[name] for name in ("steps", "score", "earned", "epsilon")),
            results[games["outcome"]],
            outcomes[games["outcome"]],
            *(games[name] for name in self._game.result_columns.values()),
        ]
        with naming(self.path), self.path.open("ab") as file:
            file.writelines(csv_chunks(columns))


def export_comparison(comparison: Comparison, folder: Path) -> list[Path]:
    """The table and the curves as CSV, and the figure as PNG and SVG."""
    from qarcade.storage.figure import draw  # matplotlib is slow to import

    table = claim(folder, "comparison")
    curves, figure = table.with_stem(f"{table.stem}_curves"), draw(comparison)
    pictures = [table.with_suffix(suffix) for suffix in (".png", ".svg")]
    with naming(table):
        table.write_bytes(b"".join(_table_lines(comparison)))
        curves.write_bytes(b"".join(_curve_lines(comparison)))
        for picture in pictures:
            figure.savefig(picture, dpi=200)
    return [table, curves, *pictures]


def _table_lines(comparison: Comparison) -> Iterator[bytes]:
    rows = comparison.rows()
    names = ["seeds", "mean_training_return", "mean_score", "ci_low", "ci_high", "win_rate"]
    yield ",".join([comparison.key, *names]).encode() + b"\n"
    values = np.array([show(row.value) for row in rows])
    yield from csv_chunks(
        [values, *(np.array([getattr(row, name) for row in rows]) for name in names)]
    )


def _curve_lines(comparison: Comparison) -> Iterator[bytes]:
    yield f"{comparison.key},{comparison.unit},mean_score,ci_low,ci_high\n".encode()
    for value, band in comparison.curves().items():
        yield from csv_chunks([np.full(len(comparison.grid), show(value)), comparison.grid, *band])
