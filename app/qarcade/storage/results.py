"""Results files: a row for each game. None is ever overwritten."""

import itertools
from pathlib import Path

import numpy as np

from qarcade.core.record import Rows
from qarcade.games.game import WIN, Game
from qarcade.storage.csv_text import csv_chunks
from qarcade.storage.reading import naming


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
