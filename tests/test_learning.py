"""That the agents really learn. The bars are the ranges that docs/agents.md gives.

`python -m benchmarks.agents` and `python -m benchmarks.sweep` measure it over more seeds.
"""

import numpy as np
import pytest

import qarcade
from benchmarks.agents import FIGURES, rows_on_page
from benchmarks.sweep import check_rules
from qarcade.storage import saves
from qarcade.storage.catalog import CHAMPIONS, champions_of
from qarcade.training.evaluation import evaluate
from qarcade.training.setup import Setup
from qarcade.training.solver import solve
from qarcade.ui.renderers import LOOKS
from tests.helpers import RULES, trained

BOOK = {"alpha": 0.5, "alpha_halflife": 0}


def least_claimed(title, figure):
    """The low end of the range in the table of results."""
    low = rows_on_page()[title, figure][3].partition(" to ")[0].replace(",", "")
    return float(low.removesuffix("%")) / 100 if low.endswith("%") else float(low)


@pytest.mark.parametrize(
    ("title", "figure", "games", "slack"),
    [
        ("snake `classic`", "length", 1000, 0.01),
        ("snake `space`", "length", 20, 0.02),
        ("snake `lanes`", "wins", 20, 0),
        ("snake `dqn`", "apples", 1000, 0.1),  # each processor rounds differently
        ("snake `dqn-space`", "length", 20, 0.1),
        ("trail `pioneer`", "wins", 10_000, 0.001),
        ("treasure `explorer` on unseen maps", "wins", 10_000, 0.001),
        ("treasure `compass` on unseen maps", "wins", 10_000, 0.001),
    ],
)
def test_training_reaches_what_the_docs_claim(title, figure, games, slack):
    game, preset = title.replace("`", "").split()[:2]
    read, claimed = FIGURES[figure][0], least_claimed(title, figure)
    before, after = (trained(game, preset, steps=count, seed=3) for count in (0, None))
    assert read(evaluate(before.setup, before.q, min(games, 500))) < claimed / 5
    assert read(evaluate(after.setup, after.q, games)) >= claimed * (1 - slack)


@pytest.mark.parametrize("preset", ["cliff", "windy", "dyna-maze"])
def test_every_rule_arrives_on_every_seed(preset):
    verdicts = check_rules(Setup.choose("treasure", preset), RULES, seeds=8)
    assert [line for line, passed in verdicts if not passed] == []


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("preset", ["mapper", "four-by-three"])
def test_every_rule_comes_within_a_twentieth_of_the_optimum(preset, rule):
    run = trained("treasure", preset, rule)
    assert evaluate(run.setup, run.q).mean_return >= 0.95 * solve(run.setup).expected_return


def test_q_learning_crosses_the_frozen_lake_as_often_as_it_can_be_done():
    run = trained("treasure", "frozen-lake", seed=3)
    assert evaluate(run.setup, run.q).win_rate == pytest.approx(14 / 17, abs=0.015)


@pytest.mark.parametrize("rule", ["sarsa", "monte-carlo"])
@pytest.mark.parametrize("seed", range(4))
def test_on_policy_snakes_do_not_settle_into_circles(rule, seed):
    run = trained("snake", agent=rule, seed=seed)
    assert (
        evaluate(run.setup, run.q, 200).mean_score
        > least_claimed("snake `classic`", "length") * 0.6
    )


def test_on_the_cliff_sarsa_trains_better_and_q_learning_ends_better():
    late = {}
    for rule in ("sarsa", "q-learning"):
        runs = [trained("treasure", "cliff", rule, seed=seed, **BOOK) for seed in range(30)]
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
    "space": 540,
    "dqn": 36,
    "dqn-space": 500,
    "bare": 0.95,
    "scout": 0.999,
}


@pytest.mark.parametrize(("game", "preset"), [(g, p) for g in LOOKS for p in LOOKS[g].champions])
def test_the_champions_load_and_play_well(game, preset):
    run, notes = saves.load(champions_of(game)[preset], game, preset)
    result = evaluate(run.setup, run.q, 20 if BARS[preset] > 100 or preset == "lanes" else None)
    assert (result.win_rate if BARS[preset] < 1 else result.mean_score) >= BARS[preset]
    assert not notes


def test_the_champions_stay_small():
    assert sum(path.stat().st_size for path in CHAMPIONS.rglob("*") if path.is_file()) < 5_000_000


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
