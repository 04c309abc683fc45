import errno
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from qarcade.agents import table
from qarcade.cli import main, training
from qarcade.core.errors import UserError
from qarcade.storage import atomic, autosave, backups, qtable, saves
from qarcade.storage.catalog import entries_if_any, entries_in
from qarcade.training.run import Run
from tests.helpers import ROOT, learned, trained

KILLS = int(os.environ.get("QARCADE_KILLS", 4))
SAVE_FOR_EVER = """
import sys
from pathlib import Path
from qarcade.storage import saves
path = Path(sys.argv[1])
run = saves.load(path).run
while True:
    run.advance(50)
    saves.save(run, path)
    print(run.steps, flush=True)
"""


def assert_whole(path):
    """The table must be the very one that its side file's step count stands for."""
    run, notes = saves.load(path)
    assert not notes
    assert learned(run) == learned(trained("snake", steps=run.steps))
    return run.steps


def test_a_kill_at_a_random_moment_leaves_a_whole_save(tmp_path):
    path, chance = tmp_path / "snake.qtable", random.Random(0)
    saves.save(trained("snake", steps=50), path)
    for _ in range(KILLS):
        command = [sys.executable, "-c", SAVE_FOR_EVER, str(path)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT / "app") as child:
            first = child.stdout.readline()
            time.sleep(chance.uniform(0, 0.04))
            child.kill()
            reported = int([first, *child.stdout][-1])
        assert assert_whole(path) >= reported
        for backup in backups.backups_of(path).values():
            assert_whole(backup)


class Killed(BaseException):
    pass


def test_stopping_dead_before_each_file_operation_leaves_a_whole_save(tmp_path, monkeypatch):
    path, found = tmp_path / "snake.qtable", set()
    saves.save(trained("snake", steps=1000), path)
    for allowed in range(24):
        left, before = iter(range(allowed)), assert_whole(path)

        def dying(operation, left=left):
            def attempt(*args, **options):
                if next(left, None) is None:
                    raise Killed  # and so does every clean-up after it
                return operation(*args, **options)

            return attempt

        with monkeypatch.context() as patch:
            for owner, name in ((Path, "replace"), (Path, "unlink"), (atomic, "_write")):
                patch.setattr(owner, name, dying(getattr(owner, name)))
            try:
                saves.save(trained("snake", steps=before + 100), path)
            except Killed:
                found.add(assert_whole(path) - before)
    assert found == {0, 100}


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EACCES])
@pytest.mark.parametrize("good_writes", range(4))
def test_a_full_or_locked_disk_leaves_the_earlier_save(tmp_path, monkeypatch, code, good_writes):
    path, write, left = tmp_path / "snake.qtable", atomic._write, iter(range(good_writes))
    saves.save(trained("snake", steps=1000), path)

    def failing(file, chunks):
        write(file, chunks)
        if next(left, None) is None:
            file.write_bytes(b"half")
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(atomic, "_write", failing)
    with pytest.raises(UserError, match=os.strerror(code)):
        saves.save(trained("snake", steps=2000), path)
    assert assert_whole(path) == 1000
    assert sorted(file.name for file in tmp_path.iterdir()) == ["snake.qtable", "snake.qtable.json"]


def test_many_short_saves_never_push_out_a_long_one(tmp_path):
    for steps in (900_000, *range(10, 130, 10)):
        saves.save(trained("snake", steps=steps), tmp_path / "snake.qtable")
    kept = [assert_whole(path) for path in backups.backups_of(tmp_path / "snake.qtable").values()]
    assert {900_000, 110} <= set(kept)
    assert len(kept) == backups.KEEP_LATEST + backups.KEEP_LONGEST


