"""Tables as spreadsheets, pandas and students' scripts write them."""

import gzip
import io
import re
import shutil
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarcade.core.errors import UserError
from qarcade.storage import reading, saves
from qarcade.storage.csv_text import csv_chunks
from tests.helpers import FIXTURES, learned, trained

ACTIONS = ["IDLE", "UP", "DOWN", "LEFT", "RIGHT"]
KINDS = {
    "bare": ("snake", "classic"),
    "numbers": ("trail", "classic"),
    "words": ("treasure", "explorer"),
}
NUMBER = r"-?\d+\.\d+(?:e-\d+)?"
HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "trailing commas": lambda text: text.replace("\n", ",\n"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n,,,,\n\n", 9),
    "title": lambda text: "Zoë's table; run 2, 2026,,\n\n" + text,
    "no last newline": str.rstrip,
    "spaces": lambda text: text.replace(",", " , "),
    "quotes": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    "scientific": lambda text: re.sub(NUMBER, lambda number: f"{float(number[0]):.9E}", text),
    "upper case": str.upper,
    "tabs": lambda text: text.replace(",", "\t"),
    "blanks": lambda text: text.replace(",", "   "),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted decimal commas": lambda text: re.sub(
        NUMBER, lambda n: f'"{n[0].replace(".", ",")}"', text
    ),
}


@cache
def clean(kind):
    return learned(trained(*KINDS[kind], steps=1000)).decode()


def reread(folder, text, name="table.qtable"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return learned(saves.load(folder / name).run).decode()


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_habit_of_saving_changes_nothing(tmp_path, kind, habit):
    assert reread(tmp_path, HABITS[habit](clean(kind))) == clean(kind)


@pytest.mark.parametrize(
    "write",
    [
        lambda frame: frame.to_csv(),
        lambda frame: frame.to_csv(index=False),
        lambda frame: frame.to_csv(header=False),
        lambda frame: frame[[4, 2, 0, 1, 3]].to_csv(),
        lambda frame: frame.sample(frac=1, random_state=0).to_csv(sep=";", decimal=","),
        lambda frame: frame.set_axis(ACTIONS, axis=1)[ACTIONS[::-1]].to_csv(index=False).lower(),
        lambda frame: frame.set_axis(ACTIONS, axis=1)[::-1].to_csv(index_label=False),
        lambda frame: (
            frame.set_axis(ACTIONS, axis=1).assign(state=range(256))[::-1].to_csv(index=False)
        ),
        lambda frame: frame.set_axis([f"Q{n}" for n in range(5)], axis=1).to_csv(index=False),
    ],
)
def test_the_classic_table_comes_back_from_pandas(tmp_path, write):
    frame = pd.read_csv(io.StringIO(clean("bare")), header=None)
    assert reread(tmp_path, write(frame), "table.csv") == clean("bare")


@pytest.mark.parametrize("header", ["", " ".join(ACTIONS)])
def test_the_classic_table_comes_back_from_numpy(tmp_path, header):
    buffer = io.StringIO()
    np.savetxt(buffer, np.loadtxt(io.StringIO(clean("bare")), delimiter=","), header=header)
    assert reread(tmp_path, buffer.getvalue()) == clean("bare")


@given(st.sampled_from(["numbers", "words"]), st.randoms(), st.sampled_from(",;\t "), st.booleans())
def test_rows_and_columns_may_come_in_any_order(tmp_path_factory, kind, chance, mark, index):
    frame = pd.read_csv(io.StringIO(clean(kind)))
    frame = frame[chance.sample(list(frame), len(frame.columns))].sample(frac=1, random_state=1)
    text = frame.to_csv(sep=mark, index=index)
    assert reread(tmp_path_factory.mktemp("any"), text) == clean(kind)


def test_save_as_csv_still_finds_the_side_file(tmp_path):
    saves.save(trained("snake", steps=500), tmp_path / "mine.qtable")
    (tmp_path / "mine.qtable").rename(tmp_path / "mine.csv")
    assert saves.load(tmp_path / "mine.csv").run.steps == 500


BARE = ["1,2,3,4,5"] * 256
NAMED = ["row,column,up,right,down,left", "0,0,1,2,3,4", "0,1,1,2,3,4"]


def with_line(lines, number, text):
    return [*lines[: number - 1], text, *lines[number:]]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "the file is empty"),
        (["Dear diary"], "line 1: this is not a Q-table"),
        (BARE[:100], "line 100: .* 100 of the task's 256 states"),
        (BARE + BARE[:1], "line 257: .*too many"),
        (["1,2,3,4"] * 256, "line 1: .* 4 actions, and Snake has 5"),
        (["0,1,2,3,4", *BARE[1:]], "255 of the task's 256"),
        (with_line(BARE, 256, "1,2"), "line 256: only 2 of 5 cells"),
        (with_line(BARE, 9, "1,2,3,4,5,6"), "line 9: 6 cells"),
        (with_line(BARE, 7, "1,,3,4,5"), "line 7: UP is empty"),
        (with_line(BARE, 1, "one,2,3,4,5"), "line 1: IDLE is 'one'"),
        (with_line(BARE, 7, "1,2,NaN,4,5"), "line 7: DOWN is 'NaN'"),
        (with_line(BARE, 7, "1,2,3,4,1e99"), "line 7: RIGHT is '1e99'"),
        (["IDLE,UP,DOWN,LEFT,SIDEWAYS", *BARE], "line 1: the header must name"),
        ([*NAMED, "0,0,1,2,3,4"], "line 4: this state is already on line 2"),
        ([*NAMED, "-1,0,1,2,3,4"], "line 4: row cannot be '-1'"),
        ([*NAMED, "0,2.5,1,2,3,4"], "line 4: column cannot be '2.5'"),
        ([*NAMED, '1,1,0.5,"1,234",3,4'], "line 4: '1,234' is ambiguous"),
        (["row,column,up,right,down", "0,0,1,2,3"], "line 1: the header has no column left"),
        (NAMED[:1], "line 1: no rows follow"),
        (["x" * 20_000], "longer than the limit"),
    ],
)
def test_a_bad_table_is_refused_with_file_line_and_cause(tmp_path, lines, message):
    with pytest.raises(UserError, match=rf"table\.qtable: .*{message}"):
        reread(tmp_path, "\n".join(lines))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "".join(text.splitlines(keepends=True)[:50]), "line 50: the file is cut off"),
        (lambda text: text[:-3], "cut off"),
        (lambda text: text + "3,9,no,1,2,3\n", "impossible state, as health is at most 5"),
    ],
)
def test_the_side_file_shows_up_cuts_and_impossible_states(tmp_path, damage, message):
    run = trained("trail", steps=2000)
    saves.save(run, tmp_path / "table.qtable")
    with pytest.raises(UserError, match=message):
        reread(tmp_path, damage(learned(run).decode()))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.qtable").open("wb") as file:
        file.truncate(reading.MAX_FILE_BYTES + 1)
    with pytest.raises(UserError, match="the limit is"):
        saves.load(tmp_path / "huge.qtable")


