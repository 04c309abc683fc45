"""Check that the defaults do not fail, on any seed: `python -m benchmarks.sweep [GAME:PRESET ...]`.

rules  Every rule on every preset. No seed may end below half of the preset's own result, and on a
       fixed map with no slipping every seed must arrive safely.
long   Every preset keeps 80% of its result at 20 times its budget.
maps   The mapper finds the optimum on 99% of random maps, and again after they are edited.
"""

import argparse
import random
import sys
import time
from collections.abc import Iterator, Sequence
from functools import cache
from statistics import median

from benchmarks.random_maps import edited, random_map
from qarcade.games import GAMES
from qarcade.games.game import Budget
from qarcade.training.evaluation import evaluate
from qarcade.training.pairing import agents_for
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.solver import solve

SEEDS, SEEDS_IF_SLOW, SLOW_SECONDS = 20, 5, 0.75
LONGER = 20
REWARDS: tuple[dict[str, float], ...] = (  # the maps take these in turn
    {},
    {"treasure_reward": 1000},
    {"treasure_reward": 1, "step_reward": -0.01, "pirate_reward": -1, "hole_reward": -1},
    {},
    {"step_reward": 0},
    {"step_reward": -5, "hole_reward": -500},
    {},
    {"closer_reward": 0.5},
)
Verdict = tuple[str, bool]  # a line to print, and whether it passed


def train(run: Run, budget: Budget, times: int = 1) -> Run:
    for _ in range(times):
        for _ in run.spend(budget):
            pass
    return run


def result_of(run: Run) -> float:
    """The snake's length, the miles of a pioneer that seldom arrives, or else the share of wins."""
    setup = run.setup
    if not run.q.is_sound():
        return 0.0
    found = evaluate(setup, run.q, max(20, setup.preset.test_episodes // 5))
    by_score = setup.game.name == "snake" or (setup.game.name, setup.preset.name) == (
        "trail",
        "classic",
    )
    return found.mean_score if by_score else found.win_rate


@cache
def results_of(game: str, preset: str, rule: str, most_seeds: int) -> list[float]:
    results, count = list[float](), most_seeds
    while len(results) < count:
        run = Run(Setup.choose(game, preset, rule, seed=len(results)))
        run.prepare()
        began = time.process_time()
        train(run, run.setup.budget)
        if not results and time.process_time() - began > SLOW_SECONDS:
            count = min(count, SEEDS_IF_SLOW)
        results.append(result_of(run))
    return results


def must_always_arrive(setup: Setup) -> bool:
    maps = setup.game.maps
    return bool(maps and maps.is_fixed(setup.new_world()) and not setup.values["slip_chance"])


def check_rules(setup: Setup, rules: Sequence[str], seeds: int) -> Iterator[Verdict]:
    names = setup.game.name, setup.preset.name
    own = median(results_of(*names, setup.agent.name, seeds))
    least = 1.0 if must_always_arrive(setup) else own / 2
    for rule in agents_for(setup.preset):
        if not rules or rule.name in rules:
            found = results_of(*names, rule.name, seeds)
            figures = f"median {median(found):.4g}, worst {min(found):.4g}, needs {least:.4g}"
            yield f"{setup.title}, {rule.name}, {len(found)} seeds: {figures}", min(found) >= least


def check_long(setup: Setup, seeds: int) -> Iterator[Verdict]:
    for seed in range(seeds):
        run = Run(Setup.choose(setup.game, setup.preset.name, seed=seed))
        before = result_of(train(run, setup.budget))
        after = result_of(train(run, setup.budget, LONGER - 1))
        yield f"{setup.title}, seed {seed}: {before:.4g}, then {after:.4g}", after >= 0.8 * before


def is_optimal(run: Run) -> bool:
    best = solve(run.setup).expected_return
    return evaluate(run.setup, run.q, 1).mean_return >= best - 1e-6


def check_maps(count: int) -> Iterator[Verdict]:
    misses: dict[str, list[int]] = {"new": [], "edited": []}
    for seed in range(count):
        chance = random.Random(seed)
        layout, rewards = random_map(chance), REWARDS[seed % len(REWARDS)]
        run = Run(Setup.choose("treasure", "mapper", None, rewards, layout, seed))
        for stage in misses:
            if not is_optimal(train(run, run.setup.budget)):
                misses[stage].append(seed)
            run.change(run.setup.changed(layout=edited(layout, chance)))
    for stage, seeds in misses.items():
        line = f"{stage} maps: optimal on {count - len(seeds)} of {count}; missed {seeds}"
        yield line, len(seeds) <= count / 100


def verdicts(asked: argparse.Namespace) -> Iterator[Verdict]:
    if asked.check == "maps":
        yield from check_maps(asked.seeds or 200)
        return
    every = [f"{game.name}:{preset.name}" for game in GAMES.values() for preset in game.presets]
    for name in asked.presets or every:
        game, _, preset = name.partition(":")
        setup = Setup.choose(game, preset)
        if asked.check == "long":
            yield from check_long(setup, asked.seeds or SEEDS_IF_SLOW)
        else:
            yield from check_rules(setup, asked.rules, asked.seeds or SEEDS)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("presets", nargs="*", metavar="GAME:PRESET")
    parser.add_argument("--check", choices=("rules", "long", "maps"), default="rules")
    parser.add_argument("--rules", nargs="+", default=(), help="only these")
    parser.add_argument("--seeds", type=int, help="at most this many seeds, or maps")
    failures = 0
    for line, passed in verdicts(parser.parse_args()):
        print("ok    " if passed else "FAILED", line, flush=True)
        failures += not passed
    sys.exit(f"{failures} failed" if failures else 0)


if __name__ == "__main__":
    main()