def test_short_autosaves_spare_a_long_one_and_anything_named(tmp_path):
    named = tmp_path / autosave.FOLDER / "snake-classic-mine.qtable"
    saves.save(run := trained("snake", steps=1), saves.destination(named, run.setup))
    for steps in (900_000, *range(10, 130, 10)):
        autosave.write(trained("snake", steps=steps), autosave.new_path(tmp_path, run.setup))
    kept = [entry.steps for entry in entries_in(named.parent)]
    assert {1, 900_000, 120} <= set(kept)
    assert len(kept) == 1 + backups.KEEP_LATEST + backups.KEEP_LONGEST


def test_switching_one_runs_rule_pushes_no_other_runs_autosave_out(tmp_path):
    others = [trained("snake", steps=steps, seed=steps) for steps in (10, 20, 30)]
    for run in others:
        autosave.write(run, autosave.new_path(tmp_path, run.setup))
    run = trained("snake", steps=100)
    for rule in ["sarsa", "q-learning"] * 8:
        run = run.relaunched(rule, None)
        run.advance(10)
        autosave.write(run, autosave.new_path(tmp_path, run.setup))
    kept = [entry.steps for entry in entries_in(tmp_path / autosave.FOLDER)]
    assert {10, 20, 30, run.steps} <= set(kept)
    assert len(kept) <= 2 * (backups.KEEP_LATEST + backups.KEEP_LONGEST)


def hold_open(monkeypatch, path, tries):
    """As Windows does, refuse so many times to rename anything over this file."""
    rename, left = Path.replace, iter(range(tries))

    def refusing(source, target):
        if target == path and next(left, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(atomic, "PAUSES", (0, 0, 0))


def test_saving_over_an_open_file_says_so_and_leaves_the_backups(tmp_path, monkeypatch):
    path = tmp_path / "snake.qtable"
    for steps in (10, 20, 30, 40):
        saves.save(trained("snake", steps=steps), path)
    before = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    hold_open(monkeypatch, path, tries=1000)
    for _ in range(8):
        with pytest.raises(UserError, match="close it in the other program"):
            saves.save(trained("snake", steps=50), path)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_brief_lock_is_waited_out(tmp_path, monkeypatch):
    hold_open(monkeypatch, tmp_path / "snake.qtable", tries=2)
    saves.save(trained("snake", steps=50), tmp_path / "snake.qtable")
    assert assert_whole(tmp_path / "snake.qtable") == 50


def test_train_keeps_a_checkpoint_until_it_has_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    folder, found, advance = tmp_path / autosave.FOLDER, [], Run.advance_briefly

    def looking(run, *budget):
        found.extend((entry.steps, run.steps) for entry in entries_if_any(folder))
        advance(run, *budget)

    monkeypatch.setattr(Run, "advance_briefly", looking)
    main(["train", "snake", "--steps", "500", "-s", str(tmp_path), "--saves", str(tmp_path)])
    assert found
    assert all(kept == done for kept, done in found)
    assert assert_whole(tmp_path / "snake.qtable") == 500
    assert not entries_in(folder)


def test_a_table_that_is_stopped_at_its_limit_is_kept_and_opens(tmp_path, monkeypatch, capsys):
    for module in (table, qtable):
        monkeypatch.setattr(module, "MAX_ROWS", 300)
    with pytest.raises(SystemExit):
        main(["train", "trail", "--preset", "classic", "--steps", "1e6", "--saves", str(tmp_path)])
    assert "the agent is kept in" in capsys.readouterr().err
    [entry] = entries_in(tmp_path / autosave.FOLDER)
    run, notes = saves.load(entry.path)
    assert (len(run.q.experience()[0]) >= 300, notes) == (True, [])


def test_a_save_too_large_to_read_back_replaces_nothing(tmp_path, monkeypatch):
    saves.save(trained("snake", steps=10), tmp_path / "snake.qtable")
    monkeypatch.setattr(saves, "MAX_FILE_BYTES", 1000)
    with pytest.raises(UserError, match="the limit"):
        saves.save(trained("snake", steps=20), tmp_path / "snake.qtable")
    assert assert_whole(tmp_path / "snake.qtable") == 10
