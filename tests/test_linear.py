"""The sum of small tables: its rule, its senses, its saves and its glass box."""

import csv

import numpy as np
import pytest

import qarcade
from qarcade.agents.linear import LINEAR, LinearMind, learn, work_out_returns
from qarcade.agents.linear_tables import HORIZON, Move, access, groups_of, new_sum
from qarcade.core.errors import UserError
from qarcade.core.space import Fact, Space, WideSpace
from qarcade.games.game import GROWN_UP, start_clock, tick_clock
from qarcade.games.nearby import name_of
from qarcade.games.snake import bare, rules
from qarcade.games.treasure import scout
from qarcade.storage import saves
from qarcade.storage.catalog import champions_of
from qarcade.training.evaluation import evaluate
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.ui.panels.linear import lesson_of
from qarcade.ui.renderers.look import Insight
from qarcade.ui.screens.game import open_run
from tests.helpers import ROOT, trained

PAIR = WideSpace((Fact("x", 3), Fact("y", 3)), ("stay", "go"))


def new_agent(space=PAIR, **settings):
    mind = LinearMind.new()
    for name, value in {"alpha": 0.5, "gamma": 0.9, "trace_decay": 0.5, **settings}.items():
        setattr(mind, name, value)
    return new_sum(space, mind, LINEAR), mind


def play(q, mind, states, actions, rewards, terminated=True):
    enter = access(PAIR).enter
    s = enter(q, states[0])
    for t, (a, r) in enumerate(zip(actions, rewards, strict=True)):
        ends = terminated and t == len(actions) - 1
        s_next = s if ends else enter(q, states[t + 1])
        learn(q, mind, s, a, r, s_next, ends)
        s = s_next


def returns(trace_decay, cut_at=None):
    moves = Move.many(3)
    moves["reward"], moves["future"] = [1, 2, 4], [10, 20, 40]
    if cut_at is not None:
        moves[cut_at].is_cut = True
    work_out_returns(moves, 3, 0.5, trace_decay)
    return moves["target"].tolist()


def test_lambda_returns_run_from_one_step_targets_to_whole_returns():
    assert returns(0) == [1 + 5, 2 + 10, 4 + 20]
    assert returns(1) == [1 + 1 + 1 + 5, 2 + 2 + 10, 4 + 20]
    assert returns(0.5) == [1 + (10 + 13) / 4, 2 + (20 + 24) / 4, 24]
    assert returns(1, cut_at=0)[0] == 1 + 5


def test_a_worked_game_is_shared_among_the_tables_and_carries_over_to_new_states():
    q, mind = new_agent()
    play(q, mind, [(0, 0), (1, 1)], [1, 1], [0, 8])
    # G is 8, and before that 0.9 × 0.5 × 8. Each of two rows takes α × G / 2.
    assert q.look_up([(1, 1), (0, 0)]) == pytest.approx(np.array([[0, 4], [0, 1.8]]))
    assert q.look_up([(1, 2), (1, 0), (2, 2)])[:, 1] == pytest.approx([2, 2.9, 0])


def test_a_return_stops_at_a_move_that_was_not_the_best():
    q, mind = new_agent(trace_decay=1.0)
    play(q, mind, [(1, 1)], [1], [8])
    play(q, mind, [(0, 0), (1, 1)], [0, 0], [0, -100])
    assert q.look_up((0, 0))[0] == pytest.approx(0.5 * 0.9 * 4)


@pytest.mark.parametrize("ending", ["cut short", "abandoned"])
def test_no_return_reaches_into_another_game(ending):
    q, mind = new_agent(trace_decay=1.0)
    play(q, mind, [(0, 0), (2, 2)], [0], [2], terminated=False)
    if ending == "abandoned":
        q.forget_game()
    else:
        LINEAR.finish(q, mind)
    play(q, mind, [(1, 1)], [0], [100])
    assert q.look_up((0, 0))[0] == 1


def test_untried_moves_add_up_to_the_initial_value():
    q, _ = new_agent(initial_value=6.0)
    assert q.look_up((2, 1)).tolist() == [6, 6]


def test_packed_senses_get_a_table_for_each_fact_and_one_for_the_whole_state():
    space = Space(PAIR.facts, PAIR.actions)
    assert groups_of(space) == (("x", (0,)), ("y", (1,)), ("whole state", (0, 1)))
    q, _ = new_agent(space)
    assert len(np.unique(q.keys_of(np.arange(9)))) == 3 + 3 + 9


