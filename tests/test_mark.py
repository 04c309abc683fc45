import json
import shutil

import numpy as np
import pandas as pd
import pytest

import qarcade
from qarcade.cli import main
from tests.helpers import FIXTURES

CASES, LAKE = FIXTURES / "cases", "gym:FrozenLake-v1"


@pytest.fixture
def hand_ins(tmp_path):
    folder = tmp_path / "class"
    (folder / "zoë").mkdir(parents=True)
    for name in ("bare.txt", "named.csv", "lists.json", "index_as_value.csv"):
        shutil.copy(CASES / name, folder)
    shutil.copy(CASES / "array.npy", folder / "zoë" / "q.npy")
    np.savetxt(folder / "=1+1.csv", np.zeros((16, 4)), delimiter=",")
    (folder / "empty.csv").touch()
    (folder / ".DS_Store").touch()
    return folder


def marked(capsys, *arguments):
    main(["mark", *map(str, arguments), "--json"])
    return json.loads(capsys.readouterr().out)


def test_a_class_is_ranked_on_the_same_games_and_broken_files_get_a_reason(hand_ins, capsys):
    rows = marked(capsys, LAKE, hand_ins)["rows"]
    assert [row["file"] for row in rows] == [
        *("bare.txt", "lists.json", "named.csv", "zoë/q.npy", "=1+1.csv"),
        *("empty.csv", "index_as_value.csv"),
    ]
    best, untrained, empty, wrong = rows[0], *rows[4:]
    assert all(
        {**row, "file": "", "note": ""} == {**best, "file": "", "note": ""} for row in rows[:4]
    )
    wins = best["win_rate"]
    assert wins == best["mean_return"] == pytest.approx(0.7298, abs=0.02)
    assert best["std_return"] == pytest.approx((wins * (1 - wins)) ** 0.5, abs=1e-3)
    # It goes left in state 2, which is best at the γ of 0.95 that made it, but not at 0.99.
    assert (best["wrong_states"], untrained["wrong_states"], best["error"]) == (1, 11, None)
    assert marked(capsys, LAKE, hand_ins, "--set", "gamma=0.95")["rows"][0]["wrong_states"] == 0
    assert (empty["error"], empty["mean_return"]) == ("the file is empty", None)
    assert "16 × 4" in wrong["error"]


def test_the_export_has_no_formula_and_is_not_marked_itself(hand_ins, capsys):
    for _ in range(2):
        main(
            ["mark", LAKE, str(hand_ins), "--episodes", "50", "--out", str(hand_ins / "marks.csv")]
        )
    assert "Not marked, empty.csv: the file is empty" in capsys.readouterr().out
    frame = pd.read_csv(hand_ins / "marks.csv")
    assert len(frame) == 7
    assert "'=1+1.csv" in set(frame.file)


def test_a_file_cannot_bring_its_own_rules(tmp_path, capsys):
    (tmp_path / "easy.map").write_text("ST\n..\n")
    lake = {"preset": "frozen-lake", "steps": 20_000}
    cheats = {
        "no slipping": {"slip_chance": 0, "initial_value": 1},
        "rich": {"treasure_reward": 1000},
        "own map": {"map": tmp_path / "easy.map"},
    }
    for name, settings in cheats.items():
        agent = qarcade.train("treasure", **lake, **settings)
        assert agent.evaluate(200).mean_return > 0.9
        agent.save(tmp_path / "class" / f"{name}.qtable")
    qarcade.train("snake", steps=10).save(tmp_path / "class" / "snake.qtable")
    report = marked(capsys, "treasure", tmp_path / "class", "--episodes", 500)
    *scored, snake = report["rows"]
    assert (report["preset"], report["changed"], len(scored)) == ("frozen-lake", {}, 3)
    assert all(row["mean_return"] == row["win_rate"] < 0.87 for row in scored)
    assert "an agent for snake" in snake["error"]


def test_a_game_with_no_optimum_is_marked_all_the_same():
    [row] = qarcade.mark("snake", FIXTURES / "snake-classic.qtable", episodes=20)
    assert (row.wrong_states, row.error) == (None, None)
    assert row.mean_score == qarcade.load(FIXTURES / row.file).evaluate(20).mean_score
