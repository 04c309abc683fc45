import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pygame
import pytest

from qarcade.cli import main
from qarcade.core.errors import UserError
from qarcade.games.game import Budget
from qarcade.own.code import read_code
from qarcade.storage.comparison_report import ComparisonReport
from qarcade.training import comparison_text
from qarcade.training.evaluation import evaluate, summarise
from qarcade.training.measures import band, range_to_show
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.variants import vary
from qarcade.ui.screens.game import open_run
from tests.helpers import ROOT, trained

GAMMAS = {"gamma": ["0.5", ".9"]}


def compared(varied=GAMMAS, jobs=None, seeds=4):
    comparison = ComparisonReport(vary("snake", varied), seeds, Budget(50_000), jobs)
    comparison.wait()
    return comparison


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (3, 4.303), (10, 2.262), (30, 2.045)])
def test_an_interval_matches_the_tables_of_students_t(count, t):
    samples = np.arange(count)
    margin = t * samples.std(ddof=1) / count**0.5
    expected = (samples.mean(), samples.mean() - margin, samples.mean() + margin)
    assert band(samples) == pytest.approx(expected, abs=2e-3)


def test_the_result_does_not_depend_on_how_runs_are_grouped(monkeypatch):
    alone = compared(jobs=1, seeds=5)
    monkeypatch.setattr("qarcade.training.comparison.LARGE_STEPS", 1)
    paired = compared(jobs=1, seeds=5)
    assert [len(numbers) for _, numbers in paired._groups(1)][:: len(paired.setups)] == [2, 2, 1]
    assert paired.rows() == alone.rows()
    assert np.array_equal([*paired.curves().values()], [*alone.curves().values()])


def test_the_result_does_not_depend_on_the_cores():
    one, many = compared(jobs=1), compared(jobs=5)
    assert one.rows() == many.rows()
    assert np.array_equal(one.curves()[0.9], many.curves()[0.9])


def test_a_row_is_the_mean_of_ordinary_runs():
    runs = [trained("snake", steps=50_000, seed=seed, gamma=0.5) for seed in range(4)]
    row = compared().rows()[0]
    frozen = [evaluate(run.setup, run.q, 100, run.setup.seed) for run in runs]
    for name in ("mean_score", "mean_steps", "mean_return"):
        assert getattr(row, name) == pytest.approx(np.mean([getattr(e, name) for e in frozen]))
    training = [summarise(run) for run in runs]
    assert row.mean_training_return == pytest.approx(np.mean([e.mean_return for e in training]))
    assert row.mean_training_steps == pytest.approx(np.mean([e.mean_steps for e in training]))


def test_a_grid_holds_every_pair_and_is_drawn_in_place():
    grid = compared({"alpha": [0.1, 0.5, 0.3], **GAMMAS}, seeds=2)
    rows = {row.value: row for row in grid.rows()}
    alone = compared({"alpha": [0.5]}, seeds=2).rows()[0]  # 0.9 is the preset's own γ
    assert list(rows) == [(alpha, gamma) for alpha in (0.1, 0.5, 0.3) for gamma in (0.5, 0.9)]
    assert rows[0.5, 0.9] == replace(alone, value=(0.5, 0.9))
    frozen = grid.figure().axes[1]
    assert frozen.images[0].get_array()[1, 1] == pytest.approx(alone.mean_score)
    assert [label.get_text() for label in frozen.get_yticklabels()] == ["0.1", "0.5", "0.3"]


def test_cancelling_stops_an_endless_comparison():
    comparison = ComparisonReport(vary("snake", GAMMAS), 50, Budget(10**13))
    comparison.cancel()
    comparison.wait()
    assert comparison.rows() == []


def test_a_setting_goes_only_to_the_rules_that_have_it():
    variants = vary("snake", {"agent": ["sarsa", "dyna-q"]}, settings={"planning_steps": 9})
    assert [setup.values.get("planning_steps") for setup in variants.setups.values()] == [None, 9]


def test_varying_the_rule_keeps_the_senses():
    table, network = vary("snake", {"agent": ["dqn", "q-learning"]}).setups.values()
    assert table.senses is network.senses is Setup.choose("snake").senses


def test_defaults_that_differ_are_named_until_they_are_held():
    varied = {"preset": ["cliff", "dyna-maze"]}
    assert "gamma" in vary("treasure", varied).other_differences()
    assert "gamma" not in vary("treasure", varied, settings={"gamma": 0.9}).other_differences()


