import pytest

from qarcade.games.snake.network_senses import THIRTEEN, is_dangerous, sense_thirteen
from qarcade.games.snake.rules import DOWN, IDLE, LEFT, OFFSET, RIGHT, STRIDE, UP
from qarcade.games.snake.senses import BYTE, sense_byte
from tests.helpers import episode


def at(x, y):
    return (y + 1) * STRIDE + x + 1


def grow(game, *moves):
    for move in moves:
        game.world.apple = game.world.head + OFFSET[move]
        game.move(move)
    game.world.apple = at(0, 0)


def outcome(game):
    return game.setup.game.outcomes[game.world.outcome]


def test_it_starts_in_the_middle_heading_left():
    snake = episode("snake").world
    assert (snake.head, snake.heading, snake.length) == (at(16, 9), LEFT, 1)


@pytest.mark.parametrize(("move", "lands"), [(IDLE, (15, 9)), (RIGHT, (15, 9)), (UP, (16, 8))])
def test_idle_and_a_reversal_carry_straight_on(move, lands):
    game = episode("snake")
    game.move(move)
    assert game.world.head == at(*lands)


def test_an_apple_pays_ten_and_adds_one():
    game = episode("snake")
    game.world.apple = at(15, 9)
    assert game.move(IDLE)[1:] == (10, False, False)
    assert game.world.score == 2
    assert not game.world.blocked[game.world.apple]


def test_the_wall_kills():
    game = episode("snake")
    game.world.apple = at(0, 0)
    assert [game.move(IDLE)[1:] for _ in range(17)][-2:] == [(0, False, False), (-10, True, False)]
    assert outcome(game) == "wall"


@pytest.mark.parametrize(("length", "dies"), [(4, False), (5, True)])
def test_the_tail_leaves_before_the_head_arrives(length, dies):
    game = episode("snake")
    grow(game, *[LEFT] * (length - 3), UP, RIGHT)
    assert game.move(DOWN)[2] == dies
    assert not dies or outcome(game) == "body"


@pytest.mark.parametrize(("kills", "last"), [(False, (0, False, True)), (True, (-10, True, False))])
def test_circling_is_cut_after_twice_the_area(kills, last):
    game = episode("snake", cols=6, rows=6, starving_kills=kills)
    game.world.apple = at(0, 0)
    assert [game.move(move)[1:] for move in [UP, RIGHT, DOWN, LEFT] * 18][-1] == last
    assert outcome(game) == "starved"


def test_filling_the_board_wins():
    game = episode("snake", cols=4, rows=4)
    grow(
        game,
        LEFT,
        UP,
        RIGHT,
        RIGHT,
        UP,
        LEFT,
        LEFT,
        LEFT,
        DOWN,
        DOWN,
        DOWN,
        RIGHT,
        RIGHT,
        RIGHT,
        UP,
    )
    assert (game.world.over, outcome(game), game.world.score) == (True, "filled", 16)


@pytest.mark.parametrize(
    ("apple", "bits"), [((16, 12), 1), ((16, 2), 2), ((3, 9), 4), ((30, 9), 8), ((3, 2), 6)]
)
def test_the_low_bits_say_where_the_apple_is(apple, bits):
    snake = episode("snake").world
    snake.apple = at(*apple)
    assert sense_byte(snake) == bits


@pytest.mark.parametrize(("way", "bit"), [(DOWN, 4), (UP, 5), (LEFT, 6), (RIGHT, 7)])
def test_the_high_bits_say_what_is_blocked(way, bit):
    snake = episode("snake").world
    snake.blocked[snake.head + OFFSET[way]] = 1
    assert sense_byte(snake) >> 4 == 1 << (bit - 4)


def test_the_thirteen_inputs_are_named_for_what_they_are():
    game = episode("snake", "dqn")
    grow(game, UP)
    facts = THIRTEEN.space.read(sense_thirteen(game.world))
    assert {name: value for name, value in facts.items() if value != "0"} == {
        **dict.fromkeys(("danger_down", "heading_up", "apple_left", "apple_above"), "1"),
        "heading": str(UP),
    }
    assert BYTE.describe(sense_byte(game.world)) == "apple above and left; blocked below"


@pytest.mark.parametrize(("reach", "dangerous"), [(0, False), (1, False), (2, True)])
def test_danger_sees_a_dead_end_within_its_reach(reach, dangerous):
    snake = episode("snake", "dqn", danger_reach=reach).world
    for square in (at(15, 8), at(14, 8), at(13, 9), at(14, 10), at(15, 10)):
        snake.blocked[square] = 1
    assert (is_dangerous(snake, LEFT), is_dangerous(snake, UP)) == (dangerous, False)
