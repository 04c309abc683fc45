"""The mistakes that beginners make: each names their file, line and cause, and nothing of ours."""

import pytest

from qarcade.cli import main
from qarcade.core.errors import CodeError
from qarcade.own.code import code_from
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from tests.helpers import ROOT, python

STATE, REWARD = "def state(game):\n    ", "def reward(before, action, after, default):\n    "
CHOOSE, UPDATE = "def choose(values):\n    ", "def update(q, step, settings):\n    "
# A snake must be good to grow long, so mistakes that wait for that come late, from machine code.
CHASE = "x, y = game.head; a, b = game.apple; facts = x < a, x > a, y < b, y > b\n    "

MISTAKES = {
    "syntax": ("def state(game)\n    return 1", 1, "SyntaxError"),
    "import": ("x = 1\nimport nothing_like_it", 2, "No module named"),
    "typo": (STATE + "return game.haed", 2, "game has no 'haed'. Did you mean 'head'?"),
    "name": (STATE + "size = 1\n    return sise", 3, "Did you mean 'size'?"),
    "index": (STATE + "return game.head[2]", 2, "IndexError"),
    "late index": (
        STATE + CHASE + "return facts, (0, 0, 0, 0, 0, 0)[game.length]",
        3,
        "IndexError",
    ),
    "late division": (
        STATE + CHASE + "return facts, 0 // (6 - game.length)",
        3,
        "ZeroDivisionError",
    ),
    "no return": (STATE + "x = game.head", 1, "returned nothing"),
    "late no return": (STATE + CHASE + "if game.length < 6: return facts", 1, "returned nothing"),
    "not called": (STATE + "return game.is_blocked", 1, "brackets"),
    "read-only": (STATE + "game.head = 1", 2, "read-only"),
    "other facts": (STATE + "return game.body", 1, "the same facts every time"),
    "never repeats": ("import random\n" + STATE + "return random.random()", 2, "ever repeats"),
    "never returns": (STATE + "while game.length == 2: pass\n    return game.heading", 2, "never"),
    "arguments": ("def reward(game):\n    return 1", 1, "reward(before, action, after, default)"),
    "misspelt": ("def stat(game):\n    return 1", 1, "Did you mean to name it state?"),
    "reward word": (REWARD + "return 'good'", 1, "must return a number"),
    "reward nan": (REWARD + "return float('nan')", 1, "nan"),
    "action range": (CHOOSE + "return len(values)", 1, "returned 5, but it must return an action"),
    "action value": (CHOOSE + "return max(values)", 1, "from 0 to 4"),
    "setting": (UPDATE + "q[0, 0] = settings.alhpa", 2, "Did you mean 'alpha'?"),
    "returns value": (UPDATE + "return step.reward + 1.0", 1, "must change q itself"),
    "settings": ("x = 1\nSETTINGS = {'a': 'b'}", 2, "must be a number"),
    "actions": ("x = 1\nACTIONS = 'turn'", 2, "'turns'"),
    "exit": (STATE + "raise SystemExit(0)", 2, "SystemExit"),
    "recursion": (STATE + "return state(game)", 2, "RecursionError"),
}


@pytest.mark.parametrize(("source", "line", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_told_in_a_few_lines(tmp_path, capsys, source, line, cause):
    file = tmp_path / "mine.py"
    file.write_text(source)
    with pytest.raises(SystemExit) as stop:
        main(["train", "snake", "--code", str(file), "--steps", "1e6", "--saves", str(tmp_path)])
    told = capsys.readouterr().err
    assert stop.value.code == 2
    assert f"mine.py, line {line}" in told
    assert cause in told
    assert len(told.splitlines()) <= 12
    assert not any(ours in told.replace(str(tmp_path), "") for ours in ("numba", "qarcade", "View"))


def test_what_was_learned_survives_a_mistake():
    broken = []

    def state(game):
        return game.head[len(broken)]

    run = Run(Setup.choose("snake", code=code_from(state=state)))
    run.advance(500)
    before = run.q.values.copy()
    broken += [1, 2]
    with pytest.raises(CodeError, match="IndexError"):
        run.advance(500)
    assert (run.q.values == before).all()
    broken.clear()
    run.advance(500)
    assert run.steps == 1000


def test_a_debugger_can_stop_in_it(tmp_path):
    (tmp_path / "mine.py").write_text(STATE + "if game.hunger == 3: breakpoint()\n    return 1")
    command = ("train", "snake", "--steps", 3, "--code", "mine.py", "--saves", ".")
    done = python(ROOT / "main.py", *command, cwd=tmp_path, input="p game.hunger * 111\nc\n")
    assert "333" in done.stdout
    assert done.returncode == 0