def test_it_stops_before_it_outgrows_what_a_file_may_hold(monkeypatch):
    monkeypatch.setattr("qarcade.agents.linear_tables.MAX_CELLS", 4 * 8)
    q, _ = new_agent()
    with pytest.raises(UserError, match="limit of 8 rows"):
        for digit in range(3):
            access(PAIR).enter(q.with_room(), (digit, digit))


def test_hundreds_of_tables_find_room():
    space = WideSpace(tuple(Fact(f"fact_{i}", 5) for i in range(200)), PAIR.actions)
    q, _ = new_agent(space)
    for digit in range(5):
        q = q.with_room()
        access(space).enter(q, np.full(200, digit))
    assert q.table.used[0] == 1 + 5 * 200


def moments(game, preset, steps, **settings):
    """The worlds and facts of random play, with no deaths on purpose."""
    setup, chance = Setup.choose(game, preset, settings=settings), np.random.default_rng(0)
    world, space = setup.new_world(), setup.senses.space
    for seed in range(steps):
        if world.over:
            start_clock(world, seed, GROWN_UP)
            setup.rules.reset(world)
        facts = space.read(setup.senses.sense(world))
        yield world, facts
        names = ("left_1", "ahead_1", "right_1") if game == "snake" else scout.NEXT
        safe = [a for a, name in enumerate(names) if facts[name] in ("empty", "free", "trodden")]
        move = setup.to_move(world, int(chance.choice(safe or [0])))
        reward, terminated, truncated = setup.rules.step(world, move)
        tick_clock(world, move, reward, terminated or truncated)


