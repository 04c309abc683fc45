import base64
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from qarcade.agents import AGENTS
from qarcade.core.errors import UserError
from qarcade.storage import run_state, saves
from qarcade.training.evaluation import evaluate
from tests.helpers import FIXTURES, PRESETS, learned, same_curve, trained

# Few steps run as plain Python, but each network is a compile, so one stands for all.
EVERY_AGENT = [(*pair, None) for pair in PRESETS if not pair[1].startswith("dqn-")]
EVERY_AGENT += [
    (*pair, rule)
    for pair in (("treasure", "frozen-lake"), ("trail", "classic"))
    for rule in AGENTS
    if rule != "dqn"
]


def saved(run, folder):
    path = saves.destination(folder, run.setup)
    saves.save(run, path)
    return path


@pytest.mark.parametrize(("game", "preset", "agent"), EVERY_AGENT)
def test_save_load_and_continue_equals_an_unbroken_run(tmp_path, game, preset, agent):
    resumed, notes = saves.load(saved(trained(game, preset, agent, steps=201), tmp_path))
    resumed.advance(150)
    unbroken = trained(game, preset, agent, steps=351)
    assert learned(resumed) == learned(unbroken)
    assert same_curve(resumed, unbroken)
    assert not notes


@given(
    arrays(
        np.float32, (256, 5), elements=st.floats(width=32, allow_nan=False, allow_infinity=False)
    )
)
def test_any_values_survive_the_c_programs_layout(tmp_path_factory, values):
    run = trained("snake", steps=0)
    run.q = run.q.with_states(range(256))
    run.q.values[1:257] = values
    path = saved(run, tmp_path_factory.mktemp("table"))
    lines = path.read_bytes().splitlines(keepends=True)
    assert len(lines) == 256
    assert all(len(line) < 100 and line.count(b",") == 4 for line in lines)
    assert np.array_equal(saves.load(path).run.q.look_up(range(256)), values)
    assert np.array_equal(pd.read_csv(path, header=None).to_numpy(np.float32), values)


def test_a_table_with_a_header_has_a_row_for_each_visited_state(tmp_path):
    run = trained("trail", steps=5000)
    frame = pd.read_csv(saved(run, tmp_path))
    assert list(frame) == ["food", "health", "food_will_last", "rest", "hunt", "travel"]
    assert len(frame) == len(run.q.experience()[0])


def test_without_its_side_file_a_table_loads_with_no_exploring(tmp_path):
    run = trained("treasure", "compass", steps=5000)
    path = saved(run, tmp_path)
    (tmp_path / "treasure.qtable.json").unlink()
    loaded, [note] = saves.load(path)
    assert (loaded.setup.preset.name, loaded.mind.epsilon_now) == ("compass", 0)
    assert learned(loaded) == learned(run)
    assert "no side file" in note


@pytest.mark.parametrize("agent", ["q-learning", "double-q"])
def test_edits_to_the_csv_count_and_are_noted(tmp_path, agent):
    path = saved(trained("treasure", "cliff", agent, steps=500), tmp_path)
    frame = pd.read_csv(path)
    frame.loc[(frame.row == 3) & (frame.column == 0), "left"] = 123.25
    frame.to_csv(path, index=False)
    run, [note] = saves.load(path)
    assert run.q.look_up(3)[3] == 123.25
    assert "edited" in note


def test_a_file_of_another_game_or_preset_is_refused(tmp_path):
    path = saved(trained("snake", steps=10), tmp_path)
    with pytest.raises(UserError, match="an agent for snake, not for trail"):
        saves.load(path, "trail")
    with pytest.raises(UserError, match="preset classic, not space"):
        saves.load(path, "snake", "space")
    path.write_bytes(learned(trained("snake", "lanes", steps=10)))
    with pytest.raises(UserError, match="its columns are not those"):
        saves.load(path)


def test_a_diverged_network_is_not_scored():
    run = trained("snake", "dqn", steps=0)
    run.q.flat[:] = np.nan
    with pytest.raises(UserError, match="diverged"):
        evaluate(run.setup, run.q, 1)


