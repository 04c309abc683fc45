"""A user's functions: they run, they mean the same compiled or not, and they resume exactly."""

import random
import textwrap

import numpy as np
import pytest

import qarcade
from qarcade.games import GAMES
from qarcade.own.code import code_from, read_code, ticked
from qarcade.own.starter import count_states, offered, starter
from qarcade.training.episode import Episode
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from tests.helpers import ROOT, learned

EVERYTHING = """
import random
import numpy as np

SETTINGS = {"closer": 0.1}
ACTIONS = "turns"

def state(game):
    x, y = game.head
    dx, dy = game.heading
    return {
        "danger_ahead": game.is_blocked(x + dx, y + dy),
        "apple": "left" if game.apple[0] < x else "right",
    }

def reward(before, action, after, default, settings):
    return default + settings.closer * (distance(before) - distance(after))

def distance(game):
    return abs(game.head[0] - game.apple[0]) + abs(game.head[1] - game.apple[1])

def choose(values, settings):
    if random.random() < settings.epsilon:
        return np.random.randint(len(values))
    return int(np.argmax(values))

def update(q, step, settings):
    future = 0 if step.terminated else max(q[step.next_state])
    error = step.reward + 0.9 * future - q[step.state, step.action]
    q[step.state, step.action] += settings.alpha * error
"""

# Where machine code would go wrong unless it is guarded, and shapes that numba does not know.
AWKWARD = """
WAYS = [(0, -1), (0, 1), (-1, 0), (1, 0)]

def state(game, settings):
    x, y = game.head
    wide = game.length % 3
    for _ in range(70 if x == 3 else 2):
        wide = wide * 2  # overflows 64 bits
    if x > 20:
        word = "far"
    else:
        word = "near" if y > 4 else "top"
    danger = tuple(game.is_blocked(x + dx, y + dy) for dx, dy in WAYS)
    if y == 9:
        return {"wide": wide, "word": word, "danger": danger, "share": 2**-game.length, "tail": 0}
    tail = game.body[-1][1] > y
    return {"word": word, "wide": wide, "danger": danger, "share": -y // 7 / 3, "tail": tail}
"""


@pytest.fixture
def write(tmp_path):
    def write(source, name="mine.py"):
        (tmp_path / name).write_text(textwrap.dedent(source), encoding="utf-8")
        return tmp_path / name

    return write