def test_bare_sees_what_is_on_the_board():
    def point(square):
        return complex(square % rules.STRIDE, square // rules.STRIDE)

    ways = {1: "forward", 1j: "rightward", -1: "backward", -1j: "leftward"}
    longest = 0
    for snake, facts in moments("snake", "bare", 1500, cols=5, rows=4, patience=20):
        body = [point(rules.segment(snake, n)) for n in range(snake.length)]
        ahead = point(snake.head + int(rules.OFFSET[snake.heading])) - body[0]
        for place in bare.PLACES:
            at = body[0] + complex(*place) * ahead
            expected = "empty" if 1 <= at.real <= 5 and 1 <= at.imag <= 4 else "wall"
            if at in body:
                expected = ways[(body[body.index(at) - 1] - at) / ahead]
            assert facts[name_of(place)] == expected
        apple = (point(snake.apple) - body[0]) / ahead
        assert complex(int(facts["apple_ahead"]), int(facts["apple_right"])) == apple
        longest = max(longest, snake.length)
    assert longest > 6


def test_the_scout_knows_only_squares_that_it_has_been_next_to():
    unseen = 0
    for island, facts in moments("treasure", "scout", 400):
        trodden = island.trodden[: island.trodden_count].astype(int)
        for place, offset in zip(scout.PLACES, scout.OFFSETS[scout.facing(island)], strict=True):
            apart = np.subtract(
                np.divmod(trodden, 128), np.c_[list(divmod(island.hunter + offset, 128))]
            )
            was_near = (np.abs(apart).max(axis=0) <= 1).any()
            assert (facts[name_of(place)] != "unseen") == was_near
            unseen += not was_near
    assert unseen


def test_practice_boards_grow_and_say_what_they_are():
    setup = Setup.choose("snake", "bare", settings={"cols": 12, "practice_steps": 100})
    snake, boards = setup.new_world(), []
    for age in (0, 10, 99, 100, GROWN_UP):
        start_clock(snake, 0, age)
        setup.rules.reset(snake)
        boards.append((snake.width, snake.practice, "Practice" in setup.preset.aside(snake)))
    assert boards == [(4, True, True), (6, True, True), (20, True, True), *[(12, False, False)] * 2]


def test_bare_learns_to_fill_a_board_larger_than_any_that_it_practised_on():
    run = trained("snake", "bare")
    result = evaluate(run.setup, run.q, 100)
    assert result.mean_score >= 98 and result.win_rate >= 0.85
    assert evaluate(run.setup.changed({"cols": 32, "rows": 18}), run.q, 10).mean_score >= 500


def test_the_scout_learns_unseen_maps_from_the_games_own_rewards():
    run = trained("treasure", "scout", steps=3_000_000)
    rewards = {name: value for name, value in run.setup.values.items() if "reward" in name}
    assert rewards == {name: Setup.choose("treasure").values[name] for name in rewards}
    result = evaluate(run.setup, run.q, 2000)
    assert result.win_rate > 0.99 and result.mean_steps < 1.5 * 7.6


@pytest.mark.parametrize(
    ("game", "preset", "wins"), [("snake", "bare", 0.97), ("treasure", "scout", 0.99)]
)
def test_the_champions_win(game, preset, wins):
    run, notes = saves.load(champions_of(game)[preset])
    assert not notes and evaluate(run.setup, run.q, 200).win_rate >= wins


def test_tile_coding_drives_the_mountain_car_up():
    code = ROOT / "examples" / "tile_coding.py"
    car = qarcade.train("gym:MountainCar-v0", agent="linear", code=code, steps=40_000)
    assert car.evaluate(episodes=10).mean_return > -180  # an untrained car gets −200


def saved(run, path):
    saves.save(run, path, backup=False)
    return path.read_bytes(), path.with_name(f"{path.name}.json").read_bytes()


@pytest.mark.parametrize(("game", "preset"), [("snake", "bare"), ("treasure", "scout")])
def test_python_and_machine_code_learn_the_same_bytes(game, preset, tmp_path, monkeypatch):
    compiled, plain = Run(Setup.choose(game, preset)), Run(Setup.choose(game, preset))
    compiled.prepare()
    compiled.advance(600)
    monkeypatch.setattr(plain.loop, "_machine_code", plain.loop.function)
    plain.advance(600)
    assert saved(compiled, tmp_path / "a.qtable") == saved(plain, tmp_path / "b.qtable")


@pytest.mark.parametrize(("game", "preset"), [("snake", "bare"), ("trail", "classic")])
def test_a_save_resumes_exactly_with_moves_still_waiting(game, preset, tmp_path):
    run = trained(game, preset, "linear", steps=300)
    while not 1 < run.q.progress[0].waiting < HORIZON:
        run.advance(1)
    saves.save(run, tmp_path / "half.qtable")
    resumed, notes = saves.load(tmp_path / "half.qtable")
    run.advance(300)
    resumed.advance(300)
    assert not notes
    assert saved(run, tmp_path / "a.qtable") == saved(resumed, tmp_path / "b.qtable")


def rewritten(path, change):
    rows = list(csv.reader(path.read_text().splitlines()))
    path.write_text("".join(";".join(row) + "\r\n" for row in change(rows)), newline="")
    return saves.load(path)


@pytest.fixture
def save(tmp_path):
    run = trained("snake", "bare", steps=200)
    saves.save(run, tmp_path / "bare.qtable")
    return run, tmp_path / "bare.qtable"


def test_a_sorted_file_is_the_same_agent_and_an_edit_counts(save):
    run, path = save
    loaded, notes = rewritten(path, lambda rows: rows[:1] + rows[:0:-1])
    assert not notes and np.array_equal(loaded.q.look_up(run.state), run.q.look_up(run.state))

    path.write_text(path.read_text().replace(";", ","))
    edited, notes = rewritten(
        path, lambda rows: [[*row[:-1], "1000"] if row[0] == "room" else row for row in rows]
    )
    assert "edited" in notes[0] and edited.q.look_up(run.state)[2] > 500


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows[:50], "cut off"),
        (lambda rows: [*rows, rows[1]], "already on line 2"),
        (lambda rows: [*rows, ["nose", *rows[1][1:]]], "small_table cannot be 'nose'"),
        (lambda rows: [*rows, ["room", *rows[1][1:]]], "room does not look at"),
        (lambda rows: [row[:-1] for row in rows], "no column right"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(save, change, cause):
    with pytest.raises(UserError, match=cause):
        rewritten(save[1], change)


def test_the_csv_alone_plays_the_same(save):
    run, path = save
    path.with_name("bare.qtable.json").unlink()
    alone = saves.load(path).run
    assert alone.setup.title == "snake bare"
    assert np.array_equal(alone.q.look_up(run.state), run.q.look_up(run.state))


def test_step_shows_the_changes_that_were_really_made():
    run = trained("treasure", "scout", steps=300)
    run.advance(episodes=1)
    before = run.q.duplicate()
    run.advance(episodes=1, steps=HORIZON)
    lesson = lesson_of(Insight(run.setup, run.world, run.state, run.q))
    growth = run.q.table.values.sum(dtype=float) - before.table.values.sum(dtype=float)
    assert lesson.is_learned and lesson.changes.sum() == pytest.approx(growth, abs=1e-3) != 0


def test_the_window_takes_a_value_apart(app):
    open_run(app.shell, trained("snake", "bare", steps=500))
    app.screen.set_paused(True)
    app.settle()
    app.click("Step")
    app.until(lambda: "λ-return G" in app.words())
    words = app.words().lower()
    assert "16 small tables" in words and "practice board" in words and "favours" in words
    app.click("Tables")
    assert "far left" in app.words() and "sum: Q(s,a)" in app.words()
