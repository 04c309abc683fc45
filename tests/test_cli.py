import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import pandas as pd
import pytest

from qarcade.cli import main
from qarcade.storage import saves
from qarcade.training import evaluation
from tests.helpers import ROOT, learned, python, trained


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(line):
        main([*line.split(), "--saves", "kept", "--json"])
        return json.loads(capsys.readouterr().out)

    return run


def test_train_continues_in_place_as_the_c_program_does(cli, tmp_path):
    cli("train snake --steps 3000 --seed 5 -s .")
    second = cli("train snake --steps 2e3 -l ./snake.qtable -s .")
    assert (second["steps"], second["file"]) == (2000, "snake.qtable")
    assert (tmp_path / "snake.qtable").read_bytes() == learned(trained("snake", steps=5000, seed=5))
    assert saves.load(tmp_path / "snake.backup-1.qtable").run.steps == 3000


def test_without_a_path_train_keeps_an_autosave(cli, tmp_path):
    report = cli("train trail --episodes 40")
    assert report["episodes"] == saves.load(tmp_path / report["file"]).run.episodes == 40
    assert (tmp_path / report["file"]).parent == tmp_path / "kept" / "autosave"


def test_seconds_is_a_budget_too(cli):
    assert cli("train snake --seconds 0.05")["steps"] > 0


def test_results_stream_every_game_to_a_new_file(cli, tmp_path):
    cli("train treasure --episodes 300000 --results out")
    cli("train trail --episodes 500 --results out")
    many, trail = (pd.read_csv(tmp_path / f"out/training_results_0{n}.csv") for n in (0, 1))
    assert list(many) == ["episode", "steps", "score", "return", "epsilon", "result", "outcome"]
    assert list(many.episode) == list(range(1, 300_001))
    assert ((many.result == "win") == (many.outcome == "found")).all()
    assert (trail.survived_days == trail.steps).all()
    assert (trail.distance == trail.score).all()
    assert {"starved", "hunting_injury"} <= set(trail.outcome)


def test_eval_reads_the_preset_from_the_file_and_can_change_the_world(cli, tmp_path):
    (tmp_path / "a.map").write_text("S..\n.PT\n")
    (tmp_path / "b.map").write_text("S#.\n.#T\n")
    cli("train treasure --map a.map --steps 9000 -s a.qtable")
    assert cli("eval treasure -l a.qtable --episodes 7 --seed 3") == {
        **{"episodes": 7, "mean_score": 98, "max_score": 98, "mean_return": 98, "mean_steps": 3},
        **{
            "win_rate": 1,
            "outcomes": {"found": 7, "robbed": 0, "fell": 0, "timeout": 0, "prize": 0},
        },
        **{"std_return": 0, "changed": {"cols": 3, "rows": 2}},
    }
    assert cli("eval treasure -l a.qtable --map b.map")["win_rate"] == 0
    assert cli("eval treasure -l a.qtable --set treasure_reward=10")["mean_score"] == 8


def test_a_loaded_table_can_go_on_under_another_rule(cli, tmp_path):
    cli("train snake --steps 3000 -s .")
    cli("train snake --steps 0 -l snake.qtable --agent dyna-q -s other.qtable")
    run = saves.load(tmp_path / "other.qtable").run
    assert (run.setup.agent.name, run.steps) == ("dyna-q", 3000)
    assert learned(run) == (tmp_path / "snake.qtable").read_bytes()


def test_solve_compare_and_list_report_their_keys(cli):
    best = cli("solve treasure --preset cliff")
    assert [best[key] for key in ("expected_return", "win_rate", "mean_steps")] == [-13, 1, 13]
    rows = cli("compare treasure --preset cliff --vary agent=sarsa,q-learning --seeds 5")["rows"]
    assert [row["value"] for row in rows] == ["sarsa", "q-learning"]
    assert rows[0]["mean_training_return"] > rows[1]["mean_training_return"]
    assert rows[1]["ci_low"] == rows[1]["mean_score"] == rows[1]["ci_high"] == -13
    assert cli("list")["games"]["snake"]["settings"]["cols"]["default"] == 32


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train snake --turbo", "--turbo"),
        ("train snake --set alpha=-1", "alpha must be"),
        ("train snake --set alpha", "KEY=VALUE"),
        ("train snake --steps -5", "steps must be"),
        ("train snake --steps 5 --episodes 5", "only one"),
        ("train snake -s snake.npz", "saved as a .qtable"),
        ("train snake --preset lanes --set cols=7", "even sides"),
        ("eval snake -l missing.qtable", "missing.qtable: No such file"),
        ("train snake --env size=3", "--env is for Gymnasium"),
        ("mark snake missing", "missing: No such file"),
        ("eval snake -l .", "not a file"),
        ("eval snake --episodes 0", "episodes must be"),
        ("solve snake", "no exact optimum"),
        ("compare snake --vary gamma=1 --seeds 5000", "seeds must be"),
        ("solve gym:CartPole-v1", "no exact optimum"),
        ("train gym:Nothing-v0", "has no task"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(cli, capsys, tmp_path, line, cause):
    with pytest.raises(SystemExit) as stop:
        cli(line)
    out, err = capsys.readouterr()
    assert (stop.value.code, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="signals differ")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGHUP"])
def test_ctrl_c_or_a_closed_terminal_stops_cleanly_and_still_saves(tmp_path, stop):
    options = ["--seconds", "500", "-s", tmp_path, "--results", tmp_path, "--json"]
    command = [sys.executable, ROOT / "main.py", "train", "snake", *options]
    heed = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # even if the tests run in nohup
    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=heed) as child:
        while sum(file.stat().st_size for file in tmp_path.glob("*.csv")) < 1000:
            assert child.poll() is None
            time.sleep(0.02)
        child.send_signal(getattr(signal, stop))
        report = json.loads(child.stdout.read())
    assert (child.returncode, report["interrupted"]) == (0, True)
    assert saves.load(tmp_path / "snake.qtable").run.steps == report["steps"]


