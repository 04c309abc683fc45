"""Q-Arcade beside its peers, on one core: `python -m benchmarks`. It needs the extra `bench`."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from statistics import median
from typing import Any

ROUNDS = 3
WIDTHS = (4, 16, 64, 256, 1024)
SEEDS, STEPS = 16, 2_000_000
Measure = Callable[[], float]


def classic_state(game: Any) -> tuple[bool, ...]:
    """The classic snake's senses, as a user would write them."""
    x, y = game.head
    apple_x, apple_y = game.apple
    return (
        apple_y > y,
        apple_y < y,
        apple_x < x,
        apple_x > x,
        game.is_blocked(x, y + 1),
        game.is_blocked(x, y - 1),
        game.is_blocked(x - 1, y),
        game.is_blocked(x + 1, y),
    )


def contests() -> Iterator[tuple[str, Measure, str, Measure]]:
    """The work, our rate, the peer, and its rate."""
    from benchmarks.common import steps_per_second
    from benchmarks.peers import jax_tabular, plain_python
    from qarcade.games.game import Budget
    from qarcade.own.code import code_from
    from qarcade.training.comparison import Comparison
    from qarcade.training.run import Run
    from qarcade.training.setup import Setup
    from qarcade.training.variants import vary

    def alone(game: str, **more: Any) -> Measure:
        return partial(steps_per_second, Setup.choose(game, **more), Budget(30_000_000))

    def compared(game: str) -> float:
        """All of a comparison: making the runs, their curves and their frozen tests too."""
        variants = vary(game, {"alpha_halflife": [0]})  # a steady α, as the peer has
        return SEEDS * STEPS / Comparison(variants, SEEDS, Budget(STEPS), jobs=1).wait()

    def never_compiled() -> float:
        run = Run(Setup.choose("snake", code=code_from(state=classic_state)))
        run.loop.prepare(run.seat())
        began = time.perf_counter()
        for _ in range(250):
            run.advance(2000)  # jobs this small leave the user's function in Python
        return run.steps / (time.perf_counter() - began)

    for name, game, peer in (
        ("Snake", "snake", jax_tabular.snake),
        ("Taxi", "gym:Taxi-v4", jax_tabular.taxi),
    ):
        width = max(WIDTHS, key=partial(peer, 8_000_000))
        many = partial(peer, SEEDS * STEPS, width)
        yield f"{name}, many seeds", partial(compared, game), f"JAX `vmap`, {width} wide", many
        yield (
            f"{name}, one agent",
            alone(game, settings={"alpha_halflife": 0}),
            "JAX `scan`",
            partial(peer, 20_000_000),
        )
    own_state = alone("snake", code=code_from(state=classic_state))
    python_snake = partial(plain_python.snake, 500_000)
    yield "Snake, a user's `state`", own_state, "plain Python", python_snake
    yield "Snake, a user's `state`", own_state, "our built-in senses", alone("snake")
    yield "The same, not compiled", never_compiled, "plain Python", python_snake
    island = Setup.choose("treasure").pinned().layout or ""
    yield "Trail", alone("trail"), "plain Python", partial(plain_python.trail, 500_000)
    python_treasure = partial(plain_python.treasure, island, 500_000)
    yield "Treasure", alone("treasure"), "plain Python", python_treasure


def rows() -> Iterator[list[str]]:
    from benchmarks.common import rate

    for work, ours, peer, theirs in contests():
        rounds = [(ours(), theirs()) for _ in range(ROUNDS)]
        own, other = map(median, zip(*rounds, strict=True))
        yield [work, rate(own), peer, rate(other), f"{own / other:,.2f} ×"]


def main() -> None:
    if not all(map(find_spec, ("jax", "gymnasium"))):
        sys.exit('The peers are missing: pip install ".[bench]"')
    # All of this must happen before NumPy and JAX load, which is why the imports come late.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # Without this, XLA runs a large scan body one operation at a time, 20 times more slowly.
    option = "xla_cpu_small_while_loop_byte_threshold=1000000000"
    os.environ["XLA_FLAGS"] = f"--xla_backend_extra_options={option}"
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    from benchmarks.common import table

    table(("Work", "Q-Arcade, steps/s", "Peer", "Peer, steps/s", "Ratio"), rows())


if __name__ == "__main__":
    main()