@given(
    st.sampled_from(list(KINDS)), st.integers(0, 3000), st.integers(0, 40), st.binary(max_size=12)
)
def test_any_damage_gives_a_sound_table_or_a_message(tmp_path_factory, kind, at, cut, junk):
    data, path = clean(kind).encode(), tmp_path_factory.mktemp("junk") / "table.qtable"
    path.write_bytes(data[:at] + junk + data[at + cut :])
    try:
        run = saves.load(path).run
    except UserError as error:
        assert str(error).startswith(str(path))
    else:
        run.advance(100)
        assert run.q.is_sound()


SORTS = {
    "by a column": lambda frame: frame.sort_values(1),
    "and rounded": lambda frame: frame.sort_values(4, ascending=False).round(3),
    "upside down": lambda frame: frame[::-1],
}


@pytest.mark.parametrize("sort", SORTS)
@pytest.mark.parametrize("released", [False, True])
def test_a_sorted_classic_table_is_refused(tmp_path, sort, released):
    path = tmp_path / "snake-classic.qtable"
    if released:
        for file in FIXTURES.glob("snake-classic.*"):
            shutil.copy(file, tmp_path)
    else:
        saves.save(trained("snake", steps=20_000), path)
    frame = pd.read_csv(path, header=None)
    (frame * -2).to_csv(path, header=False, index=False)
    assert "edited" in saves.load(path).notes[0]
    SORTS[sort](frame).to_csv(path, header=False, index=False)
    with pytest.raises(UserError, match="sorted or moved"):
        saves.load(path)
    SORTS[sort](frame).to_csv(path)  # with labels, any order will do
    assert np.allclose(saves.load(path).run.q.look_up(range(256)), frame, atol=1e-3)


def test_a_table_may_be_sorted_or_lose_a_row_but_not_half_of_them(tmp_path):
    saves.save(trained("trail", steps=2000), path := tmp_path / "table.qtable")
    frame = pd.read_csv(path)
    by_value = frame.sort_values("hunt")
    by_value.to_csv(path, index=False)
    assert not saves.load(path).notes
    frame.drop(index=5).to_csv(path, index=False)
    assert "edited" in saves.load(path).notes[0]
    for rest in (by_value[: len(frame) // 2], by_value[:-1], frame[len(frame) // 2 :]):
        rest.to_csv(path, index=False)
        with pytest.raises(UserError, match=f"only {len(rest)} of {len(frame)} rows"):
            saves.load(path)


@pytest.mark.parametrize("names", [("a.qtable", "a.qtable.gz"), ("a.qtable.gz", "a.qtable")])
def test_zipping_or_unzipping_keeps_the_side_file(tmp_path, names):
    before, after = (tmp_path / name for name in names)
    saves.save(trained("snake", steps=500), before)
    convert = gzip.compress if after.suffix == ".gz" else gzip.decompress
    after.write_bytes(convert(before.read_bytes()))
    before.unlink()
    for path in (after, tmp_path / f"{before.name}.json"):
        run, notes = saves.load(path)
        assert (run.steps, notes) == (500, [])


def test_a_zip_that_unpacks_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"1,2\n" * 1_000_000))
    with pytest.raises(UserError, match="unpacks to more than"):
        reading.read_bytes(tmp_path / "a.gz", limit=1_000_000)


def test_every_value_comes_back_exactly():
    chance = np.random.default_rng(0)
    # Between 2²⁴ and 10¹¹, a short decimal can lie just halfway between two float32s.
    values = (10 ** chance.uniform(7, 11, 30_000)).astype(np.float32)
    text = b"".join(csv_chunks([values]))
    assert np.array_equal(np.array(text.split(), float).astype(np.float32), values)