@pytest.mark.parametrize(
    ("varied", "message"),
    [
        ({"gamma": ["0.5", ".5"]}, "twice"),
        ({"gamma": []}, "1 to 12"),
        ({"gamma": 0.5}, "as a list"),
        ({"preset": ["=1+1"]}, "no preset"),
        ({"epsilon": [0.1]}, "both varied and held"),
        ({"gamma": [1], "alpha": [1], "cols": [9]}, "two for a grid"),
    ],
)
def test_bad_values_are_refused(varied, message):
    with pytest.raises(UserError, match=message):
        vary("snake", varied, settings={"epsilon": 0.5})


def test_only_first_games_that_dwarf_the_rest_run_off_the_axis():
    steady = np.linspace(0, 30, 80)
    assert range_to_show([steady]) is None
    low, high = range_to_show([np.r_[-2000, steady[1:] - 50]])
    assert -150 < low < -50 < -20 < high < 0


def test_exports_hold_the_figures_and_never_overwrite(tmp_path):
    comparison = compared()
    table, curves, png, svg = comparison.export(tmp_path, "steps")
    assert list(pd.read_csv(table)["mean_score"]) == pytest.approx(
        [row.mean_score for row in comparison.rows()]
    )
    steps = np.concatenate([band.mean for band in comparison.curves("steps").values()])
    assert list(pd.read_csv(curves)["mean_steps"]) == pytest.approx(steps)
    assert png.read_bytes().startswith(b"\x89PNG")
    assert b"<svg" in svg.read_bytes()
    assert comparison.export(tmp_path)[0].name == "comparison_01.csv"


def test_a_users_name_for_a_setting_stays_text(tmp_path):
    comparison, name = compared(seeds=2), "=SUM(1,$\\x$)<b>"
    comparison.variants = replace(comparison.variants, keys=(name,))
    for file in comparison.export(tmp_path)[:2]:
        assert pd.read_csv(file).columns[0] == "'" + name
    page = comparison._repr_html_()
    assert "&lt;b&gt;" in page
    assert comparison_text.table(comparison, "score")[1][3] in page
    assert "data:image/png" in page


COUNTING_CODE = """
SETTINGS = {"bonus": 1.0}
calls = []

def reward(before, action, after, default, settings):
    calls.append(action)
    return settings.bonus * len(calls)
"""


def counting_code(tmp_path):
    (tmp_path / "mine.py").write_text(COUNTING_CODE)
    return tmp_path / "mine.py"


def test_each_trial_starts_with_a_users_variables_afresh(tmp_path, capsys):
    command = "compare snake --vary bonus=1,2 --set alpha=0 --seeds 2 --steps 500 --json --code"
    main([*command.split(), str(counting_code(tmp_path))])
    one, two = (row["mean_training_return"] for row in json.loads(capsys.readouterr().out)["rows"])
    assert two == pytest.approx(2 * one) != 0


def test_a_task_is_made_with_its_options(capsys):
    command = "compare gym:FrozenLake-v1 --env is_slippery=False --vary gamma=0.9 --seeds 2"
    main([*command.split(), "--set", "epsilon=1", "--steps", "50000", "--json"])
    assert json.loads(capsys.readouterr().out)["rows"][0]["mean_steps"] == 6


# The experiments of docs/assignment.md, run as they are written


def documented(words, capsys):
    """The rows of the one command that has these words, by value."""
    page = (ROOT / "docs" / "assignment.md").read_text(encoding="utf-8")
    (command,) = [c for c in re.findall(r"main\.py (compare .*)", page) if words in c]
    main([*re.sub(r" --out \S+", "", command).split(), "--json"])
    rows = json.loads(capsys.readouterr().out)["rows"]
    return {tuple(r["value"]) if isinstance(r["value"], list) else r["value"]: r for r in rows}


def test_a_middling_gamma_is_best(capsys):
    rows = documented("--vary gamma=0.5,0.9,0.99 --seeds 30", capsys)
    assert rows[0.9]["ci_low"] > max(rows[0.5]["ci_high"], rows[0.99]["ci_high"])


def test_a_middling_alpha_is_best(capsys):
    rows = documented("--vary alpha=0.01,0.1,0.5 --seeds 30", capsys)
    assert rows[0.1]["ci_low"] > max(rows[0.01]["ci_high"], rows[0.5]["ci_high"])