def in_python(run, steps):
    """Steps in which the user's functions stay Python."""
    run.loop.prepare(run.seat())
    for _ in range(steps // 1000):
        run.advance(1000)
    assert not run.setup.binding.is_compiled
    return run


@pytest.mark.parametrize("source", [EVERYTHING, AWKWARD], ids=["everything", "awkward"])
def test_a_seed_gives_the_same_table_compiled_or_not(write, source):
    slow, fast = (Run(Setup.choose("snake", code=read_code(write(source)))) for _ in range(2))
    in_python(slow, 20_000)
    in_python(fast, 1000).advance(19_000)  # which takes up the machine code on the way
    assert fast.setup.binding.is_compiled
    assert fast.setup.binding.slow_note.startswith("mine.py, line 23: `random") == (
        source is EVERYTHING
    )
    assert learned(slow) == learned(fast)
    assert np.array_equal(slow.curve, fast.curve)


def test_each_fact_gets_a_table_compiled_or_not(write):
    setups = (Setup.choose("snake", agent="linear", code=read_code(write(AWKWARD))) for _ in "ab")
    slow, fast = map(Run, setups)
    in_python(slow, 10_000)
    fast.advance(10_000)
    assert fast.setup.binding.is_compiled
    assert learned(slow) == learned(fast)


@pytest.mark.parametrize("agent", ["q-learning", "sarsa"])
def test_the_textbook_update_written_by_hand_gives_the_built_in_table(agent):
    def q_learning(q, step, settings):
        future = 0 if step.terminated else max(q[step.next_state])
        error = step.reward + settings.gamma * future - q[step.state, step.action]
        q[step.state, step.action] += settings.alpha * error

    def sarsa(q, step, settings):
        future = 0 if step.terminated else q[step.next_state, step.next_action]
        error = step.reward + settings.gamma * future - q[step.state, step.action]
        q[step.state, step.action] += settings.alpha * error

    built_in = Run(Setup.choose("treasure", "cliff", agent, {"alpha_halflife": 0}))
    code = code_from(update=sarsa if agent == "sarsa" else q_learning)
    mine = Run(Setup.choose("treasure", "cliff", "q-learning", built_in.setup.values, code=code))
    built_in.advance(600)
    mine.advance(600)
    assert learned(mine) == learned(built_in)


def test_save_load_continue_with_random_numbers_of_the_users_own(write, tmp_path):
    file, outside = write(EVERYTHING), random.getstate()
    whole = qarcade.train("snake", code=file, steps=900, closer=0.3)
    saved = qarcade.train("snake", code=file, steps=400, closer=0.3).save(tmp_path / "a.qtable")
    resumed = qarcade.load(saved, code=file)
    resumed.train(steps=200).train(steps=300)
    texts = [each.save(tmp_path / "b.qtable").read_text() for each in (whole, resumed)]
    assert texts[0] == texts[1]
    assert texts[0].startswith("danger_ahead,apple,left,straight,right\n0,left,")
    assert resumed.settings["closer"] == 0.3
    assert random.getstate() == outside


def test_a_saved_agent_never_runs_code(write, tmp_path):
    mark = f"open({str(tmp_path / 'ran')!r}, 'w').close()\n"
    with_state = qarcade.train("snake", code=write(mark + EVERYTHING), steps=50)
    only_reward = write(mark + "def reward(before, action, after, default): return 2", "pay.py")
    without = qarcade.train("snake", code=only_reward, steps=50)
    (tmp_path / "ran").unlink()
    with pytest.raises(qarcade.UserError, match=r"mine\.py.*--code"):
        qarcade.load(with_state.save(tmp_path / "a.qtable"))
    with pytest.warns(UserWarning, match=r"pay\.py"):
        assert qarcade.load(without.save(tmp_path / "b.qtable")).steps == 50
    assert not (tmp_path / "ran").exists()


def test_words_stay_words_in_a_spreadsheet(tmp_path):
    words = ["=1+1", "a,b", "007", "TRUE", "", "-x", "two words", "é"]

    def state(game):
        return words[game.day % len(words)], (game.health, "a;b"), game.food / 3

    agent = qarcade.train("trail", state=state, steps=300)
    text = agent.save(tmp_path / "a.qtable").read_text(encoding="utf-8")
    rows = [line.split(",") for line in text.splitlines()]
    assert {len(row) for row in rows} == {6}
    assert len({row[0] for row in rows[1:]}) == len(words)
    assert not any(cell.startswith(("=", "+", "@", "-")) for row in rows for cell in row[:2])
    again = qarcade.load(tmp_path / "a.qtable", state=state).save(tmp_path / "b.qtable")
    assert again.read_text(encoding="utf-8") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_file_as_editors_save_it(tmp_path, encoding):
    file = tmp_path / "my snake é.py"
    file.write_bytes("def state(game):\r\n\treturn 'café'\r\n".encode(encoding))
    if encoding.startswith("utf-8"):
        assert read_code(file).functions["state"](None) == "café"
    else:
        with pytest.raises(qarcade.UserError, match="save it as UTF-8"):
            read_code(file)


def test_the_views_show_the_game():
    seen = []

    def reward(before, action, after, default):
        seen.append((before.head, action, after.head, after.heading, after.body, after.hunger))
        assert after.is_blocked(-1, 0) and after.is_blocked(10**30, 0) and after.is_blocked(8, 0)
        assert after.is_blocked(*after.head) and not after.is_blocked(*after.apple)
        return default + 0.5

    setup = Setup.choose("snake", settings={"cols": 8, "rows": 6}, code=code_from(reward=reward))
    assert Episode(setup, 0).act(1)[1] == 0.5
    assert seen.pop() == ((4, 3), 1, (4, 2), (0, -1), [(4, 2)], 1)

    def on_island(before, action, after, default):
        seen.append(
            (before.hunter, after.hunter, after.chest, after.visits(1, 0), before.visits(1, 0))
        )
        assert after.is_pirate(2, 0) and after.is_blocked(1, 1) and after.is_blocked(0, -1)
        return default

    setup = Setup.choose("treasure", layout="S.P.\n.#.T", code=code_from(reward=on_island))
    Episode(setup, 0).act(1)
    assert seen.pop() == ((0, 0), (1, 0), (3, 1), 1, 0)

    def on_trail(before, action, after, default):
        seen.append((before.day, after.day, before.food, after.food, after.goal))
        return default

    Episode(Setup.choose("trail", code=code_from(reward=on_trail)), 0).act(0)
    assert seen.pop() == (0, 1, 10, 5, 500)


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("n = 0\ndef state(game):\n    global n\n    n += 1\n    return n % 2", "line 3: a global"),
        ("seen = []\ndef state(game):\n    seen.append(1)\n    return 1", "line 3: `seen`"),
        ("def state(game):\n    x = 1\n    print(x)\n    return x", "line 3: `print`"),
        ("def state(game):\n    return f'{game.length}'", "line 2: an f-string"),
        ("def state(game):\n    x = 1 if game.length else 'a'\n    return x", "line 2: this line"),
    ],
)
def test_one_line_says_what_keeps_it_slow(write, source, named):
    binding = Setup.choose("snake", code=read_code(write(source))).binding
    binding.prepare()
    assert binding.slow_note.startswith(f"mine.py, {named}")
    assert not binding.is_compiled


