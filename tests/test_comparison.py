import numpy as np
import pandas as pd
import pytest

from qarcade.core.errors import UserError
from qarcade.games.game import Budget
from qarcade.storage.results import export_comparison
from qarcade.training.comparison import Comparison, band, student_t, variants
from qarcade.training.evaluation import evaluate, summarise
from tests.helpers import trained


def compared(jobs=None, seeds=4):
    comparison = Comparison(
        "gamma", variants("snake", "gamma", ["0.5", ".9"]), seeds, Budget(50_000), jobs
    )
    comparison.wait()
    return comparison


@pytest.mark.parametrize(
    ("freedom", "expected"), [(1, 12.706), (2, 4.303), (9, 2.262), (29, 2.045), (999, 1.962)]
)
def test_students_t_matches_the_tables(freedom, expected):
    assert student_t(freedom) == pytest.approx(expected, abs=1e-3)


def test_an_interval_matches_the_worked_sum():
    assert band([1, 2, 3]) == pytest.approx((2, 2 - 4.303 / 3**0.5, 2 + 4.303 / 3**0.5), abs=1e-3)


def test_the_result_does_not_depend_on_the_cores():
    one, many = compared(jobs=1), compared(jobs=5)
    assert one.rows() == many.rows()
    assert np.array_equal(one.curves()[0.9], many.curves()[0.9])


def test_a_row_is_the_mean_of_ordinary_runs():
    runs = [trained("snake", steps=50_000, seed=seed, gamma=0.5) for seed in range(4)]
    row = compared().rows()[0]
    frozen = [evaluate(run.setup, run.q, 100, run.setup.seed).mean_score for run in runs]
    assert row.mean_score == pytest.approx(np.mean(frozen))
    assert row.mean_training_return == pytest.approx(
        np.mean([summarise(r).mean_return for r in runs])
    )


def test_cancelling_stops_an_endless_comparison():
    comparison = Comparison("alpha", variants("snake", "alpha", [0.1]), 50, Budget(10**13))
    comparison.cancel()
    comparison.wait()
    assert comparison.rows() == []


def test_a_setting_goes_only_to_the_rules_that_have_it():
    setups = variants("snake", "agent", ["sarsa", "dyna-q"], settings={"planning_steps": 9})
    assert [setup.values.get("planning_steps") for setup in setups.values()] == [None, 9]


@pytest.mark.parametrize(
    ("key", "values", "message"),
    [
        ("gamma", ["0.5", ".5"], "twice"),
        ("gamma", [], "1 to 12"),
        ("preset", ["=1+1"], "no preset"),
    ],
)
def test_bad_values_are_refused(key, values, message):
    with pytest.raises(UserError, match=message):
        variants("snake", key, values)


def test_exports_hold_the_figures_and_never_overwrite(tmp_path):
    comparison = compared()
    table, curves, png, svg = export_comparison(comparison, tmp_path)
    assert list(pd.read_csv(table)["mean_score"]) == pytest.approx(
        [r.mean_score for r in comparison.rows()]
    )
    assert len(pd.read_csv(curves)) == 2 * len(comparison.grid)
    assert png.read_bytes().startswith(b"\x89PNG")
    assert b"<svg" in svg.read_bytes()
    assert export_comparison(comparison, tmp_path)[0].name == "comparison_01.csv"
