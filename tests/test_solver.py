import json
from functools import cache
from itertools import product

import numpy as np
import pytest

from qarcade.cli import main
from qarcade.core.errors import UserError
from qarcade.games.trail.model import FOOD_CAP_WHEN_GAME_THINS, state_of
from qarcade.games.trail.rules import live_day, odds, roll_range
from qarcade.own.code import code_from
from qarcade.storage import saves
from qarcade.training.episode import Episode
from qarcade.training.evaluation import evaluate
from qarcade.training.optimum import optimal_run
from qarcade.training.setup import Setup
from qarcade.training.solver import solve
from tests.helpers import FIXTURES

CASES = FIXTURES / "cases"


def solved(game, preset=None, layout=None, sweeps=None, **settings):
    return solve(Setup.choose(game, preset, None, settings, layout), sweeps=sweeps)


def play(best):
    return best.expected_return, best.win_rate, best.mean_steps


@pytest.mark.parametrize(
    ("game", "preset", "expected"),
    [
        (
            "trail",
            None,
            {"expected_return": (4582, 1), "win_rate": (0.977, 0.001), "mean_steps": (283, 0.5)},
        ),
        ("treasure", "cliff", {"expected_return": (-13, 0), "mean_steps": (13, 0)}),
        ("treasure", "dyna-maze", {"mean_steps": (14, 0), "start_value": (0.95**13, 1e-9)}),
        ("treasure", "frozen-lake", {"win_rate": (14 / 17, 1e-6)}),
        ("treasure", "windy", {"expected_return": (-15, 0), "mean_steps": (15, 0)}),
        ("treasure", "four-by-three", {"expected_return": (0.7453, 5e-5)}),
        ("gym:Taxi-v4", None, {"expected_return": (7.93, 1e-6)}),
        ("gym:CliffWalking-v1", None, {"expected_return": (-13, 0)}),
    ],
)
def test_the_optimum_matches_the_reference(game, preset, expected):
    best = solved(game, preset)
    for name, (value, within) in expected.items():
        assert getattr(best, name) == pytest.approx(value, abs=within)


@pytest.mark.parametrize(("steps", "wins"), [(100, 0.7442), (10, 0.0414), (100_000, 0.8235)])
def test_the_lake_is_solved_within_its_step_limit(steps, wins):
    best = solved("gym:FrozenLake-v1", max_steps=steps, gamma=1)
    assert (best.win_rate, best.start_value) == pytest.approx((wins, 0.8235), abs=5e-5)
    assert best.policy[0] == "left"


def test_the_four_by_three_world_has_the_books_values():
    best = solved("treasure", "four-by-three")
    by_rows = [0.8516, 0.9078, 0.9578, 0.8016, 0.7003, 0.7453, 0.6953, 0.6514, 0.4279]
    assert list(best.values.values()) == pytest.approx(by_rows, abs=5e-5)
    assert [best.policy[2, column] for column in range(4)] == ["up", "left", "left", "left"]
    assert best.to_dataframe().loc[(0, 2), "right"] == best.q[0, 2]["right"] == best.values[0, 2]
    assert "<td>0.9578</td><td>T</td>" in best._repr_html_()


def test_sweeps_are_synchronous_and_start_from_zero():
    free = {"step_reward": 0, "gamma": 0.9}
    assert solved("treasure", "four-by-three", **free).start_value == pytest.approx(
        0.5452, abs=5e-5
    )
    values = solved("treasure", "four-by-three", sweeps=2, **free).values
    assert [values[0, column] for column in range(3)] == pytest.approx([0, 0.576, 0.872])
    assert not any(solved("treasure", "four-by-three", sweeps=0).values.values())


@pytest.mark.parametrize(
    ("layout", "settings", "expected"),
    [
        ("SPT\n...", {}, (97, 1, 4)),
        ("SPT\n.P.", {}, (50, 0, 2)),  # no way round, so it is robbed
        ("S.T#.\n...##", {}, (99, 1, 2)),  # a walled-in square does no harm
        ("S#T\n.#.", {}, (-24, 0, 24)),
        ("S.T\n...", {"step_reward": 0, "treasure_reward": -1}, (0, 0, 24)),
        ("S.T\n...", {"step_reward": 1, "gamma": 0.5}, (123, 1, 24)),  # it arrives on the last step
        ("S.$\n..T", {}, (98, 1, 3)),
    ],
)
def test_small_maps_solve_as_by_hand(layout, settings, expected):
    assert play(solved("treasure", layout=layout, **settings)) == expected


@pytest.mark.parametrize(
    ("name", "preset", "settings", "expected"),
    [
        ("open_floor.txt", None, {}, (96, 1, 5)),
        ("walled_maze.txt", None, {}, (95, 1, 6)),
        ("letters.txt", None, {}, (95, 1, 6)),
        ("goals.txt", "cliff", {}, (-2, 1, 2)),
        ("starts.txt", "cliff", {}, (-4, 1, 4)),
        ("holes.map", None, {}, (91, 1, 10)),
        ("pocket.map", None, {"step_reward": 0, "hole_reward": -1}, (100, 1, 2)),
    ],
)
def test_other_peoples_maps_solve(name, preset, settings, expected):
    assert play(solved("treasure", preset, (CASES / name).read_text(), **settings)) == expected


def test_senses_with_a_memory_have_the_same_optimum_on_a_fixed_map():
    assert play(solved("treasure", "scout", "SPT\n...")) == (97, 1, 4)


def test_a_reward_of_the_users_own_is_not_solved_as_the_games():
    code = code_from(reward=lambda before, action, after, default: 2 * default)
    with pytest.raises(UserError, match="the rewards come from"):
        solve(Setup.choose("treasure", "cliff", code=code))


