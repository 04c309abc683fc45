import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qarcade.core.errors import UserError
from qarcade.games import find_game
from qarcade.games.treasure.map_text import tidy
from qarcade.games.treasure.maps import describe, read_back, route_lengths, warn
from qarcade.storage.maps import read_map
from qarcade.training.setup import Setup
from tests.helpers import FIXTURES


def case(name):
    return read_map(FIXTURES / "cases" / name, find_game("treasure"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("open_floor.txt", "S....T\n..##.."),
        ("walled_maze.txt", "#######\n#S..#.#\n#.#.#.#\n#.#..T#\n#######"),
        ("letters.txt", "S..#.\n.#...\n.#.#T"),
        ("desc.txt", "S.H\n...\nH.T"),
        ("goals.txt", "T.S...T\n......."),
        ("starts.txt", "S...\n..#T\nS..."),
    ],
)
def test_other_peoples_maps_are_read(name, expected):
    assert case(name) == expected


@pytest.mark.parametrize(
    "typed",
    [
        "s.p\n#ft",
        "S . P\r\n\r\n# . G\r\n",
        "\nS,.,P,\n#,.,T,\n",
        '"S";".";"P"\n"#";".";"T"',
        "  S.P \n\t#. T",
        "S P\nX.T",
        "S,,P\n\n  \nW,,G\n",
        "S\t\tP\n%\t\tG\n",
        "desc = [\n    'SFP',\n    '*FG',\n]\n",
        '[["S", "", "P"], ["#", ".", "T"]]',
        "S.P\n#.T\nwind 000",
    ],
)
def test_maps_are_read_as_people_type_them(typed):
    assert tidy(typed) == "S.P\n#.T"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("S P\n# T", "SP\n#T"),  # spaced out
        ("  SP\n  #T", "SP\n#T"),
        ("S,P,\n#,T,", "SP\n#T"),
        ("S  G\n ##", "S..T\n.##."),  # an editor dropped the last space
        ("S# \n   \n #G", "S#.\n...\n.#T"),
        ("S,,\n,,\n,#,G\n,,", "S..\n...\n.#T\n..."),
        ("  ####\n\n  #S #\n  # G#  \n  ####", "####\n#S.#\n#.T#\n####"),
        ("# # # # #\n# S   G #\n# # # # #", "#####\n#S.T#\n#####"),
        ("S.$\n..T\nWind: 0, 1, 2", "S.$\n..T\nwind 012"),
    ],
)
def test_gaps_are_floor_only_where_they_must_be(typed, expected):
    assert tidy(typed) == expected


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.data())
def test_a_map_with_dots_reads_the_same_however_it_is_padded(data):
    width, height = data.draw(st.integers(2, 5)), data.draw(st.integers(2, 4))
    others = data.draw(
        st.text(".P#CH$ST", min_size=width * height - 3, max_size=width * height - 3)
    )
    letters = "".join(data.draw(st.permutations("ST." + others)))
    plain = "\n".join(letters[at : at + width] for at in range(0, len(letters), width))
    padding = st.sampled_from(["", "", " ", "  ", ",", ", ", "\t", ";"])
    assert tidy("".join(data.draw(padding) + letter for letter in plain)) == plain
    assert read_back(Setup.choose("treasure", layout=plain).new_world()) == plain


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("S..\n\n.T", "line 3: 2 tiles, but the first row has 3"),
        ("...\n..T", "no start"),
        ("S..\n..X", "no treasure .* X is read as a wall"),
        ("S..\n.QT", "line 2: 'Q' is not"),
        (" \n", "empty"),
        ("S" + "." * 64 + "\nT" + "." * 64, "2 to 64"),
        ("S   G\n  #  ", "may be floor or may only keep the tiles apart"),
        ("S  #\n\n#  G", "line 2 is empty"),
        ("+--+\n|SG|\n+--+", "lines between its squares"),
        ('["SF", "FG"', "looks like a list"),
        ("S.\n.T\nwind 012", "line 3: the wind needs one digit for each of 2"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(typed, message):
    with pytest.raises(UserError, match=message):
        tidy(typed)


@pytest.mark.parametrize(("name", "kind"), [("numbers.csv", "numbers"), ("pacman.lay", "Pac-Man")])
def test_an_ambiguous_file_is_told_its_kind_and_our_letters(name, kind):
    with pytest.raises(UserError, match=f"{name}: this looks like .*{kind}.*# for a wall"):
        case(name)


def test_a_map_is_described_by_its_size_and_its_tiles():
    assert describe(case("pit.txt")) == (
        "The map is 5×2, with 1 start, 1 treasure, 6 free squares and 2 pirates."
    )


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (case("no_route.txt"), "The treasure cannot be reached from the start."),
        (case("pit.txt"), ""),  # past a pirate
        ("S#S\n.#T", "The treasure cannot be reached from 1 of the 2 starts."),
        ("...\nS.T\nwind 111", "The treasure cannot be reached from the start."),
    ],
)
def test_a_treasure_out_of_reach_is_reported(layout, expected):
    assert warn(layout) == expected


def test_the_safe_route_avoids_pirates():
    assert route_lengths("SPT\n...") == (4,)
    assert route_lengths(case("pit.txt")) == (0,)
