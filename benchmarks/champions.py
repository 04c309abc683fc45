"""Train the agents that ship in assets/champions: `python -m benchmarks.champions`."""

import numpy as np

from benchmarks.common import train
from qarcade.agents.linear_tables import SumOfTables
from qarcade.agents.network_q import MEAN, Network
from qarcade.agents.table import Table
from qarcade.storage import saves
from qarcade.storage.catalog import CHAMPIONS
from qarcade.training.evaluation import evaluate
from qarcade.training.run import Run
from qarcade.training.setup import Setup

PRESETS = {
    "trail": ("pioneer",),
    "treasure": ("scout", "explorer", "compass"),
    "snake": ("bare", "space", "lanes", "dqn", "dqn-space"),
}
ZIPPED = ("bare", "scout", "explorer", "compass")  # their states are long, and many
SEEDS = range(3)  # the best of these ships


def trained(game: str, preset: str, seed: int) -> Run:
    run = Run(Setup.choose(game, preset, seed=seed))
    train(run)
    return run


def merit(run: Run) -> tuple[float, ...]:
    result = evaluate(run.setup, run.q, seed=1)
    return round(result.mean_score, 1), -result.mean_steps


def slim(run: Run) -> None:
    """Leave out spare digits and what only helps to train on, to keep the download small."""
    if isinstance(run.q, Network):
        run.q.progress["remembered"] = run.q.progress["updates"] = 0
        run.q.layers[MEAN:] = 0
    elif isinstance(run.q, Table | SumOfTables):
        table = run.q.table if isinstance(run.q, SumOfTables) else run.q
        table.values[:] = table.values.astype(np.float64).round(3)


def main() -> None:
    for game, presets in PRESETS.items():
        for preset in presets:
            run = max((trained(game, preset, seed) for seed in SEEDS), key=merit)
            slim(run)
            print(run.setup.title, evaluate(run.setup, run.q))
            name = f"{game}-{preset}{saves.suffix_for(run.setup)}"
            if preset in ZIPPED:
                name += ".gz"
            saves.save(run, saves.destination(CHAMPIONS / name, run.setup), backup=False)


if __name__ == "__main__":
    main()
