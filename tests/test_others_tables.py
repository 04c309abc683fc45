"""Bare states × actions tables, as other people's programs write them."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from qarcade.core.errors import UserError
from qarcade.storage import saves
from qarcade.storage.hints import Hints
from qarcade.storage.lone_table import GameNeededError
from qarcade.storage.table_save import full_array
from qarcade.training.evaluation import evaluate
from tests.helpers import FIXTURES, learned, trained

CASES, LAKE = FIXTURES / "cases", "gym:FrozenLake-v1"
Q = np.loadtxt(CASES / "bare.txt").astype(np.float32)
ACTIONS = ["left", "down", "right", "up"]
FRAME = pd.DataFrame(Q)
NAMED = FRAME.set_axis(ACTIONS, axis=1)
BY_STATE = dict(enumerate(Q.tolist()))


def opened(path, game=LAKE, preset=None, **hints):
    run, notes = saves.load(path, game, preset, Hints(**hints))
    return full_array(run), " ".join(notes)


def written(folder, contents):
    path = folder / "table"
    if isinstance(contents, np.ndarray):
        np.save(path, contents)
        return path.with_suffix(".npy")
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def as_text(array, pattern):
    return "\n".join(" ".join(pattern % value for value in row) for row in array)


@pytest.mark.parametrize("name", ["bare.txt", "named.csv", "array.npy", "lists.json"])
def test_the_same_policy_in_four_kinds_of_file(name):
    assert np.allclose(opened(CASES / name)[0], Q)


@pytest.mark.parametrize(("game", "preset"), [(LAKE, None), ("treasure", "frozen-lake")])
def test_named_columns_play_on_either_lake(game, preset):
    run = saves.load(CASES / "named.csv", game, preset).run
    # 72.98% within Gymnasium's 100 steps. Our own lake allows more.
    assert 0.72 < evaluate(run.setup, run.q, 20_000).win_rate < (0.74 if game == LAKE else 0.84)


WAYS = {
    "pandas": FRAME.to_csv(),
    "no index": FRAME.to_csv(index=False),
    "no header": FRAME.to_csv(header=False),
    "two indexes": FRAME.reset_index().to_csv(),
    "read and written again": FRAME.reset_index(names="Unnamed: 0").to_csv(),
    "the state last": FRAME.add_prefix("a").assign(s=range(16))[::-1].to_csv(index=False),
    "shuffled": NAMED[ACTIONS[::-1]].sample(frac=1, random_state=0).to_csv(),
    "numbered columns in any order": FRAME.add_prefix("a").iloc[:, ::-1].to_csv(),
    "Spanish": FRAME.set_axis(["izquierda", "abajo", "derecha", "arriba"], axis=1)
    .rename_axis("estado")
    .to_csv(sep=";", decimal=","),
    "Russian, on Windows": FRAME.set_axis(["влево", "вниз", "вправо", "вверх"], axis=1)
    .rename_axis("состояние")
    .to_csv()
    .encode("cp1251"),
    "Chinese": FRAME.set_axis([*"左下右上"], axis=1).to_csv(index=False).encode("utf-16"),
    "initials": FRAME.set_axis([*"LDRU"], axis=1)[[*"UDLR"]].to_csv(),
    "arrows": FRAME.set_axis([*"←↓→↑"], axis=1)[[*"↑↓←→"]].to_csv(),
    "Q(action)": NAMED.add_prefix("Q(").add_suffix(")").iloc[:, ::-1].to_csv(),
    "a best column": NAMED.assign(best=NAMED.idxmax(axis=1), value=Q.max(axis=1)).to_csv(),
    "labels in words": NAMED.rename("State {}".format).to_csv(),
    "R": FRAME.rename(lambda at: at + 1).add_prefix("V").to_csv(index_label=False),
    "row and column": NAMED.set_axis(
        pd.MultiIndex.from_product([range(4)] * 2, names=["row", "col"])
    ).to_csv(),
    "x and y": NAMED.set_axis(pd.MultiIndex.from_product([range(4)] * 2, names=["y", "x"]))
    .swaplevel()
    .to_csv(),
    "a line for each action": FRAME.stack().rename_axis(["state", "action"]).to_csv(),
    "savetxt with an index": as_text(np.column_stack([range(16), Q]), "%.18e"),
    "printed": str(Q),
    "printed frame": NAMED.to_string(),
    "rows × columns × actions": Q.reshape(4, 4, 4),
    "an array with an index": np.column_stack([range(16), Q])[::-1],
    "JSON by state": json.dumps(BY_STATE),
    "JSON by state and action": NAMED.iloc[::-1, ::-1].to_json(orient="index"),
    "JSON by action": NAMED.to_json(),
    "JSON records": NAMED.rename_axis("state").reset_index()[::-1].to_json(orient="records"),
    "JSON by pairs": json.dumps({str(at): float(value) for at, value in np.ndenumerate(Q)}),
    "JSON in a wrapper": json.dumps({"alpha": 0.1, "q_table": Q.tolist()}, indent=2),
    "JSON with numbers as text": json.dumps([[*row] for row in Q], default=str),
    "pasted from a chat": f"```csv\n{NAMED.to_csv()}```\n",
    "JSON grid": json.dumps(Q.reshape(4, 4, 4).tolist()),
}


@pytest.mark.parametrize("way", WAYS)
def test_any_usual_way_of_writing_gives_the_same_table(tmp_path, way):
    assert np.allclose(opened(written(tmp_path, WAYS[way]))[0], Q)


@pytest.mark.parametrize(
    ("way", "note"),
    [
        ("Spanish", "izquierda, abajo, derecha, arriba are taken as left, down, right, up"),
        ("R", "numbered from 1"),
        ("rows × columns × actions", "rows × columns × actions"),
    ],
)
def test_what_had_to_be_assumed_is_said(tmp_path, way, note):
    assert note in opened(written(tmp_path, WAYS[way]))[1]


def test_values_that_happen_to_rise_are_no_index(tmp_path):
    rising = np.arange(64).reshape(16, 4)
    for contents in (rising, as_text(rising + 1, "%d")):
        assert np.ptp(opened(written(tmp_path, contents))[0] - rising) == 0


def test_a_table_may_leave_out_the_states_that_it_never_met(tmp_path):
    met = {state: row for state, row in BY_STATE.items() if any(row)}
    values, notes = opened(written(tmp_path, json.dumps(met)))
    assert np.allclose(values, Q)
    assert "11 of the task's 16 states" in notes


@pytest.mark.parametrize(
    ("name", "game", "preset", "message"),
    [
        ("bare.txt", "treasure", "frozen-lake", "order of its actions is unknown .ours is up, r"),
        ("wrong_task.csv", "gym:FrozenLake8x8-v1", None, "16 of the task's 64 states"),
        ("index_as_value.csv", "snake", None, "it has 4 actions, and Snake has 5"),
        ("array.npy", "gym:Taxi-v4", None, "is 16 × 4, but gym:Taxi-v4 .*needs 500 × 6"),
        ("lists.json", "trail", "classic", "not numbered, so its table needs the columns miles"),
    ],
)
def test_a_table_that_does_not_fit_is_told_why(name, game, preset, message):
    with pytest.raises(UserError, match=f"{name}: .*{message}"):
        saves.load(CASES / name, game, preset)


def test_a_dict_by_observation_loads_for_a_task_with_several_facts(tmp_path):
    by_hand = {"(20, 10, False)": [0.4, -0.9], "(np.int64(12), 2, 1)": [-0.3, 0.1]}
    values, _ = opened(written(tmp_path, json.dumps(by_hand)), "gym:Blackjack-v1")
    assert np.allclose([values[20, 10, 0], values[12, 2, 1]], list(by_hand.values()))
    with pytest.raises(UserError, match="order of its states is in doubt"):
        opened(written(tmp_path, values.reshape(-1, 2)), "gym:Blackjack-v1")


def test_a_table_of_no_known_shape_needs_its_game():
    with pytest.raises(GameNeededError):
        saves.load(CASES / "bare.txt")


def test_the_order_of_actions_can_be_given():
    values, _ = opened(CASES / "bare.txt", "treasure", "frozen-lake", actions=ACTIONS)
    assert np.allclose(values, NAMED[["up", "right", "down", "left"]])
    with pytest.raises(UserError, match="must name each of up, right, down, left once"):
        opened(CASES / "bare.txt", "treasure", "frozen-lake", actions=["up"] * 4)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (Q.T, "4 × 16, but .* look swapped"),
        (Q.reshape(2, 8, 4), "order of its states is in doubt"),
        (Q[:, 0], "a single list of 16 numbers"),
        (np.where(Q > 0.7, np.nan, Q), r"\[14, 1\] is nan"),
        (np.column_stack([range(16), Q[:, :3]]), "it has 3 actions"),
        (FRAME.iloc[:, :3].sample(frac=1, random_state=0).to_csv(header=False), "it has 3 actions"),
        (NAMED.rename(columns={"left": "up", "up": "stay"}).to_csv(), "the header must name"),
        (np.column_stack([Q[:, :3], range(16)]), "it has 3 actions"),
        (
            "# columns: up, down, left, right\n" + as_text(Q, "%f"),
            "line 1: the order of its actions",
        ),
        (NAMED.rename({15: 99}).to_csv(), "line 17: .* has no state 99"),
        (NAMED.rename({15: 2}).to_csv(), "line 17: this state is already on line 4"),
        (json.dumps({str(divmod(at, 4)): row for at, row in BY_STATE.items()}), r"or \(x, y\)"),
        (json.dumps([*Q.tolist()[:15], [1, 2]]), "different lengths"),
        (json.dumps(Q.tolist())[:200], "not whole JSON"),
        (json.dumps({"name": "mine"}), "does not number a state"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "array",
)
def test_a_doubt_is_named_and_nothing_is_guessed(tmp_path, contents, message):
    with pytest.raises(UserError, match=message):
        opened(written(tmp_path, contents))


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("pack", [pickle.dumps, lambda trap: np.array([trap], object)])
def test_nothing_is_ever_unpickled(tmp_path, pack):
    with pytest.raises(UserError, match="could run code"):
        opened(written(tmp_path, pack(Trap(tmp_path / "sprung"))))
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    ("game", "preset", "shape"),
    [
        ("gym:Taxi-v4", None, (500, 6)),
        ("snake", "classic", (256, 5)),
        ("treasure", "cliff", (48, 4)),
        ("treasure", "classic", (4,) * 9),
        ("trail", "classic", None),
    ],
)
def test_any_table_can_be_saved_as_npy(tmp_path, game, preset, shape):
    run, path = trained(game, preset, steps=300), tmp_path / "q.npy"
    saves.save(run, saves.destination(path, run.setup))
    array = np.load(path)
    assert array.shape == shape if shape else array.dtype.names[-3:] == ("rest", "hunt", "travel")
    resumed, notes = saves.load(path)
    assert (learned(resumed), resumed.steps, notes) == (learned(run), 300, [])

    (tmp_path / "q.npy.json").unlink()
    actions = run.setup.senses.space.actions
    alone, states = (
        saves.load(path, game, preset, Hints(actions=actions)).run,
        run.q.experience()[0],
    )
    assert np.array_equal(alone.q.look_up(states), run.q.look_up(states))


def test_a_saved_array_has_the_squares_row_by_row(tmp_path):
    run = trained("treasure", "cliff", steps=1)
    saves.save(run, tmp_path / "q.npy")
    assert np.flatnonzero(np.ptp(np.load(tmp_path / "q.npy"), axis=1)).tolist() == [36]
