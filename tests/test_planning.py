import pygame
import pytest

from qarcade.training.planning.mdp import action_values
from qarcade.training.planning.plan import METHODS, POLICY_ITERATION, Plan
from qarcade.training.setup import Setup
from qarcade.training.solver import solve
from qarcade.ui.renderers.treasure.planning import BOARDS, setup_for
from qarcade.ui.screens.planning import open_planning
from tests.helpers import FIXTURES

UP, RIGHT, DOWN, LEFT = range(4)


def settled(setup, method):
    plan = Plan(setup, method)
    while not plan.is_settled:
        plan.step()
        assert plan.sweeps < 5000
    return plan


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("board", BOARDS)
def test_each_method_ends_on_the_exact_optimum(board, method):
    plan = settled(setup_for(board), method)
    exact = solve(plan.setup).found.q
    for state, value in plan.now.values.items():
        assert value == pytest.approx(exact[state].max(), abs=1e-3)
        assert exact[state, plan.now.policy[state]] == pytest.approx(value, abs=1e-3)


def test_two_sweeps_of_value_iteration_match_the_book():
    plan = Plan(setup_for("four-by-three").changed({"step_reward": 0, "gamma": 0.9}))
    plan.step()
    assert action_values(plan.mdp, 2, plan.now.values, 0.9)[RIGHT] == pytest.approx(0.872)
    plan.step()
    assert [plan.now.values[state] for state in range(3)] == pytest.approx([0, 0.576, 0.872])


def test_policy_iteration_first_evaluates_the_random_policy():
    # Sutton & Barto's figure 4.1, where both corners are exits.
    corners = Setup.choose("treasure", "cliff", layout="T...\n.S..\n....\n...T")
    plan = Plan(corners, POLICY_ITERATION)
    for _ in range(3):
        plan.step()
    assert [plan.now.values[s] for s in (1, 2, 3)] == pytest.approx([-2.4, -2.9, -3], abs=0.05)


def test_a_walled_in_square_does_not_keep_it_from_settling():
    plan = settled(Setup.choose("treasure", layout="S.T#.\n...##"), POLICY_ITERATION)
    assert (plan.start_value, 4 in plan.mdp) == (99, False)


def texts_drawn(app, monkeypatch):
    drawn, ui = [], app.window.front
    with monkeypatch.context() as patch:
        patch.setattr(ui, "text", lambda words, *rest, **more: drawn.append(words))
        app.frame()
    return drawn


def test_the_screen_steps_and_works_out_a_clicked_squares_backup(app, monkeypatch):
    open_planning(app.shell)
    app.settle()
    app.key(pygame.K_SPACE)
    app.click("Restart")
    app.click("Step")
    app.click("squares", across=2.5 / 4, down=0.5 / 3)
    drawn = texts_drawn(app, monkeypatch)
    assert {"Sweep 1", "treasure, the end", "0.8 × (1 + 1 × 0) = 0.8", "Q = 0.8672"} <= {*drawn}
    assert "0.1 × (−0.04 + 1 × 0.792) = 0.0752" in drawn
    app.click("squares", across=1.5 / 4, down=1.5 / 3)
    assert any("No move is ever made" in words for words in texts_drawn(app, monkeypatch))


def test_sliding_gamma_flips_the_policy_and_marks_where(app):
    open_planning(app.shell)
    app.settle()
    app.click("four-by-three")
    app.click("near-or-far")
    app.click(POLICY_ITERATION)
    app.click("speed", across=1)
    panel, start = app.screen.panel, 2
    app.until(lambda: panel.plan.is_settled)
    assert panel.plan.now.policy[start] == [RIGHT]
    app.click("γ, the discount", across=0.1)
    app.until(lambda: panel.plan.gamma < 0.5 and panel.plan.is_settled)
    assert panel.plan.now.policy[start] == [LEFT]
    assert start in panel.flipped


def test_a_dropped_map_is_planned_on_and_described(app):
    open_planning(app.shell)
    app.settle()
    app.drop(FIXTURES / "cases" / "no_route.txt")
    assert app.screen.panel.plan.model.grid == ("S.H.", "..HT")
    assert "4×2" in app.shell.notice
    assert "cannot be reached" in app.shell.notice
