"""The mapper finds the optimum. `python -m benchmarks.sweep --check maps` tries more maps."""

import numpy as np
import pytest

from benchmarks.sweep import check_maps, is_optimal
from qarcade.core.errors import UserError
from qarcade.storage import saves
from qarcade.training.evaluation import evaluate
from qarcade.training.setup import Setup
from tests.helpers import learned, trained

HOLES = "S....\nHHHH.\nT...."
DETOUR = "S.........\n#########.\n..........\n.#########\n.........T"


def test_it_is_optimal_on_random_maps_with_any_rewards_and_after_edits():
    assert [line for line, passed in check_maps(16) if not passed] == []


@pytest.mark.parametrize("rewards", [{}, {"treasure_reward": 20}, {"step_reward": 0}])
def test_it_walks_past_the_holes(rewards):
    run = trained("treasure", layout=HOLES, steps=100_000, **rewards)
    result = evaluate(run.setup, run.q, 1)
    assert (result.win_rate, result.mean_steps) == (1, 10)


@pytest.mark.parametrize("seed", range(6))
def test_it_finds_the_best_route_on_its_own_map(seed):
    assert is_optimal(trained("treasure", seed=seed, steps=200_000))


def test_first_values_follow_the_rewards_unless_they_are_given():
    setup = Setup.choose("treasure", settings={"treasure_reward": 7})
    assert setup.values["initial_value"] == 7
    assert setup.changed(layout="S$T\n...").values["initial_value"] == 10
    given = setup.changed({"initial_value": 0}).changed({"treasure_reward": 500})
    assert given.values["initial_value"] == 0
    run = trained("treasure", steps=0)
    with pytest.raises(UserError, match="initial_value cannot change"):
        run.change(run.setup.changed({"initial_value": 5}))


def test_a_new_obstacle_leaves_every_value_alone():
    run = trained("treasure", layout=HOLES, steps=100_000)
    before = learned(run)
    run.change(run.setup.changed({"pirate_reward": -60}, HOLES.replace("S..", "S.P")))
    assert learned(run) == before


def test_a_new_short_cut_is_found_and_the_old_route_is_kept_until_then():
    run = trained("treasure", layout=DETOUR, steps=300_000, epsilon=0)
    best = run.q.values[run.q.filled].argmax(axis=1)
    run.change(run.setup.changed(layout=DETOUR.replace("#########.", ".########.")))
    assert np.array_equal(run.q.values[run.q.filled].argmax(axis=1), best)
    assert evaluate(run.setup, run.q, 1).mean_steps == 31
    run.advance(300_000)
    assert evaluate(run.setup, run.q, 1).mean_steps == 13


@pytest.mark.parametrize("reward", [10, 1000])
def test_it_resumes_exactly_after_the_treasure_changes(reward, tmp_path):
    run = trained("treasure", steps=50)
    run.change(run.setup.changed({"treasure_reward": reward}))
    saves.save(run, tmp_path / "changed.qtable")
    resumed = saves.load(tmp_path / "changed.qtable").run
    for each in (run, resumed):
        each.advance(500)
    assert learned(resumed) == learned(run)
