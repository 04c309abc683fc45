import numpy as np
import pytest

from qarcade.core.errors import UserError
from qarcade.games.trail.model import FOOD_CAP_WHEN_GAME_THINS, state_of
from qarcade.training.episode import Episode
from qarcade.training.setup import Setup
from qarcade.training.solver import solve


@pytest.mark.parametrize(
    ("game", "preset", "expected"),
    [
        (
            "trail",
            None,
            {"expected_return": (4582, 1), "win_rate": (0.977, 0.001), "mean_steps": (283, 0.5)},
        ),
        ("treasure", "cliff", {"expected_return": (-13, 0), "mean_steps": (13, 0)}),
        ("treasure", "dyna-maze", {"mean_steps": (14, 0)}),
        ("treasure", "frozen-lake", {"win_rate": (14 / 17, 1e-6)}),
        ("gym:Taxi-v4", None, {"expected_return": (7.93, 1e-6)}),
        ("gym:CliffWalking-v1", None, {"expected_return": (-13, 0)}),
        ("gym:FrozenLake-v1", None, {"win_rate": (14 / 17, 1e-6)}),
    ],
)
def test_the_optimum_matches_the_reference(game, preset, expected):
    best = solve(Setup.choose(game, preset))
    for name, (value, within) in expected.items():
        assert getattr(best, name) == pytest.approx(value, abs=within)


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("SPT\n...", (97, 1, 4)),
        ("SPT\n.P.", (50, 0, 2)),  # no way round, so it is robbed
        ("S.T#.\n...##", (99, 1, 2)),  # a walled-in square does no harm
    ],
)
def test_small_maps_solve_as_by_hand(layout, expected):
    best = solve(Setup.choose("treasure", layout=layout))
    assert (best.expected_return, best.win_rate, best.mean_steps) == expected


def test_playing_the_solution_in_the_real_game_gives_what_it_promised():
    setup = Setup.choose(
        "trail", settings={"goal": 60, "difficulty": "seasons", "progress_credit": 0.5}
    )
    best, game, played = solve(setup), Episode(setup, 0), []
    policy = best.best.reshape(-1, 3).argmax(axis=1)
    for seed in range(1500):
        game.restart(seed)
        while not game.world.over:
            game.move(policy[state_of(game.world, FOOD_CAP_WHEN_GAME_THINS)])
        played.append((game.world.earned, game.world.outcome == 0, game.world.steps))
    errors = np.mean(played, axis=0) - (best.expected_return, best.win_rate, best.mean_steps)
    assert (np.abs(errors) < 3.5 * np.std(played, axis=0) / np.sqrt(len(played))).all()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("snake",), "too many states"),
        (("trail", "classic"), "depends on all the days"),
        (("treasure", "explorer"), "new map"),
        (("treasure", "classic"), "every square visited"),
        (("treasure", None, None, {"step_reward": 1}), "walk for ever"),
        (("treasure", None, None, {}, "S#T\n.#."), "no way from the start"),
        (
            ("treasure", None, None, {"step_reward": 0, "treasure_reward": -1}, "S.T\n..."),
            "never ends",
        ),
    ],
)
def test_where_there_is_no_optimum_it_says_why(arguments, reason):
    with pytest.raises(UserError, match=reason):
        solve(Setup.choose(*arguments))
