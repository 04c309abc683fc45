import os
import shutil

import pytest

from qarcade.core.call_graph import fingerprint
from qarcade.core.compiling import Kernel
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from tests.helpers import ROOT, RULES, TABULAR, learned, python, same_curve


def test_loops_that_differ_have_different_fingerprints():
    runs = [Run(Setup.choose(*pair, rule)) for pair in TABULAR for rule in RULES]
    kinds = {(run.setup.senses.sense, run.setup.agent) for run in runs}
    assert len({fingerprint(run.loop.function) for run in runs}) == len(kinds) > 40


def test_the_cache_follows_edits_and_survives_damage(tmp_path):
    shutil.copytree(ROOT / "app", tmp_path / "app")
    shutil.copy(ROOT / "main.py", tmp_path)
    environment = os.environ | {"QARCADE_CACHE": str(tmp_path / "cache")}

    def run(*arguments):
        done = python(tmp_path / "main.py", *arguments, "--saves", tmp_path, env=environment)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def report():
        return run("eval", "snake", "--episodes", 50, "--json")

    assert "1,000 steps" in run("train", "snake", "--steps", 1000)
    assert not list((tmp_path / "cache").glob("**/*.nbc"))  # a small job waits for nothing

    first = report()
    [code] = (tmp_path / "cache").glob("**/*.nbc")
    assert len(str(code.relative_to(tmp_path))) < 90  # Windows allows 260 in all
    built_at = code.stat().st_mtime_ns
    assert (report(), code.stat().st_mtime_ns) == (first, built_at)
    code.write_bytes(code.read_bytes()[:500])
    assert report() == first

    rules = tmp_path / "app/qarcade/games/snake/rules.py"
    source = rules.read_text(encoding="utf-8")
    rules.write_text(source.replace("return snake.death_reward,", "return -777.0,"), "utf-8")
    assert '"mean_return": -77' in report()


@pytest.mark.parametrize(
    ("game", "preset", "rule", "steps"),
    [
        ("snake", "classic", "q-learning", 1500),
        ("snake", "space", "q-learning", 100),
        ("trail", "classic", "double-q", 1500),
        ("treasure", "compass", "dyna-q", 600),
    ],
)
def test_machine_code_can_be_taken_up_at_any_step(game, preset, rule, steps):
    compiled, late = (Run(Setup.choose(game, preset, rule)) for _ in range(2))
    compiled.prepare()
    compiled.advance(2 * steps)
    late.loop = Kernel(late.loop.function)
    late.loop.at_once = late.loop.function
    late.advance(steps)
    late.loop = compiled.loop
    late.advance(steps)
    assert learned(late) == learned(compiled)
    assert same_curve(late, compiled)
