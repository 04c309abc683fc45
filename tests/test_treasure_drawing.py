import pygame
import pytest

from qarcade.games.treasure.island import DOWN, LEFT, RIGHT, UP
from qarcade.training.optimum import optimal_run
from qarcade.training.setup import Setup
from qarcade.training.solver import solve
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.moments import Moment
from qarcade.ui.panels.views import opening_overlay, overlays_for
from qarcade.ui.renderers.look import Insight
from qarcade.ui.renderers.treasure import TREASURE_LOOK, art
from qarcade.ui.renderers.treasure.numbers import short
from tests.helpers import episode


class Recorder(Canvas):
    def __init__(self):
        super().__init__(pygame.Surface((800, 500), depth=32), 1)
        self.words, self.hunters = [], []

    def text(self, words, *rest, **more):
        self.words.append(words)

    def picture(self, picture, centre, *rest, **more):
        if picture is art.hunter:
            self.hunters.append(centre)


def test_a_bounce_goes_to_the_edge_first_and_says_so():
    game, canvas = episode("treasure", layout="S.T\n..."), Recorder()
    game.move(UP)
    for phase in (0, 0.5, 1):
        TREASURE_LOOK.renderer().draw(canvas, canvas.area, game.world, phase)
    start, middle, end = (y for _, y in canvas.hunters)
    assert middle < start < end
    assert "bounced off the edge" in canvas.words


@pytest.mark.parametrize(
    ("move", "moment"),
    [(UP, Moment.PIRATE), (RIGHT, Moment.COINS), (DOWN, Moment.BUMP), (LEFT, Moment.FALL)],
)
def test_each_tile_has_its_moment(move, moment):
    game = episode("treasure", layout=".P.\nCS$\n.#T")
    game.move(move)
    assert TREASURE_LOOK.moment(game.world) is moment


def drawn_with_the_optimum(setup, overlay):
    best, canvas, game = solve(setup), Recorder(), episode("treasure", layout=setup.layout)
    insight = Insight(setup, game.world, game.state, optimal_run(best).q, lambda: best)
    return overlays_for(setup)[overlay].draw(canvas, canvas.area, insight), canvas.words


def test_it_opens_on_four_values_a_square():
    setup = Setup.choose("treasure", "four-by-three")
    _, words = drawn_with_the_optimum(setup, opening_overlay(setup))
    assert len(words) == 9 * 4
    assert {"0.958", "0.745", "0.428"} <= {*words}


def test_the_optimum_overlay_judges_moves_at_the_agents_own_gamma():
    setup = Setup.choose("treasure", settings={"gamma": 0.3}, layout="$S....T\n#######")
    assert "on 0 of 5 squares" in drawn_with_the_optimum(setup, "Optimum")[0]


def test_overlays_are_offered_only_for_senses_that_they_know():
    assert not {"Values", "Policy", "Visits", "Optimum"} & {
        *overlays_for(Setup.choose("treasure", "scout"))
    }


@pytest.mark.parametrize(
    ("value", "width", "expected"),
    [
        (0.7453, 4, "0.75"),
        (-11.96, 4, "−12"),
        (-0.0001, 4, "0"),
        (92.5, 3, "92"),
        (12345, 4, "12k"),
    ],
)
def test_numbers_are_rounded_to_fit_their_square(value, width, expected):
    assert short(value, width) == expected