def test_exploring_costs_return_and_too_much_costs_skill(capsys):
    rows = documented("--vary epsilon", capsys)
    little, some, much = (rows[value]["mean_training_return"] for value in (0.01, 0.1, 0.3))
    assert little > some > much
    assert rows[0.3]["ci_high"] < min(rows[0.01]["ci_low"], rows[0.1]["ci_low"])


def test_the_best_gamma_depends_on_alpha(capsys):
    rows = documented("--vary alpha=0.1,0.5 --vary gamma", capsys)
    assert rows[0.1, 0.9]["ci_low"] > rows[0.1, 0.99]["ci_high"]
    assert rows[0.5, 0.9]["ci_high"] < rows[0.5, 0.99]["ci_low"]


def test_planning_shortens_the_route(capsys):
    rows = documented("planning_steps", capsys)
    assert rows[0]["mean_steps"] > 2 * rows[5]["mean_steps"] > 4 * rows[50]["mean_steps"]


def test_sarsa_earns_more_in_training_and_q_learning_when_frozen(capsys):
    rows = documented("cliff", capsys)
    assert rows["sarsa"]["mean_training_return"] > rows["q-learning"]["mean_training_return"] + 10
    assert rows["q-learning"]["mean_return"] == -13 > rows["sarsa"]["mean_return"] > -20


def test_the_cliffs_figure_shows_the_gap():
    variants = vary("treasure", {"agent": ["sarsa", "q-learning"]}, "cliff")
    comparison = ComparisonReport(variants, 30)
    comparison.wait()
    axes = comparison.figure().axes[0]
    sarsa, q_learning = (line.get_ydata()[-20:].mean() for line in axes.lines)
    assert sarsa - q_learning > 0.15 * np.ptp(axes.get_ylim())


# In the window


def type_in(app, text):
    app.type(text)
    app.key(pygame.K_RETURN)


def fill_in(app, name, text, nth=0):
    app.click(name, nth)
    type_in(app, text)


def run(app):
    app.click("Run")
    screen = app.screen
    app.until(lambda: screen.results.finished == screen.comparison.total and "Run" in app.names())


def test_the_window_holds_settings_and_agrees_with_the_command(app):
    app.click("Compare")
    app.click("gamma")
    app.click("epsilon")
    app.click("+ a setting")
    app.click("alpha")
    type_in(app, "0.3")
    fill_in(app, "Seeds", "3")
    fill_in(app, "Train for", "50,000")
    run(app)
    held = {"epsilon_decay": 1, "alpha": 0.3}
    variants = vary("snake", {"epsilon": [0.01, 0.1, 0.3]}, settings=held)
    expected = ComparisonReport(variants, 3, Budget(50_000))
    expected.wait()
    assert app.screen.comparison.rows() == expected.rows()
    app.click("steps", 1)
    app.until(lambda: "frozen steps" in app.screen.results.headings[3])
    app.click("Export")
    assert "mean_steps" in pd.read_csv(app.shell.folder / "comparison_00_curves.csv")


def test_the_window_runs_a_grid_and_cancels(app):
    app.click("Compare")
    app.click("+ a second thing")
    app.click("alpha")
    fill_in(app, "Values", "0.1, 2", nth=1)
    assert "alpha must be" in app.dialog.words.lower()
    app.key(pygame.K_RETURN)
    app.key(pygame.K_ESCAPE)
    fill_in(app, "Seeds", "2")
    fill_in(app, "Train for", "5000")
    run(app)
    assert len(app.screen.results.rows) == 9
    fill_in(app, "Train for", "1e13")
    app.click("Run")
    app.click("Cancel")
    app.until(lambda: app.screen.comparison.is_done)
    assert app.screen.comparison.rows() == []


def test_the_window_compares_the_code_of_an_open_agent(app, tmp_path):
    setup = Setup.choose("snake", code=read_code(counting_code(tmp_path)))
    open_run(app.shell, Run(setup))
    app.key(pygame.K_ESCAPE)
    app.click("Compare")
    app.click("Snake")
    app.click(f"My {setup.title}")
    fill_in(app, "Seeds", "2")
    fill_in(app, "Train for", "500")
    run(app)
    assert all(row.mean_training_return > 100 for row in app.screen.comparison.rows())


def test_the_window_compares_on_a_task_with_no_table(app):
    app.click("Compare")
    app.click("Snake")
    app.click("A Gymnasium task…")
    type_in(app, "Blackjack-v1")
    fill_in(app, "Seeds", "2")
    fill_in(app, "Train for", "500")
    run(app)
    assert [-1 < row.mean_return < 0.3 for row in app.screen.comparison.rows()] == [True] * 3
