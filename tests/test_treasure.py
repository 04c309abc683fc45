from collections import Counter

import pytest

from qarcade.games.treasure.island import DOWN, LEFT, RIGHT, UP, place_of, safe_route_length
from qarcade.games.treasure.maps import read_back
from qarcade.games.treasure.rules import OUTCOMES
from tests.helpers import episode


def walk(layout, *moves, preset=None, **settings):
    game = episode("treasure", preset, layout, **settings)
    rewards = [game.move(move)[1] for move in moves]
    world = game.world
    return rewards, place_of(world.hunter), world.over and OUTCOMES[world.outcome]


@pytest.mark.parametrize(
    ("layout", "moves", "expected"),
    [
        ("S.T\n...", (RIGHT, RIGHT), ([-1, 100], (0, 2), "found")),
        ("SPT\n...", (RIGHT, RIGHT), ([-50, 100], (0, 2), "robbed")),
        ("S.T\n...", (UP,), ([-1], (1, 0), False)),  # a bounce
        ("S#T\n...", (RIGHT,), ([-1], (0, 0), False)),
        ("S.T\n.C.", (RIGHT, DOWN), ([-1, -100], (0, 0), False)),
        ("SHT\n...", (RIGHT,), ([0], (0, 1), "fell")),
        ("S.\n.T", (RIGHT, LEFT) * 8, ([-1] * 16, (0, 0), "timeout")),
    ],
)
def test_each_tile_does_what_it_says(layout, moves, expected):
    assert walk(layout, *moves) == expected


def test_classic_pays_for_new_squares_and_charges_for_old():
    assert walk("S..T\n....", RIGHT, RIGHT, LEFT, preset="classic")[0] == [1, 1, -9]


def test_on_textbook_boards_the_edge_stops_a_move():
    assert walk(None, LEFT, preset="cliff") == ([-1], (3, 0), False)


def test_ice_sends_a_move_to_either_side_a_third_of_the_time():
    game, ways = episode("treasure", "frozen-lake"), Counter()
    for seed in range(3000):
        game.restart(seed)
        game.move(DOWN)
        ways[int(game.world.went)] += 1
    assert ways == pytest.approx({LEFT: 1000, DOWN: 1000, RIGHT: 1000}, abs=90)


@pytest.mark.parametrize(("safe_route", "low", "high"), [(True, 0, 0), (False, 0.18, 0.34)])
def test_about_a_quarter_of_raw_maps_have_no_safe_route(safe_route, low, high):
    game, blocked = episode("treasure", "explorer", safe_route=safe_route), 0
    for seed in range(300):
        game.restart(seed)
        blocked += safe_route_length(game.world) == 0
    assert low <= blocked / 300 <= high


def test_a_fixed_random_map_is_the_same_in_every_game():
    assert len({read_back(episode("treasure", seed=seed).world) for seed in range(4)}) == 1


def test_the_hunter_senses_its_surroundings_and_its_way_back():
    game = episode("treasure", "compass", "S.P.\n...T")
    game.move(RIGHT)
    assert game.setup.senses.describe(game.state) == (
        "up blocked, right blocked, down new, left way back; new down-right, down-left; "
        "chest lies down and right"
    )


def test_a_small_prize_ends_the_game_and_is_no_win():
    assert walk("$S.T\n....", LEFT) == ([10], (0, 0), "prize")


def test_any_treasure_wins_and_the_compass_points_to_the_nearest():
    game = episode("treasure", "compass", "T.S..T\n......")
    assert place_of(game.world.chest) == (0, 0)
    game.move(RIGHT)
    assert place_of(game.world.chest) == (0, 5)
    assert walk("T.S..T\n......", RIGHT, RIGHT, RIGHT) == ([-1, -1, 100], (0, 5), "found")


def test_each_start_is_as_likely_and_a_cliff_leads_to_the_nearest():
    game, starts = episode("treasure", layout="S.C.\n....\n....\nS..T"), Counter()
    for seed in range(400):
        game.restart(seed)
        starts[place_of(game.world.hunter)] += 1
    assert starts == pytest.approx({(0, 0): 200, (3, 0): 200}, abs=35)
    while place_of(game.world.hunter) != (3, 0):
        game.restart(seed := seed + 1)
    for move in (RIGHT, UP, UP, UP, RIGHT):
        game.move(move)
    assert place_of(game.world.hunter) == (0, 0)


@pytest.mark.parametrize(
    ("layout", "move", "expected"),
    [
        ("...\n...\n.TS\nwind 012", LEFT, (0, 1)),  # by the column that it leaves, over the chest
        ("...\n...\nS.T\nwind 022", RIGHT, (2, 1)),
        ("...\n...\nS.T\nwind 100", DOWN, (2, 0)),
        ("...\n...\nS.T\nwind 900", UP, (0, 0)),
        (".#.\n...\nS.T\nwind 200", RIGHT, (1, 1)),
    ],
)
def test_wind_blows_a_move_upward(layout, move, expected):
    assert walk(layout, move, bounce=False) == ([-1], expected, False)


def test_the_reward_for_coming_closer_is_taken_back_for_going_away():
    assert walk("S.T\n...", RIGHT, DOWN, UP, RIGHT, closer_reward=3)[0] == [2, -4, 2, 103]