def test_a_trap_costs_every_step_that_is_left():
    # Going right from the start, the wind blows it into a corner with no way back down.
    best = solved("treasure", "windy", "..#\n..#\nS.T\nwind 110", patience=2)
    assert best.values[0, 0] == best.start_value == -np.inf
    assert play(best) == (-18, 0, 18)
    escapes = solved("treasure", "windy", ".#.\n.#.\n.ST\nwind 100")
    assert escapes.q[2, 1] == {"up": -2, "right": -1, "down": -2, "left": -3}
    assert escapes.values[1, 0] == -np.inf


def test_a_short_horizon_takes_the_near_prize_and_a_long_one_the_far_treasure():
    moves = [
        solved("treasure", layout="$S....T\n#######", gamma=gamma).policy[0, 1]
        for gamma in (0.5, 0.9)
    ]
    assert moves == ["left", "right"]


def test_a_game_that_never_ends_has_values_when_it_is_discounted():
    assert solved("treasure", layout="S#T\n.#.", gamma=0.9).start_value == pytest.approx(-10)


def test_wrong_states_are_judged_at_the_agents_own_gamma():
    near, far = (solved("treasure", layout="$S....T\n#######", gamma=each) for each in (0.5, 0.9))
    table = optimal_run(near).q
    assert (near.wrong_states(table), far.wrong_states(table)) == (0, 1)


def test_the_trails_optimum_is_what_the_real_game_gives():
    settings = {"goal": 60, "difficulty": "seasons", "progress_credit": 0.5, "gamma": 1}
    best = solved("trail", **settings)
    game, played = Episode(best.setup, 0), []
    game.prepare()
    policy = best.best.reshape(-1, 3).argmax(axis=1)
    for seed in range(1500):
        game.restart(seed)
        while not game.world.over:
            game.move(policy[state_of(game.world, FOOD_CAP_WHEN_GAME_THINS)])
        played.append((game.world.earned, game.world.outcome == 0, game.world.steps))
    errors = np.mean(played, axis=0) - play(best)
    noise = 3.5 * np.std(played, axis=0) / np.sqrt(len(played))
    assert (np.abs(errors) < noise).all()


def test_a_tight_day_limit_agrees_with_trying_every_way_to_spend_the_days():
    best = solved("trail", goal=40, travel_most=6, hunt_least=14, full_health=2, max_days=10)
    trail = Episode(best.setup, 0).world

    @cache
    def worth(days, miles, food, health):
        return max(try_move(days, (miles, food, health), move) for move in range(3)) if days else 0

    def try_move(days, state, move):
        (least, most), total = roll_range(trail, move), 0
        for rolled, happens in product(range(least, most + 1), (False, True)):
            trail.miles, trail.food, trail.health = state
            chance = odds(trail, move) if happens else 1 - odds(trail, move)
            reward, ended = live_day(trail, move, rolled, happens)
            ahead = 0 if ended else worth(days - 1, trail.miles, trail.food, trail.health)
            total += chance * (reward + ahead) / (most - least + 1)
        return total

    assert best.expected_return == pytest.approx(worth(10, 0, 10, 2))
    assert (
        best.expected_return < solve(best.setup.changed({"max_days": 2000})).expected_return - 100
    )


def test_a_trail_that_cannot_be_crossed_in_time_is_never_won():
    assert play(solved("trail", goal=160, max_days=10))[1] == 0


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("treasure", {"step_reward": 0}),  # every move ties, but only some lead anywhere
        ("gym:Taxi-v4", {}),
        ("trail", {"goal": 30, "gamma": 1}),
    ],
)
def test_the_saved_optimum_loads_and_plays(game, settings, tmp_path, capsys):
    file = tmp_path / "best.qtable"
    options = [f"--set={name}={value}" for name, value in settings.items()]
    main(["solve", game, *options, "-s", str(file), "--json"])
    promised, run = json.loads(capsys.readouterr().out), saves.load(file).run
    played = evaluate(run.setup, run.q, 300)
    assert played.win_rate == pytest.approx(promised["win_rate"], abs=0.02)
    assert played.mean_steps == pytest.approx(promised["mean_steps"], rel=0.1)


def test_the_command_prints_a_grid_and_names_its_states(capsys):
    main(["solve", "treasure", "--preset", "four-by-three"])
    assert "1  0.8016       #  0.7003       H" in capsys.readouterr().out
    main(["solve", "treasure", "--preset", "four-by-three", "--sweeps", "1", "--json"])
    corner = json.loads(capsys.readouterr().out)["states"][2]
    assert (corner["state"], corner["policy"]) == ({"row": 0, "column": 2}, ["right"])
    assert corner["value"] == pytest.approx(0.8 - 0.2 * 0.04)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("snake",), "too many states"),
        (("trail", "classic"), "depends on all the days"),
        (("trail", None, None, {"day_reward": 1}), "limit of 2,000 steps changes the best play"),
        (("trail", None, None, {"goal": 5000}), "limit of 2,000 steps changes the best play"),
        (("treasure", "explorer"), "new map"),
        (("treasure", "classic"), "every square visited"),
        (("treasure", None, None, {"revisit_reward": -5}, "S#T\n.#."), "every square visited"),
        (("treasure", None, None, {"step_reward": 1, "gamma": 1}), "go on for ever"),
    ],
)
def test_where_there_is_no_optimum_it_says_why(arguments, reason):
    with pytest.raises(UserError, match=reason):
        solve(Setup.choose(*arguments))