@pytest.mark.parametrize(
    ("line", "absent"), [("--help", "numpy"), ("list", "numba"), ("eval snake", "pygame")]
)
def test_commands_import_only_what_they_need(line, absent):
    done = python("-X", "importtime", ROOT / "main.py", *line.split())
    assert done.returncode == 0
    assert "qarcade.cli" in done.stderr
    assert absent not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_points_to_train():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    done = python(
        ROOT / "main.py", env={k: v for k, v in os.environ.items() if k not in hidden}, timeout=120
    )
    assert done.returncode == 2
    assert "no display" in done.stderr
    assert "train" in done.stderr


def test_plain_pygame_gets_an_instruction(tmp_path):
    (tmp_path / "pygame.py").write_text("")
    done = python(ROOT / "main.py", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 2
    assert "pip install pygame-ce" in done.stderr


OWN_CODE = """
import random
SETTINGS = {"closer": 0.1}
ACTIONS = "turns"

def state(game):
    x, y = game.head
    side = "=left" if game.apple[0] < x else "right, or level"
    return {"wall": game.is_blocked(x, y - 1), "apple": side, "heading": game.heading}

def choose(values, settings):
    return random.randrange(3)

def update(q, step, settings):
    q[step.state, step.action] += settings.closer * (step.reward + 0.3 - q[step.state, step.action])
"""


def test_an_agent_with_its_own_code_resumes_exactly_and_needs_that_code(cli, tmp_path, capsys):
    (tmp_path / "mine.py").write_text(OWN_CODE)
    cli("train snake --code mine.py --steps 500 -s whole.qtable")
    cli("train snake --code mine.py --steps 300 -s split.npy")
    cli("train snake --code mine.py --steps 200 -l split.npy -s split.qtable")
    whole = (tmp_path / "whole.qtable").read_text()
    assert whole.startswith("wall,apple,heading,left,straight,right\n")
    assert (tmp_path / "split.qtable").read_text() == whole
    with pytest.raises(SystemExit):
        cli("eval snake -l whole.qtable")
    assert "mine.py" in capsys.readouterr().err
    (tmp_path / "alone.csv").write_text(whole)
    cli("train snake --code mine.py --steps 0 -l alone.csv -s again.csv")
    assert (tmp_path / "again.csv").read_text() == whole


def test_new_writes_a_starter_that_trains_and_overwrites_nothing(cli):
    assert cli("new snake mine.py") == {"file": "mine.py"}
    assert cli("train snake --code mine.py --steps 100")["steps"] == 100
    with pytest.raises(SystemExit):
        cli("new trail mine.py")


def test_eval_names_the_rules_that_the_file_brings(cli, capsys):
    cli("train treasure --preset frozen-lake --set slip_chance=0 --set alpha=1 --steps 10 -s .")
    assert cli("eval treasure -l treasure.qtable --episodes 5")["changed"] == {"slip_chance": 0}
    main(["eval", "treasure", "-l", "treasure.qtable", "--episodes", "5"])
    assert "not the preset's own rules: slip_chance=0." in capsys.readouterr().out


def test_setting_epsilon_on_a_loaded_agent_starts_it_again(cli, tmp_path):
    cli("train snake --set epsilon=1 --set epsilon_decay=0.9 --steps 500 -s .")
    cli("train snake -l snake.qtable --set epsilon=1 --steps 0 -s .")
    assert saves.load(tmp_path / "snake.qtable").run.mind.epsilon_now == 1


def test_train_says_how_a_map_was_read_and_when_it_cannot_be_won(tmp_path, capsys):
    (tmp_path / "a.map").write_text("S#.\n.#T\n")
    main(["train", "treasure", "--map", f"{tmp_path}/a.map", "--steps", "9", "-s", str(tmp_path)])
    out, err = capsys.readouterr()
    assert "2 rock" in out
    assert "cannot be reached" in err


@pytest.mark.skipif(os.name != "posix", reason="links need privileges")
def test_odd_names_are_only_names_and_a_link_to_itself_is_a_mistake(cli, tmp_path, capsys):
    assert cli("train snake --steps 5 -s ~old.qtable")["file"] == "~old.qtable"
    assert cli("train snake --steps 5 -l ~old.qtable")["steps"] == 5
    (tmp_path / "loop.qtable").symlink_to("loop.qtable")
    for option in ("-l", "-s"):
        with pytest.raises(SystemExit):
            cli(f"train snake --steps 5 {option} loop.qtable")
        assert "leads back to itself" in capsys.readouterr().err


def test_ctrl_c_that_lands_in_a_callback_from_c_still_stops_the_command(cli, monkeypatch):
    def compiling(*_):
        ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))()
        for _ in range(500):
            time.sleep(0.01)

    monkeypatch.setattr(evaluation, "evaluate", compiling)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(SystemExit) as stop:
        cli("eval snake")
    signal.signal(signal.SIGINT, usual)
    assert stop.value.code == 130
