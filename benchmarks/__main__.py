"""Q-Arcade beside its peers, on one core: `python -m benchmarks`. It needs the extra `bench`."""

import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from statistics import median

ROUNDS = 3


def rows() -> Iterator[list[str]]:
    from benchmarks.common import rate, steps_per_second
    from benchmarks.peers import jax_dqn, jax_tabular, plain_python, sb3_dqn
    from qarcade.games.game import Budget
    from qarcade.training.setup import Setup

    def ours(
        game: str, steps: int, preset: str | None = None, **settings: int
    ) -> Callable[[], float]:
        return partial(steps_per_second, Setup.choose(game, preset, None, settings), Budget(steps))

    island = Setup.choose("treasure").pinned().layout or ""
    contests: dict[str, tuple[Callable[[], float], dict[str, Callable[[], float]]]] = {
        "Classic Snake, steps": (
            ours("snake", 40_000_000),
            {
                "JAX": partial(jax_tabular.snake, 20_000_000),
                "plain Python": partial(plain_python.snake, 1_000_000),
            },
        ),
        "Trail, steps": (
            ours("trail", 40_000_000),
            {"plain Python": partial(plain_python.trail, 1_000_000)},
        ),
        "Treasure, steps": (
            ours("treasure", 40_000_000),
            {"plain Python": partial(plain_python.treasure, island, 1_000_000)},
        ),
        "Taxi, steps": (
            ours("gym:Taxi-v4", 40_000_000),
            {
                "JAX": partial(jax_tabular.taxi, 20_000_000),
                "Gymnasium's loop": partial(plain_python.gymnasium_taxi, 100_000),
            },
        ),
    }
    for batch in (32, 256):
        contests[f"DQN at batch {batch}, updates"] = (
            ours("snake", 60_000, "dqn", batch=batch),
            {
                "JAX, updates alone": partial(jax_dqn.updates_per_second, batch, 1280 // batch),
                "Stable-Baselines3": partial(sb3_dqn.updates_per_second, batch, 2000),
            },
        )
    for work, (mine, peers) in contests.items():
        rounds = [[measure() for measure in (mine, *peers.values())] for _ in range(ROUNDS)]
        own, *others = map(median, zip(*rounds, strict=True))
        for name, theirs in zip(peers, others, strict=True):
            yield [work, rate(own), name, rate(theirs), f"{own / theirs:,.1f} ×"]


def main() -> None:
    if not all(map(find_spec, ("jax", "stable_baselines3", "gymnasium"))):
        sys.exit('The peers are missing: pip install ".[bench]"')
    # All of this must happen before NumPy and JAX load, which is why the imports come late.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # Without this, XLA runs a large scan body one operation at a time, 20 times more slowly.
    option = "xla_cpu_small_while_loop_byte_threshold=1000000"
    os.environ["XLA_FLAGS"] = f"--xla_backend_extra_options={option}"
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    from benchmarks.common import table

    table(("Work", "Q-Arcade, a second", "Peer", "Peer, a second", "Ratio"), rows())


if __name__ == "__main__":
    main()
