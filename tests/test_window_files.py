import numpy as np
import pandas as pd
import pygame
import pytest

from qarcade.storage import marking, saves, tidying
from qarcade.storage.catalog import entries_if_any
from qarcade.training.setup import Setup
from qarcade.ui import session
from tests.driver import Driver
from tests.helpers import learned, trained


def train_a_little(app, game="snake"):
    app.start(game)
    app.pause()
    app.worker.submit(lambda run: run.advance(1500)).result()
    return learned(app.worker.copy)


def autosaves(app):
    return entries_if_any(app.shell.folder / "autosave")


def quit_by_the_cross(app):
    app.post(pygame.QUIT)
    app.settle()


@pytest.mark.parametrize("name", ["plain", "Zoë & R&D <b>run<img> 1.5"])
def test_save_asks_before_replacing_and_load_brings_it_back(app, name):
    table, path = train_a_little(app), app.shell.folder / f"{name}.qtable"
    for asks in (False, True):
        app.key(pygame.K_s, pygame.KMOD_LCTRL)
        app.type(name)
        app.key(pygame.K_RETURN)
        assert (app.dialog is not None) == asks
    assert path.name in app.dialog.words
    app.click("Replace")
    assert path.read_bytes() == table

    app.click("Reset")
    app.click("Load")
    app.until(lambda: path.name in app.names())
    app.click(path.name)
    app.click("Load")
    assert learned(app.worker.copy) == table


def test_typing_a_name_does_not_trigger_shortcuts(app):
    train_a_little(app)
    app.click("Save")
    app.key(pygame.K_h)
    app.key(pygame.K_SPACE)
    assert (app.screen.play, app.screen.paused) == (None, True)


def test_a_dropped_file_opens_in_its_own_game(app, tmp_path):
    saves.save(trained("trail", "classic", steps=9000), tmp_path / "far.qtable")
    app.drop(tmp_path / "far.qtable")
    assert app.screen.session.setup.title == "trail classic"
    assert app.worker.snapshot.steps >= 9000


@pytest.mark.parametrize("name", ["trail.qtable", "missing.qtable", "junk.qtable"])
def test_a_bad_file_gets_a_message_and_the_agent_stays(app, tmp_path, name):
    saves.save(trained("trail", steps=10), tmp_path / "trail.qtable")
    (tmp_path / "junk.qtable").write_text("1,2\n3")
    table = train_a_little(app)
    app.click("Load")
    app.type(str(tmp_path / name))
    app.key(pygame.K_RETURN)
    assert name in app.dialog.words
    assert app.worker.submit(learned).result() == table


@pytest.mark.parametrize("clicks", [["Reset"], ["classic", "lanes"]])
def test_a_replaced_run_is_autosaved_and_can_be_undone(app, clicks):
    table = train_a_little(app)
    for name in clicks:
        app.click(name)
    assert app.worker.snapshot.steps == 0
    app.until(lambda: autosaves(app))
    (autosave,) = autosaves(app)
    app.click("Undo")
    assert learned(app.worker.copy) == table == autosave.path.read_bytes()


def test_it_autosaves_at_intervals(app, monkeypatch):
    monkeypatch.setattr(session, "AUTOSAVE_SECONDS", 0.05)
    app.start("trail")
    app.until(lambda: any((entry.steps or 0) > 0 for entry in autosaves(app)))
    assert len(autosaves(app)) == 1


def test_quitting_autosaves_and_continue_goes_on(tmp_path):
    first = Driver(tmp_path)
    first.shell.save_paths = {"snake": str(tmp_path / "named.qtable")}
    table, steps = train_a_little(first), first.worker.snapshot.steps
    quit_by_the_cross(first)
    assert not first.window.is_open
    first.window.close()
    assert (tmp_path / "named.qtable").read_bytes() == table

    second = Driver(tmp_path)
    second.until(lambda: "Continue" in second.names())
    second.click("Continue")
    second.pause()
    run = second.worker.copy
    assert run.steps >= steps
    assert learned(run) == learned(trained("snake", steps=run.steps))
    second.window.close()


def test_if_the_last_autosave_fails_it_asks_before_quitting(app):
    app.shell.folder.write_text("a file stands where the folder should be")
    train_a_little(app)
    quit_by_the_cross(app)
    assert app.window.is_open
    app.click("Quit anyway")
    assert not app.window.is_open


def test_export_results_writes_every_recent_game(app):
    train_a_little(app, "trail")
    app.click("Results")
    app.click("Export results")
    assert (
        len(pd.read_csv(app.shell.folder / "training_results_00.csv"))
        == app.worker.snapshot.episodes
    )


def browse_to(app, name):
    app.click("Browse…")
    app.until(lambda: name in app.names())
    app.click(name)


def test_a_save_is_renamed_deleted_and_brought_back_whole(app):
    folder, run = app.shell.folder, trained("trail", steps=500)
    folder.mkdir()
    for name in ("one", "taken"):
        saves.save(run, folder / f"{name}.qtable")
    browse_to(app, "one.qtable")
    app.click("Rename")
    for name, refused in (("taken", True), ("../up", True), ("Zoë 1.5", False)):
        if app.dialog.title != "Rename":
            app.click("Rename")
        app.type(name)
        app.key(pygame.K_RETURN)
        assert (app.dialog.title == "That did not work") == refused
        if refused:
            app.key(pygame.K_RETURN)
    app.click("Delete")
    assert [entry.path.name for entry in entries_if_any(folder)] == ["taken.qtable"]
    app.click("Undo delete")
    back = saves.load(folder / "Zoë 1.5.qtable").run
    assert (back.steps, learned(back)) == (500, learned(run))
    assert list((folder / "deleted").iterdir()) == []