SIDE = 16


def test_a_constant_that_changes_in_a_notebook_is_not_frozen(monkeypatch):
    def state(game):
        return game.head[0] // SIDE

    run = Run(Setup.choose("snake", code=code_from(state=state)))
    run.advance(5000)
    assert len(run.q.experience()[0]) == 2
    monkeypatch.setitem(globals(), "SIDE", 4)
    run.advance(5000)
    assert len(run.q.experience()[0]) == 8


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_ticked_facts_are_the_same_as_their_code_and_need_none_to_load(game, write, tmp_path):
    ticks = {tick.name: (tick.steps or (1,))[-1] for tick in offered(game)}
    codes = ticked(game, ticks), read_code(write(starter(game, ticks)))
    ticked_run, coded_run = (Run(Setup.choose(game, code=code)) for code in codes)
    ticked_run.advance(400)
    coded_run.advance(400)
    assert learned(ticked_run) == learned(coded_run)
    assert not ticked_run.setup.binding.slow_note
    assert len(ticked_run.q.experience()[0]) <= count_states(game, ticks, ticked_run.setup.values)
    saved = qarcade.Learner(ticked_run).save(tmp_path / "a.qtable")
    assert qarcade.load(saved).train(steps=10).steps == 410


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_starter_runs_with_its_comments_taken_off(game, write):
    head, _, extras = starter(game).partition("one of these.\n")
    code = read_code(write(head + "\n".join(line[2:] for line in extras.splitlines())))
    assert list(code.functions) == ["state", "reward", "choose", "update"]
    run = Run(Setup.choose(game, code=code))
    run.advance(200)
    assert np.ptp(run.q.values) > 0


def test_a_network_takes_a_users_numbers():
    def state(game):
        return {"place": game.hunter, "side": "left" if game.hunter[0] < 2 else "right"}

    setup = Setup.choose("treasure", "cliff", "dqn", code=code_from(state=state))
    assert list(Episode(setup, 0).state[:2]) == [0, 3]
    assert setup.senses.space.shape == (10,)


def test_the_starter_learns_and_the_example_does_better(write):
    files = write(starter(GAMES["snake"])), ROOT / "examples" / "own_senses.py"
    first, better = (qarcade.train("snake", code=file, steps=1_000_000) for file in files)
    assert 20 < first.evaluate(100).mean_score < better.evaluate(100).mean_score - 10


def test_the_shaped_reward_speeds_up_learning():
    file = ROOT / "examples" / "shaped_reward.py"
    plain, shaped = qarcade.compare("snake", "closer", [0, 1], code=file, steps=20_000).rows()
    assert plain.ci_high < shaped.ci_low


def test_softmax_keeps_off_the_cliff():
    softmax = qarcade.train("treasure", preset="cliff", code=ROOT / "examples" / "softmax_rule.py")
    greedy = qarcade.train("treasure", preset="cliff")
    assert softmax.history["return"][-50:].mean() > greedy.history["return"][-50:].mean() + 15
    assert softmax.evaluate(5).win_rate == 1
