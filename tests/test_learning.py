"""That the agents really learn. `python -m benchmarks.agents` measures it over more seeds."""

import numpy as np
import pytest

import qarcade
from qarcade.core.paths import ASSETS
from qarcade.storage import saves
from qarcade.storage.catalog import CHAMPIONS, champions_of
from qarcade.training.evaluation import evaluate
from qarcade.training.solver import solve
from qarcade.ui.renderers import LOOKS
from tests.helpers import RULES, trained


@pytest.mark.parametrize(
    ("game", "preset", "steps", "figure", "untrained_below", "trained_above"),
    [
        ("snake", "classic", None, "mean_score", 2, 33),
        ("snake", "space", 6_000_000, "mean_score", 3, 450),
        ("snake", "lanes", 5_000_000, "win_rate", 0.01, 0.98),
        ("snake", "dqn", None, "mean_score", 3, 33),
        ("snake", "dqn-space", None, "mean_score", 30, 150),
        ("trail", "pioneer", 50_000_000, "win_rate", 0.01, 0.95),
        ("treasure", "explorer", 20_000_000, "win_rate", 0.15, 0.99),
        ("treasure", "compass", None, "win_rate", 0.15, 0.995),
        ("treasure", "frozen-lake", None, "win_rate", 0.05, 0.8),
    ],
)
def test_training_turns_bad_play_into_good(
    game, preset, steps, figure, untrained_below, trained_above
):
    games = 20 if preset in ("space", "lanes", "dqn-space") else 3000
    before, after = (trained(game, preset, steps=count, seed=3) for count in (0, steps))
    assert getattr(evaluate(before.setup, before.q, games), figure) < untrained_below
    assert getattr(evaluate(after.setup, after.q, games), figure) > trained_above


@pytest.mark.parametrize("seed", range(6))
def test_the_mapper_finds_the_best_route(seed):
    run = trained("treasure", seed=seed)
    result, best = evaluate(run.setup, run.q), solve(run.setup)
    assert (result.mean_return, result.mean_steps) == (best.expected_return, best.mean_steps)


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_learns_snake(rule):
    run = trained("snake", agent=rule, steps=1_000_000, epsilon_min=0.01 * ("sarsa" in rule))
    assert evaluate(run.setup, run.q, 200).mean_score > 15


def test_on_the_cliff_sarsa_trains_better_and_q_learning_ends_better():
    late = {}
    for rule in ("sarsa", "q-learning"):
        runs = [trained("treasure", "cliff", rule, seed=seed) for seed in range(30)]
        late[rule] = np.mean([run.recent_games(100)[1]["earned"] for run in runs])
    assert late == pytest.approx({"sarsa": -25, "q-learning": -50}, abs=5)
    assert {evaluate(run.setup, run.q, 1).mean_return for run in runs} == {-13}


@pytest.mark.parametrize(("planning_steps", "low", "high"), [(0, 18, 36), (5, 4, 8), (50, 2, 4)])
def test_planning_solves_the_maze_in_fewer_games(planning_steps, low, high):
    runs = [
        trained("treasure", "dyna-maze", seed=s, planning_steps=planning_steps) for s in range(30)
    ]
    steps = np.mean([run.recent_games()[1]["steps"] for run in runs], axis=0)
    assert low <= 1 + np.argmax(steps < 28) <= high  # within twice the shortest path


BARS = {
    "pioneer": 0.97,
    "explorer": 0.99,
    "compass": 0.995,
    "lanes": 0.99,
    "space": 450,
    "dqn": 36,
    "dqn-space": 400,
}


@pytest.mark.parametrize(("game", "preset"), [(g, p) for g in LOOKS for p in LOOKS[g].champions])
def test_the_champions_load_and_play_well(game, preset):
    run, notes = saves.load(champions_of(game)[preset], game, preset)
    result = evaluate(run.setup, run.q, 20 if BARS[preset] > 100 or preset == "lanes" else None)
    assert (result.win_rate if BARS[preset] < 1 else result.mean_score) >= BARS[preset]
    assert not notes


def test_the_assets_stay_small():
    assert sum(path.stat().st_size for path in ASSETS.rglob("*") if path.is_file()) < 2_000_000


@pytest.mark.parametrize(
    ("file", "side", "games"),
    [
        ("snake-lanes.qtable", 6, 50),
        ("snake-lanes.qtable", 64, 1),
        ("treasure-compass.qtable.gz", 4, 500),
        ("treasure-compass.qtable.gz", 50, 500),
    ],
)
def test_champions_play_on_boards_that_they_never_saw(file, side, games):
    assert qarcade.load(CHAMPIONS / file).evaluate(games, cols=side, rows=side).win_rate > 0.95
