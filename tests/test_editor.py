import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarcade.games.treasure.editing import painted, resized
from qarcade.games.treasure.layout import KINDS, Layout
from qarcade.games.treasure.maps import MAPS
from qarcade.training.setup import Setup
from qarcade.ui.panels.editor import keeping_drawing

OPEN = "S....\n.....\n.....\n....T"


@pytest.fixture
def editing(app, tmp_path):
    (tmp_path / "open.map").write_text(OPEN)
    app.drop(tmp_path / "open.map")
    app.pause()
    app.click("Map")
    return app


def layout(app):
    return app.screen.session.setup.layout


def square(app, row, column):
    size = Layout.of(layout(app))
    return app.place("map", across=(column + 0.5) / size.width, down=(row + 0.5) / size.height)


def test_a_quick_stroke_has_no_gaps_and_is_undone_as_one(editing):
    editing.click("Rock")
    editing.drag(square(editing, 3, 0), square(editing, 0, 3))
    assert layout(editing) == "S.##.\n.##..\n##...\n#...T"
    assert "cannot be reached" in editing.words()
    editing.click("Blank map")
    assert layout(editing) == OPEN
    editing.key(pygame.K_z, pygame.KMOD_LCTRL)
    editing.click("Undo change")
    assert layout(editing) == OPEN


def test_painting_while_paused_shows_a_new_game(editing):
    editing.drag(square(editing, 1, 1))
    world = editing.worker.snapshot.world
    assert (world.over, world.hunter) == (False, world.start)
    assert "Found the treasure" not in editing.words()


def test_the_keyboard_paints_and_resizes(editing):
    editing.tab_to("map")
    for key in (pygame.K_DOWN, pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_RETURN):
        editing.key(key)
    editing.tab_to("Width")
    editing.key(pygame.K_RIGHT)
    editing.click("−", nth=1)
    assert layout(editing) == "S.....\n..P...\n....T."


def test_undo_goes_back_to_a_new_map_every_game(app):
    app.start("treasure", "classic")
    app.pause()
    before = app.screen.session.setup
    app.click("Map")
    app.click("Blank map")
    assert not app.screen.session.setup.values["new_maps"]
    app.click("Undo change")
    assert app.screen.session.setup == before


def test_starts_and_treasures_move_or_multiply_and_wind_goes_round():
    assert painted("S..\n..T", (0, 2), "S") == "..S\n..T"
    assert painted("S..\n..T", (0, 2), "T", several=True) == "S.T\n..T"
    assert painted("S.T\n..T", (0, 2), "$") == "S.$\n..T"
    assert painted("S..\n..T", (1, 2), "#") == "S..\n..T"
    assert painted("S..\n..T", (1, 1), "wind") == "S..\n..T\nwind 010"
    assert painted("S..\n..T\nwind 020", (0, 1), "wind") == "S..\n..T"


def test_the_size_settings_keep_the_drawing_too():
    old = Setup.choose("treasure", layout="S#\nPT\nwind 01")
    assert keeping_drawing(old, old.changed({"cols": 3})).layout == "S#.\nPT.\nwind 010"


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4), st.sampled_from([*KINDS]))),
    st.integers(2, 7),
    st.integers(2, 7),
)
def test_any_editing_leaves_a_map_that_reads(strokes, width, height):
    text = OPEN
    for row, column, brush in strokes:
        text = painted(text, (row, column), brush, several=True)
    text = resized(text, width, height)
    assert MAPS.tidy(text) == text
    assert (Layout.of(text).width, Layout.of(text).height) == (width, height)