def test_deleting_and_restoring_never_replace_another_save(tmp_path):
    path, gone = tmp_path / "a.qtable.gz", []
    for steps in (10, 20):
        saves.save(trained("trail", steps=steps), path)
        gone.append(tidying.delete(path))
    saves.save(trained("trail", steps=30), path)
    for each in gone:
        tidying.restore(each)
    assert sorted(entry.steps for entry in entries_if_any(tmp_path)) == [10, 20, 30]


def test_a_games_list_holds_only_its_own_agents(app):
    folder = app.shell.folder
    folder.mkdir()
    for game in ("trail", "snake"):
        saves.save(trained(game, steps=10), folder / f"{game}.qtable")
    (folder / "comparison_00.csv").write_text("gamma,seeds,mean_return\n0.9,3,1.5\n")
    app.click("Load")
    app.until(lambda: "trail.qtable" in app.names())
    assert not {"snake.qtable", "comparison_00.csv"} & set(app.names())
    app.click("Drives")
    app.until(lambda: folder.anchor in app.names())


def test_save_remembers_its_name(app):
    train_a_little(app, "trail")
    app.click("Save")
    app.type("mine")
    app.key(pygame.K_RETURN)
    app.click("Save")
    app.key(pygame.K_RETURN)
    assert "mine.qtable is there already" in app.dialog.words


def test_a_dropped_map_opens_its_game_and_says_how_it_was_read(app, tmp_path):
    (tmp_path / "maze.txt").write_text("S.#.\n.P#T\n")
    app.drop(tmp_path / "maze.txt")
    assert app.screen.session.setup.layout == "S.#.\n.P#T"
    assert all(part in app.shell.notice for part in ("4×2", "1 pirate", "cannot be reached"))


def test_a_bare_table_is_read_for_the_game_on_show(app, tmp_path):
    values = np.arange(48 * 4).reshape(48, 4)
    pd.DataFrame(values, columns=["up", "right", "down", "left"]).to_csv(tmp_path / "q.csv")
    app.start("treasure", "cliff")
    app.drop(tmp_path / "q.csv")
    app.pause()
    assert app.screen.session.setup.preset.name == "cliff"
    assert app.worker.copy.q.values.max() > 180


def test_on_the_menu_a_bare_table_is_asked_for_its_game(app, tmp_path):
    np.savetxt(tmp_path / "q.txt", np.ones((16, 4)))
    app.drop(tmp_path / "q.txt")
    app.type("trail")
    app.key(pygame.K_RETURN)
    assert "16 × 4" in app.dialog.words


def test_dropping_several_saves_ranks_them_as_mark_does(app, tmp_path):
    (folder := tmp_path / "class").mkdir()
    for name, steps in (("early", 30), ("late", 20_000)):
        saves.save(trained("treasure", "cliff", steps=steps), folder / f"{name}.qtable")
    (folder / "broken.qtable").write_text("1,2\n3")
    app.drop(*folder.iterdir())
    paths = marking.hand_ins([folder])
    assert app.dialog.marks == marking.mark(Setup.choose("treasure", "cliff"), paths)
    assert [mark.mean_return for mark in app.dialog.marks[::2]] == [-13, None]
    app.click("Export CSV")
    app.key(pygame.K_RETURN)
    assert len(pd.read_csv(app.shell.folder / "marks.csv")) == 3
    app.click("late.qtable")
    assert app.worker.snapshot.steps >= 20_000

    app.drop(folder / "early.qtable", folder / "early.qtable.json")
    assert (app.dialog, app.worker.snapshot.steps < 20_000) == (None, True)


def test_dropped_code_runs_only_when_allowed_and_its_save_asks_for_it(tmp_path):
    code, mark = tmp_path / "mine.py", tmp_path / "ran"
    code.write_text(f"open({str(mark)!r}, 'w').close()\ndef state(game):\n    return game.health\n")
    first = Driver(tmp_path)
    first.drop(code)
    first.click("trail")
    assert not mark.exists()
    first.click("Run it")
    first.until(lambda: first.screen.session.setup.code and first.worker.snapshot.steps)
    quit_by_the_cross(first)
    first.window.close()
    mark.unlink()

    second = Driver(tmp_path)
    second.until(lambda: "Continue" in second.names())
    second.click("Continue")
    second.click("Find the file")
    second.type("mine.py")
    second.key(pygame.K_RETURN)
    assert not mark.exists()
    second.click("Run it")
    assert second.screen.session.setup.code.name == "mine.py"
    assert second.worker.snapshot.steps > 0
    second.window.close()


def test_a_gymnasium_agent_opens_and_takes_a_bare_table(app, tmp_path):
    saves.save(trained("gym:FrozenLake-v1", steps=300), tmp_path / "lake.qtable")
    np.save(tmp_path / "bare.npy", np.full((16, 4), 7.0))
    app.drop(tmp_path / "lake.qtable")
    assert app.worker.snapshot.steps >= 300
    app.drop(tmp_path / "bare.npy")
    assert app.screen.session.setup.game.name == "gym:FrozenLake-v1"
    assert app.worker.copy.q.values.max() == 7
