"""Each lesson is really run, over several seeds, and what its text says must happen."""

import itertools
import re
from collections import deque
from functools import cache

import pygame
import pytest

from qarcade.core.errors import UserError
from qarcade.games.game import Budget
from qarcade.training.episode import Episode
from qarcade.training.planning.plan import Plan
from qarcade.training.solver import solve
from qarcade.ui.course import results
from qarcade.ui.course.conditions import Condition
from qarcade.ui.course.reading import built_in_lessons, read_lesson
from qarcade.ui.course.results import LessonRun
from qarcade.ui.kit.theme import FONT_FILES
from qarcade.ui.screens.game import GameScreen
from tests.driver import Driver
from tests.helpers import ROOT

LESSONS = built_in_lessons()
PAGES = {
    (number, place): page
    for number, lesson in enumerate(LESSONS, start=1)
    for place, page in enumerate(lesson.pages, start=1)
}
RUN_BY_ITSELF = {key: page for key, page in PAGES.items() if page.recipe.stage != "play"}
EXAMPLE = re.search(r"```toml\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.S)[1]
SOLUTIONS = {
    2: {"prize_reward": 50},
    3: {"step_reward": -2},
    4: {"alpha": 1, "gamma": 0.8},
    5: {"epsilon": 1, "epsilon_decay": 0.9999},
    6: {"n_steps": 4},
    7: {"agent": "q-learning", "epsilon": 0.01},
    8: {"planning_steps": 100},
    9: {"hole_reward": -100},
    10: {"preset": "pioneer", "gamma": 0.99},
    11: {"preset": "explorer", "new_maps": True},
    12: {"preset": "compass", "agent": "linear"},
}


def seeds(lesson):
    return range(3 if lesson >= 10 else 8)


def run_page(page, turns=None, rerun=0):
    entrants, each_side = page.entrants(turns, rerun), []
    for entrant in entrants:
        if page.recipe.stage == "plan":
            each_side.append(results.of_plan(entrant, sweeps=0))
            continue
        run = LessonRun(entrant.setup, page.recipe.budget)
        run.advance(2000)  # the shortest runs then need no compiling
        run.advance()
        each_side.append(results.of_run(run, entrant.tested_on))
    return results.joined(entrants, each_side)


@cache
def measured(lesson, page, seed=0):
    return run_page(PAGES[lesson, page], rerun=seed)


def words_of(page):
    prediction, challenge = page.prediction, page.challenge
    parts = [page.title, page.text, page.equation, page.result, *page.terms.values()]
    parts += [side.label for side in page.sides]
    if prediction:
        parts += [prediction.question, *(f"{a.text} {a.why}" for a in prediction.answers)]
    if challenge:
        parts += [challenge.goal, challenge.hint, challenge.why]
    return re.sub(r"\{.*?\}", "", " ".join(parts))


def shortest_win(setup):
    """The moves, by trying all."""
    routes, seen = deque([[]]), set()
    while True:
        route = routes.popleft()
        episode = Episode(setup, 0)
        for move in route:
            episode.move(move)
        if episode.world.over and episode.world.outcome == 0:
            return route
        if not episode.world.over and episode.state not in seen:
            seen.add(episode.state)
            routes.extend([*route, move] for move in range(4))


# What the lessons claim


def test_every_lesson_asks_before_it_tells_and_ends_in_a_challenge():
    assert len(LESSONS) >= 12
    for lesson in LESSONS:
        assert any(page.prediction for page in lesson.pages)
        assert lesson.pages[-1].challenge


@pytest.mark.parametrize(
    "key", [k for k, page in RUN_BY_ITSELF.items() if page.prediction], ids=str
)
def test_the_answer_that_is_explained_is_what_happens(key):
    (expected,) = [answer for answer in PAGES[key].prediction.answers if answer.why]
    for seed in seeds(key[0]):
        assert PAGES[key].prediction.happened(measured(*key, seed)) is expected, seed


@pytest.mark.parametrize("number", SOLUTIONS)
def test_a_challenge_can_be_met_but_not_by_just_pressing_run(number):
    page = LESSONS[number - 1].pages[-1]
    assert all(SOLUTIONS[number].get(k.key, k.values[0]) in k.values for k in page.challenge.knobs)
    assert not page.challenge.is_met(run_page(page))
    for seed in seeds(number):
        assert page.challenge.is_met(run_page(page, SOLUTIONS[number], seed)), seed


@pytest.mark.parametrize("key", [key for key, page in PAGES.items() if page.sides], ids=str)
def test_sides_differ_in_one_thing(key):
    page = PAGES[key]
    for one, other in itertools.combinations(page.entrants(), 2):
        a, b = one.setup, other.setup
        differing = {
            name for name in a.values.keys() & b.values if a.values[name] != b.values[name]
        }
        parts = {
            "agent": a.agent is not b.agent,
            "preset": a.preset is not b.preset,
            "map": a.layout != b.layout,
            "seed": a.seed != b.seed,
            "test": (one.tested_on != a) != (other.tested_on != b),
        }
        differing |= {name for name, differs in parts.items() if differs}
        assert differing - set(page.own) == {page.vary}


def test_the_hidden_maps_are_as_the_first_lesson_says():
    assert [len(shortest_win(PAGES[1, n].entrants()[0].setup)) for n in (2, 3)] == [6, 5]


def test_the_discounted_returns_that_are_quoted():
    assert measured(2, 2)["high.start_value"] == pytest.approx(47.8, abs=0.05)
    assert measured(2, 2)["low.start_value"] == pytest.approx(5)


def test_value_iteration_goes_as_it_is_told():
    dry, slippery = (PAGES[3, n].entrants()[0].setup for n in (1, 2))
    starts = [solve(dry, sweeps=k).start_value for k in (4, 5)]
    assert starts == pytest.approx([0, 0.656], abs=1e-3)
    assert solve(dry).q[2, 0]["up"] == pytest.approx(solve(dry).q[2, 0]["right"])
    assert solve(slippery).q[2, 0]["up"] > solve(slippery).q[2, 0]["right"]
    plans = [Plan(slippery, method) for method in ("Value iteration", "Policy iteration")]
    for plan in plans:
        while not plan.is_settled:
            plan.step()
    assert plans[0].now.values == pytest.approx(plans[1].now.values, abs=1e-2, nan_ok=True)


def test_the_updates_that_are_quoted():
    run = LessonRun(PAGES[4, 3].entrants()[0].setup, PAGES[4, 3].recipe.budget)
    for values in ([0, 0, 50], [0, 22.5, 75], [10.125, 45, 87.5]):
        run.advance(episodes=1)
        assert run.q.look_up([0, 64, 128]).max(axis=1) == pytest.approx(values)


def test_the_three_rules_take_the_same_first_walk():
    for seed in seeds(6):
        assert (
            len({measured(6, 1, seed)[f"{s}.total_steps"] for s in ("one", "traces", "whole")}) == 1
        )


def test_frozen_q_learning_takes_the_edge_and_sarsa_does_not():
    for seed in seeds(7):
        assert measured(7, 1, seed)["q.steps"] == 13 < measured(7, 1, seed)["sarsa.steps"]


def test_the_two_boards_give_one_state():
    left, right = (Episode(entrant.setup, 0).state for entrant in PAGES[11, 1].entrants())
    assert left == right


def test_an_aliased_hunter_trains_better_than_it_plays_frozen():
    for seed in seeds(11):
        assert (
            measured(11, 2, seed)["around.late_wins"] > measured(11, 2, seed)["around.wins"] + 0.1
        )


def test_the_table_catches_up_given_ten_times_the_steps():
    assert measured(12, 1)["table.states"] > 12_000
    table = PAGES[12, 1].entrants()[0]
    run = LessonRun(table.setup, Budget(steps=10 * PAGES[12, 1].recipe.budget.steps))
    run.advance()
    assert results.of_run(run, table.tested_on)["wins"] > 0.9


def test_no_term_is_used_before_it_is_explained():
    read_so_far = ""
    for lesson in LESSONS:
        for page in lesson.pages:
            for term in page.terms:
                assert not re.search(rf"(?<![\w-]){term}s?\b", read_so_far, re.IGNORECASE), term
            read_so_far += words_of(page)
        read_so_far += lesson.summary


def test_the_font_has_every_letter():
    pygame.font.init()
    letters = set("".join(words_of(page) for page in PAGES.values())) - set("\n←")
    font = pygame.Font(FONT_FILES[False], 20)
    assert [letter for letter in letters if font.metrics(letter) == [None]] == []


# A teacher's own


def written(tmp_path, old="", new="", encoding="utf-8"):
    assert old in EXAMPLE
    path = tmp_path / "mine.toml"
    path.write_bytes(EXAMPLE.replace(old, new).encode(encoding))
    return path


def test_the_manuals_example_shows_its_point(tmp_path):
    question, task = read_lesson(written(tmp_path)).pages
    for seed in range(5):
        assert question.prediction.happened(run_page(question, rerun=seed)).why
        assert task.challenge.is_met(run_page(task, {"alpha": 0.01}, seed))
    assert not any(task.challenge.is_met(run_page(task, {"alpha": a})) for a in (0.00001, 1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad_reads_the_same(tmp_path, encoding):
    clean = read_lesson(written(tmp_path))
    assert read_lesson(written(tmp_path, "\n", "\r\n", encoding)) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Learn faster?"', "“Learn faster?”", "line 13.*straight quotes"),
        ("question =", "qestion =", "page 1: 'qestion' .* did you mean question"),
        ("epsilon = 0.2", "epsilom = 0.2", "page 1: .*did you mean epsilon"),
        ("0.01, 1]", "0.01, 7]", "page 2: alpha must be a number from 0 to 1"),
        ("{fast.late_return}", "{fast.late_retrun}", "result: .*did you mean fast.late_return"),
        ("{start_value}", "{start_value.__class__}", "page 2: result: nothing called"),
        ('"start_value > 0.695"', "\"print('x') > 0\"", "when: .* is not a condition"),
        ('when = "slow.late_return > fast.late_return"', "", "every answer but one needs a when"),
        ('game = "treasure"', 'game = "gym:Taxi-v4"', "game must be one of"),
        ("steps = 200000", "steps = 1e12", "steps must be .* to 200000000"),
        ('"Policy"', '"Polcy"', "overlay must be one of"),
        ('name = "fast"', 'name = "slow"', "side 2: name must be"),
        ("speed = 30000", 'stage = "plan"', "no sides"),
        ('title = "Find the value"', "title = 5", "page 2: title must be text"),
        ("summary", "#" * 100_000, "the limit is 100,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    with pytest.raises(UserError, match=f"mine.toml: .*{message}"):
        read_lesson(written(tmp_path, old, new))


def test_a_value_of_the_wrong_kind_never_gives_a_traceback(tmp_path):
    lines = [line for line in EXAMPLE.splitlines() if re.match(r"\w+ = .*[^\[]$", line)]
    for line, wrong in itertools.product(lines, ("[]", "{}", "[[1]]", "nan", '""', "2001-01-01")):
        try:
            read_lesson(written(tmp_path, line, f"{line.split()[0]} = {wrong}"))
        except UserError as error:
            assert "mine.toml" in str(error)


@pytest.mark.parametrize(
    ("text", "holds"),
    [("a < 1.5 * b.c", True), ("a<b.c", False), ("−2*a = -6", True), ("b.c >= 2.5", True)],
)
def test_conditions(text, holds):
    numbers = {"a": 3, "b.c": 2.5}
    assert Condition.parse(text, numbers).holds(numbers) is holds


# In the window


def said(app):
    return " ".join(passage.words for passage in app.screen.passages)


def finish(app):
    if "Skip to the end" in app.names():
        app.click("Skip to the end")
    app.until(lambda: app.screen.stage.numbers)
    app.frame()


def walk(app, route):
    for move in route:
        app.key((pygame.K_UP, pygame.K_RIGHT, pygame.K_DOWN, pygame.K_LEFT)[move])


def test_you_play_blind_and_the_verdict_is_about_your_own_game(app):
    app.click("Lessons")
    app.click("Start lesson 1")
    app.click("Next")
    walk(app, [0])
    assert app.screen.stage.lines == []  # not before the prediction
    app.click("Straight to the chest, in 6 steps")
    walk(app, [0, 3])
    assert said(app).startswith("Not this time.")
    assert "2 steps, and its rewards add up to −11" in said(app)
    app.click("Next")
    walk(app, [2])
    assert said(app).startswith("Not yet.")
    assert app.screen.stage.is_hidden
    app.click("Next episode")
    walk(app, shortest_win(app.screen.stage.entrants[0].setup))
    assert said(app).startswith("You did it.")
    assert not app.screen.stage.is_hidden


def test_a_lesson_from_prediction_to_game_screen_and_progress_is_remembered(app):
    app.click("Lessons")
    app.click("Start lesson 4")
    app.click("Next")
    app.click("50")
    app.click("Next change")
    app.until(lambda: said(app).startswith("You were right."))
    assert app.screen.stage.numbers == measured(4, 2)

    again = Driver(app.shell.folder)
    again.click("Lessons")
    again.click("Continue lesson 4")
    assert again.screen.page.title == "The news travels back"
    again.click("Still 0")
    finish(again)
    assert said(again).startswith("Not this time.")
    again.click("Next")
    again.click("Run it")
    finish(again)
    assert said(again).startswith("Not yet.")
    again.click("0.8", 0)  # γ's row is laid out first
    again.click("1", 2)
    assert again.screen.turns == SOLUTIONS[4]
    again.click("Run it")
    finish(again)
    again.click("Next")
    assert again.screen.progress.is_done
    assert not again.shell.sessions
    again.click("Open it in the game screen")
    assert isinstance(again.screen, GameScreen)
    assert again.screen.session.setup.layout == "S..T\n####"
    assert again.screen.session.setup.values["gamma"] == 0.8
    again.window.close()


def test_a_dropped_lesson_gives_the_same_result_at_any_speed(app, tmp_path):
    app.drop(written(tmp_path))
    app.click("α = 0.02")
    app.click("Step")
    finish(app)
    assert app.screen.stage.numbers == run_page(app.screen.page)
    assert said(app).startswith("You were right.")
    app.drop(written(tmp_path, "vary", "very"))
    assert "did you mean vary" in app.dialog.words


def test_planning_is_judged_when_it_has_settled(app):
    app.click("Lessons")
    app.click("Start lesson 3")
    app.click("About 0.66")
    for _ in range(6):
        app.click("Step")
    finish(app)
    assert "value is 0.656" in said(app)


def test_after_training_the_board_shows_the_world_of_the_test(app):
    app.click("Lessons")
    app.click("Start lesson 11")
    app.click("3")
    app.click("It mostly fails")
    finish(app)
    home, away = (lane.board.insight.world for lane in app.screen.stage.lanes)
    assert (home.new_maps, away.new_maps) == (False, True)


def test_a_lesson_leads_on_to_a_starter_file(app, monkeypatch):
    opened = []
    monkeypatch.setattr("qarcade.ui.own_code.open_in_editor", opened.append)
    app.click("Lessons")
    app.click("Start lesson 9")
    app.click("4")
    app.click("Write your own")
    app.until(lambda: app.screen.session.setup.code)
    assert opened == [app.screen.session.setup.code.path]


def test_every_page_opens(app):
    app.click("Lessons")
    app.click("Glossary")
    app.click("Close")
    app.click("Start lesson 1")
    for lesson in LESSONS:
        assert app.screen.lesson is lesson
        for page in lesson.pages:
            assert app.screen.page is page
            app.click("Skip" if page.prediction or page.challenge else "Next")
        assert not app.screen.progress.is_done
        if lesson is not LESSONS[-1]:
            app.click("Next lesson")
    assert app.dialog is None
