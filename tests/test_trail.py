import numpy as np
import pytest

from qarcade.core.errors import UserError
from qarcade.games.trail.rules import HUNT, OUTCOMES, REST, TRAVEL, live_day, odds
from tests.helpers import episode


def day(move, rolled=10, happens=False, preset=None, settings=None, **state):
    trail = episode("trail", preset, **(settings or {})).world
    for name, value in state.items():
        setattr(trail, name, value)
    return trail, *live_day(trail, move, rolled, happens)


@pytest.mark.parametrize(
    ("move", "happens", "before", "after"),
    [
        (TRAVEL, False, {}, (10, 5, 5)),
        (TRAVEL, True, {}, (10, 5, 4)),
        (HUNT, True, {}, (0, 15, 4)),
        (REST, True, {}, (0, 5, 5)),
        (REST, True, {"health": 3, "food": 2}, (0, -3, 4)),
        (REST, False, {"food": 0}, (0, 0, 4)),
        (REST, True, {"food": 0, "health": 1}, (0, 0, 1)),  # the rest comes before the reckoning
    ],
)
def test_a_day_changes_miles_food_and_health(move, happens, before, after):
    trail, reward, ended = day(move, happens=happens, **before)
    assert ((trail.miles, trail.food, trail.health), reward, ended) == (after, -1, False)


@pytest.mark.parametrize(
    ("move", "happens", "state", "reward", "outcome"),
    [
        (HUNT, False, {"health": 1, "food": 0}, -1001, "starved"),
        (HUNT, True, {"health": 1}, -1001, "hunting_injury"),
        (TRAVEL, True, {"health": 1}, -1001, "travel_injury"),
        (TRAVEL, False, {"miles": 490}, 4999, "arrived"),
        (TRAVEL, True, {"miles": 490, "health": 1}, 3999, "arrived"),
    ],
)
def test_endings_name_their_cause(move, happens, state, reward, outcome):
    trail, earned, ended = day(move, happens=happens, **state)
    assert (earned, ended, OUTCOMES[trail.outcome]) == (reward, True, outcome)


def test_classic_charges_the_days_only_on_arrival():
    assert day(TRAVEL, preset="classic")[1] == 0
    assert day(TRAVEL, preset="classic", miles=495, steps=279)[1] == 5000 - 280


def test_progress_credit_makes_a_late_death_cheaper():
    assert day(HUNT, happens=True, settings={"progress_credit": 1}, health=1, miles=375)[1] == -251


def test_difficulty_orders_the_danger_and_seasons_worsen_with_the_miles():
    easy, normal, hard = (
        odds(episode("trail", difficulty=d).world, HUNT) for d in ("easy", "normal", "hard")
    )
    assert easy < normal == 0.3 < hard
    late = day(HUNT, settings={"difficulty": "seasons"}, miles=400)[0]
    assert late.gained == 8
    assert odds(late, HUNT) > 0.3


def test_hunts_follow_their_odds():
    game, days = episode("trail"), []
    for seed in range(4000):
        game.restart(seed)
        game.move(HUNT)
        days.append((game.world.gained, game.world.injured))
    food, hurt = np.array(days).T
    assert set(food) == set(range(5, 16))
    assert (food.mean(), hurt.mean()) == pytest.approx((10, 0.3), rel=0.06)


def test_running_out_of_days_is_truncation():
    game = episode("trail", max_days=10, start_food=300)
    assert [game.move(REST)[2:] for _ in range(10)][-2:] == [(False, False), (False, True)]


def test_a_backward_range_is_refused():
    with pytest.raises(UserError, match="hunt_least"):
        episode("trail", hunt_least=20)
