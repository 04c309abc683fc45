import os
import shutil

from qarcade.training.loop import frozen_loop, training_loop
from qarcade.training.setup import Setup
from tests.helpers import ROOT, RULES, TABULAR, learned, python, trained


def test_every_specialised_loop_has_a_name_of_its_own():
    setups = [Setup.choose(*pair, rule) for pair in TABULAR for rule in RULES]
    makers = (training_loop, frozen_loop)
    loops = {make(each) for each in setups for make in makers}
    assert len({loop.name for loop in loops}) == len(loops) > 40


def test_the_cache_follows_edits_and_survives_damage(tmp_path):
    shutil.copytree(ROOT / "app", tmp_path / "app")
    shutil.copy(ROOT / "main.py", tmp_path)
    environment = os.environ | {"QARCADE_CACHE": str(tmp_path / "cache")}

    def report():
        done = python(
            tmp_path / "main.py", "eval", "snake", "--episodes", 50, "--json", env=environment
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    first = report()
    [code] = (tmp_path / "cache").glob("*/*/*.nbc")
    built_at = code.stat().st_mtime_ns
    assert (report(), code.stat().st_mtime_ns) == (first, built_at)
    code.write_bytes(code.read_bytes()[:500])
    assert report() == first

    rules = tmp_path / "app/qarcade/games/snake/rules.py"
    source = rules.read_text(encoding="utf-8")
    rules.write_text(
        source.replace("return snake.death_reward,", "return -777.0,"), encoding="utf-8"
    )
    assert '"mean_return": -77' in report()


def test_running_uncompiled_gives_the_same_table(tmp_path):
    for game, preset, rule in [
        ("snake", "classic", "q-learning"),
        ("snake", "space", "q-learning"),
        ("trail", "classic", "double-q"),
        ("treasure", "compass", "dyna-q"),
    ]:
        file = tmp_path / f"{preset}.qtable"
        options = ["--preset", preset, "--agent", rule, "--steps", 600, "-s", file]
        done = python(
            "-W",
            "error::RuntimeWarning",
            ROOT / "main.py",
            "train",
            game,
            *options,
            env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        )
        assert done.returncode == 0, done.stderr
        assert file.read_bytes() == learned(trained(game, preset, rule, steps=600))
