"""A run's whole learning curve as a CSV file."""

from pathlib import Path

from qarcade.core.record import Rows
from qarcade.games.game import WIN
from qarcade.storage.csv_text import csv_chunks
from qarcade.storage.reading import naming


def write_curve(curve: Rows, path: Path) -> None:
    """A row for each bucket: the first games one by one, and then means of more and more."""
    games = curve["episodes"]
    columns = {
        "first_episode": curve["last_episode"] - games + 1,
        "last_episode": curve["last_episode"],
        "last_step": curve["last_step"],
        "mean_steps": curve["steps"] / games,
        "mean_score": curve["score"] / games,
        "mean_return": curve["earned"] / games,
        "mean_epsilon": curve["epsilon"] / games,
        "win_rate": curve["outcomes"][:, WIN] / games,
    }
    with naming(path), path.open("wb") as file:
        file.write(",".join(columns).encode() + b"\n")
        file.writelines(csv_chunks(list(columns.values())))
