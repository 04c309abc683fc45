"""What `bare` and `scout` learn, beside hand rules: `python -m benchmarks.linear [SEEDS]`."""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

from qarcade.core.chance import Stream, first_seed
from qarcade.core.compiling import Kernel, compiled
from qarcade.core.record import Ints
from qarcade.games.game import GROWN_UP, WIN, start_clock, tick_clock
from qarcade.games.snake import bare
from qarcade.games.treasure import island, scout
from qarcade.training.evaluation import evaluate
from qarcade.training.run import Run
from qarcade.training.setup import Setup

BOARDS = {(10, 10): 1000, (20, 20): 100, (32, 18): 50}  # and the games played on each
MAPS = 10_000
LEFT, STRAIGHT, RIGHT = range(3)


def places(facts: tuple[Any, ...], *names: str) -> tuple[int, ...]:
    return tuple(map([fact.name for fact in facts].index, names))


GAP_AHEAD, GAP_RIGHT, DEPTH, SIDE = places(bare.FACTS, *bare.GAPS, "apple_depth", "apple_side")
NEXT_SQUARE = places(bare.FACTS, "left_1", "ahead_1", "right_1")
BLOCK_AHEAD = places(bare.FACTS, "ahead_1", "ahead_2", "ahead_1_left_1", "ahead_2_left_1")
BLOCK_RIGHT = places(bare.FACTS, "right_1", "right_2", "ahead_1_right_1", "ahead_1_right_2")
SIGHTS, AGES = places(scout.FACTS, *scout.NEXT), places(scout.FACTS, *scout.AGES)


@compiled
def snake_by_hand(facts: Ints) -> int:
    """Circle each 2 × 2 block. Leave for an empty one toward the apple, or go back when done."""
    at_corner = facts[GAP_AHEAD] == 0
    if facts[GAP_RIGHT] == 1:  # only at the start: join the right side of the road
        return LEFT if at_corner else RIGHT
    stay, leave = (LEFT, STRAIGHT) if at_corner else (STRAIGHT, RIGHT)
    is_wanted = facts[DEPTH if at_corner else SIDE] == 2
    for square in BLOCK_AHEAD if at_corner else BLOCK_RIGHT:
        is_wanted = is_wanted and facts[square] == bare.EMPTY
    is_blocked = facts[NEXT_SQUARE[stay]] != bare.EMPTY
    heads_home = facts[BESIDE_EXIT[int(at_corner)]] == RETURNING[int(at_corner)]
    return leave if is_wanted or (is_blocked and heads_home) else stay


BESIDE_EXIT = places(bare.FACTS, "ahead_1_right_1", "ahead_1_left_1")
RETURNING = (bare.SIGHTS.index("leftward"), bare.SIGHTS.index("backward"))


@compiled
def scout_by_hand(facts: Ints) -> int:
    """The chest; else a new square, toward the compass first; else the one trodden longest ago."""
    for wanted in (scout.CHEST, scout.OPEN):
        for way in (0, 1, 3, 2):
            if facts[SIGHTS[way]] == wanted:
                return way
    for way in range(4):
        if facts[SIGHTS[way]] == scout.TRODDEN and facts[AGES[way]] == 0:
            return way
    return 0


def by_hand(setup: Setup, rule: Callable[[Ints], int], games: int) -> tuple[float, float, float]:
    """The mean score, the win rate and the mean steps, on the games that `evaluate` plays."""
    reset, step = setup.rules.reset, setup.rules.step
    sense, to_move = setup.senses.sense, setup.to_move

    def play(world: Any, seed: int) -> None:
        start_clock(world, seed, GROWN_UP)
        reset(world)
        while not world.over:
            move = to_move(world, rule(sense(world)))
            reward, terminated, truncated = step(world, move)
            tick_clock(world, move, reward, terminated or truncated)

    kernel, world, results = Kernel(play), setup.new_world(), []
    for game in range(games):
        kernel(world, first_seed(0, Stream.EVALUATION) + game)
        results.append((world.score, world.outcome == WIN, world.steps))
    score, wins, steps = map(statistics.fmean, zip(*results, strict=True))
    return score, wins, steps


def mean_shortest_route(setup: Setup) -> float:
    reset = setup.rules.reset

    def shortest(world: Any, seed: int) -> int:
        start_clock(world, seed, GROWN_UP)
        reset(world)
        return island.safe_route_length(world)

    kernel, world, first = Kernel(shortest), setup.new_world(), first_seed(0, Stream.EVALUATION)
    return statistics.fmean(kernel(world, first + game) for game in range(MAPS))


def trained(game: str, preset: str, seed: int) -> Run:
    run = Run(Setup.choose(game, preset, seed=seed))
    run.prepare()
    started = time.process_time()
    run.advance(run.setup.budget.steps or 0)
    print(f"{preset}, seed {seed}: trained in {time.process_time() - started:.1f} s", flush=True)
    return run


def report(title: str, results: list[tuple[float, float, float]]) -> None:
    """The median over the seeds and, in brackets, the lowest."""
    scores, wins, steps = zip(*results, strict=True)
    print(
        f"{title}: score {statistics.median(scores):.1f} ({min(scores):.1f}), "
        f"wins {statistics.median(wins):.2%} ({min(wins):.2%}), "
        f"steps {statistics.median(steps):,.2f}",
        flush=True,
    )


def compare(title: str, setup: Setup, runs: list[Run], rule: Any, games: int) -> None:
    tests = [evaluate(setup, run.q, games) for run in runs]
    if tests:
        report(f"{title}, learned", [(t.mean_score, t.win_rate, t.mean_steps) for t in tests])
    report(f"{title}, by hand", [by_hand(setup, rule, games)])


def main(seeds: int = 5) -> None:
    runs = [trained("snake", "bare", seed) for seed in range(seeds)]
    for (cols, rows), games in BOARDS.items():
        setup = Setup.choose("snake", "bare", settings={"cols": cols, "rows": rows})
        compare(f"{cols} × {rows}", setup, runs, snake_by_hand, games)

    runs = [trained("treasure", "scout", seed) for seed in range(seeds)]
    setup = Setup.choose("treasure", "scout")
    compare(f"{MAPS:,} unseen maps", setup, runs, scout_by_hand, MAPS)
    print(f"the shortest routes: steps {mean_shortest_route(setup):.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