def test_a_sum_of_tables_opens_without_its_side_file(tmp_path):
    run = trained("treasure", "scout", steps=100)
    (tmp_path / "alone.csv").write_bytes(learned(run))
    loaded = saves.load(tmp_path / "alone.csv").run
    assert (loaded.setup.title, learned(loaded)) == ("treasure scout", learned(run))


def test_a_diverged_agent_never_replaces_a_good_save(tmp_path):
    run = trained("snake", steps=100)
    path = saved(run, tmp_path)
    good = path.read_bytes()
    run.q.values[1] = np.inf
    with pytest.raises(UserError, match="diverged"):
        saves.save(run, path)
    assert path.read_bytes() == good


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "newer Q-Arcade"),
        ({"next_action": 4}, "next_action"),
        ({"open_bucket": 10**6}, "open_bucket"),
        ({"steps": "many"}, "steps"),
        ({"epsilon": float("nan")}, "epsilon"),
        ({"settings": {"patience": 0}}, "patience must be"),
        ({"map": ["S..", "T"]}, "first row has 3"),
        ({"arrays": "AAAA"}, "damaged"),
    ],
)
def test_a_damaged_side_file_is_refused(tmp_path, change, message):
    path = saved(trained("treasure", "dyna-maze", steps=3000), tmp_path)
    side = tmp_path / "treasure.qtable.json"
    side.write_text(json.dumps(json.loads(side.read_text()) | change))
    with pytest.raises(UserError, match=rf"qtable\.json: .*{message}"):
        saves.load(path)


@pytest.mark.parametrize(
    ("name", "value"),
    [("states", 10**9), ("states", 0), ("memory_next_row", 999), ("best_game", 4), ("visits", -1)],
)
def test_no_index_from_a_side_file_is_taken_on_trust(tmp_path, name, value):
    path = saved(trained("treasure", "dyna-maze", steps=3000), tmp_path)
    side = tmp_path / "treasure.qtable.json"
    facts = json.loads(side.read_text())
    parts = run_state.unpack(base64.b64decode(facts["arrays"]))
    parts[name][:] = value
    side.write_text(
        json.dumps(facts | {"arrays": base64.b64encode(run_state.pack(parts)).decode()})
    )
    with pytest.raises(UserError, match=r"impossible value|repeats a state"):
        saves.load(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"replay_state": np.full((100, 13), 9, np.uint8)},
            "replay_state' holds an impossible value",
        ),
        ({"replay_action": np.full(100, 5)}, "replay_action' holds an impossible value"),
        ({"online_w2": np.zeros((3, 3), np.float32)}, "wrong shape"),
        ({"online_b1": np.full(120, np.nan, np.float32)}, "impossible value"),
        ({"run": np.array([{}])}, "damaged"),  # it would need unpickling
    ],
)
def test_a_damaged_network_is_refused(tmp_path, change, message):
    path = saved(trained("snake", "dqn", steps=100), tmp_path)
    np.savez(path, **(run_state.unpack(path.read_bytes()) | change))
    with pytest.raises(UserError, match=rf"snake\.npz: .*{message}"):
        saves.load(path)


@given(
    st.sampled_from(sorted(FIXTURES.glob("*.npz")) + sorted(FIXTURES.glob("*.json"))),
    st.floats(0, 0.99),
)
def test_a_cut_off_file_is_always_refused(tmp_path_factory, source, share):
    folder, data = tmp_path_factory.mktemp("cut"), source.read_bytes()
    main = source.name.removesuffix(".json")
    (folder / main).write_bytes((FIXTURES / main).read_bytes())
    (folder / source.name).write_bytes(data[: int(len(data) * share)])
    with pytest.raises(UserError, match=source.name):
        saves.load(folder / main)


@pytest.mark.parametrize(
    ("name", "steps", "sum_of_values"), json.loads((FIXTURES / "expected.txt").read_text())
)
def test_format_1_files_still_open(name, steps, sum_of_values):
    run, notes = saves.load(FIXTURES / name)
    assert (run.steps, notes) == (steps, [])
    assert run.q.look_up(run.q.experience()[0]).sum() == pytest.approx(sum_of_values, rel=1e-4)
    run.advance(100)
    assert evaluate(run.setup, run.q, 2).episodes == 2
