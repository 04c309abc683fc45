import copy
import pickle
import random
import re
import sys
import threading

import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

import qarcade
import qarcade.gym
from qarcade.core.errors import UserError
from qarcade.core.record import copy_of
from qarcade.games import find_game
from qarcade.games.gym_task.importing import game_from_env
from qarcade.own.code import read_code
from qarcade.storage import saves
from qarcade.training.episode import Episode
from qarcade.training.evaluation import evaluate, summarise
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from tests.helpers import PRESETS, ROOT, trained


class Walk(gymnasium.Env):
    """Ten steps, each of which pays its move, with a random observation."""

    action_space, observation_space = spaces.Discrete(2), spaces.Discrete(50)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return self.look(), {}

    def step(self, action):
        self.steps += 1
        return self.look(), self.pay(action), self.steps == 10, False, {}

    def look(self):
        return int(self.np_random.integers(50))

    def pay(self, action):
        return action


class GlobalWalk(Walk):
    def look(self):
        return random.randrange(25) + np.random.randint(25)


class SelfSeededWalk(Walk):
    def reset(self, seed=None, options=None):
        self.chance = random.Random(seed)
        return super().reset()

    def look(self):
        return self.chance.randrange(50)


class LockedWalk(Walk):
    def __init__(self):
        self.lock = threading.Lock()  # which cannot be copied


def walk_with(**members):
    return type("Odd", (Walk,), members)()


def values_of(run):
    return run.q.look_up(np.sort(run.q.experience()[0])).tolist()


# Our games, as environments.


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_every_preset_passes_gymnasiums_checks(game, preset):
    env = gymnasium.make(f"qarcade/{game.title()}-v0", preset=preset, render_mode="rgb_array")
    check_env(env.unwrapped)
    env.reset(seed=0)
    assert len(np.unique(env.render().reshape(-1, 3), axis=0)) > 20


def test_settings_reach_the_game_and_the_last_step_names_the_outcome():
    env = gymnasium.make("qarcade/Snake-v0", cols=4, death_reward=-3, apple_reward=0)
    env.reset(seed=0)
    steps = [env.step(0) for _ in range(3)]
    assert [step[1:4] for step in steps] == [(0, False, False)] * 2 + [(-3, True, False)]
    assert steps[-1][4]["outcome"] == "wall"


@pytest.mark.parametrize("action", [-1, 5])
def test_an_action_out_of_range_is_refused(action):
    env = gymnasium.make("qarcade/Snake-v0").unwrapped
    env.reset(seed=0)
    with pytest.raises(ValueError, match="0 to 4"):
        env.step(action)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copied_environment_plays_on_by_itself(clone):
    env = gymnasium.make("qarcade/Snake-v0", cols=6, rows=6)
    env.reset(seed=0)
    env.step(0)
    twin = clone(env)
    steps = [twin.step(0) for _ in range(3)]
    assert steps[-1][4]["outcome"] == "wall"
    assert env.unwrapped.game.head == (2, 3)
    assert [env.step(0) for _ in range(3)] == steps
    assert twin.reset() == env.reset()


def test_the_game_view_follows_the_play():
    env = gymnasium.make("qarcade/Snake-v0", preset="bare")
    env.reset(seed=0)
    game = env.unwrapped.game
    assert (game.head, game.heading) == ((5, 5), (-1, 0))
    env.step(2)
    assert (game.head, game.heading, game.is_blocked(-1, 0)) == ((5, 4), (0, -1), True)


def test_it_still_draws_after_another_environment_was_closed():
    ours = gymnasium.make("qarcade/Trail-v0", render_mode="rgb_array")
    ours.reset(seed=0)
    before = ours.render()
    other = gymnasium.make("CartPole-v1", render_mode="rgb_array")
    other.reset()
    other.render()
    other.close()
    assert not pygame.font.get_init()
    for _ in range(3):
        ours.step(0)
    assert not np.array_equal(ours.render(), before)


# Tasks with a transition table.


@pytest.mark.parametrize(
    ("task", "least", "optimum"), [("Taxi-v4", 7.7, 7.93), ("FrozenLake-v1", 0.70, 0.744)]
)
def test_a_table_from_our_loop_plays_well_in_gymnasiums_own_task(task, least, optimum):
    agent = qarcade.train(f"gym:{task}")
    table, env, total = agent.table, gymnasium.make(task), 0
    policy = dict(zip(table.states[:, 0], table.values.argmax(axis=1), strict=True))
    env.reset(seed=0)
    for _ in range(1500):
        state, over = env.reset()[0], False
        while not over:
            state, reward, terminated, truncated, _ = env.step(policy[state])
            total, over = total + reward, terminated or truncated
    assert total / 1500 >= least
    assert agent.evaluate().mean_return == pytest.approx(optimum, abs=0.03)


def test_options_reach_the_task_and_are_saved(tmp_path):
    run = trained(find_game("gym:FrozenLake-v1", {"is_slippery": False}))
    saves.save(run, tmp_path / "lake.qtable")
    loaded = saves.load(tmp_path / "lake.qtable").run
    result = evaluate(loaded.setup, loaded.q, 100)
    assert (result.win_rate, result.mean_steps) == (1, 6)
    assert loaded.setup.game.moves == ("left", "down", "right", "up")


def test_falling_into_a_hole_is_no_win_even_if_the_goal_is_out_of_reach():
    game = find_game("gym:FrozenLake-v1", {"desc": ["SFH", "FHG"]})
    run = trained(game, steps=500)
    assert run.episodes > 20
    assert evaluate(run.setup, run.q, 20).outcomes["solved"] == 0
    assert run.curve["outcomes"][:, 0].sum() == 0


def test_a_task_that_does_not_keep_to_its_table_is_played_live():
    doubled = gymnasium.wrappers.TransformReward(gymnasium.make("CliffWalking-v1"), lambda r: 2 * r)
    assert Episode(Setup.choose(game_from_env(doubled)), 0).move(0)[1] == -2
    assert find_game("gym:Taxi-v4", {"fickle_passenger": True}).presets[0].name == "live"
    assert game_from_env(gymnasium.make("Taxi-v4")).presets[0].name == "table"


def test_a_table_tasks_picture_is_gymnasiums_own():
    game = find_game("gym:FrozenLake-v1", {"is_slippery": False})
    episode = Episode(Setup.choose(game), 0)
    env = gymnasium.make("FrozenLake-v1", is_slippery=False, render_mode="rgb_array")
    env.reset()
    for move in (1, 1, 2):
        episode.move(move)
        env.step(move)
    assert np.array_equal(game.camera()(episode.world), env.render())


# Live tasks.


@pytest.mark.parametrize("kind", [Walk, GlobalWalk, SelfSeededWalk, LockedWalk])
def test_a_seed_fixes_a_run_through_copies_and_saves(kind, tmp_path):
    game, before = game_from_env(kind()), random.getstate()
    straight, halting = trained(game, steps=300), trained(game, steps=104)
    evaluate(halting.setup, halting.q, 3)
    halting = halting.duplicate()
    halting.advance(103)
    saves.save(halting, tmp_path / "walk.qtable")
    resumed = saves.load(tmp_path / "walk.qtable").run
    resumed.advance(93)
    assert len(values_of(straight)) > 30
    assert values_of(resumed) == values_of(straight)
    assert random.getstate() == before


def test_many_games_at_once_each_keep_their_own_environment():
    setup = Setup.choose("gym:CartPole-v1")
    games = [Episode(setup, seed % 2) for seed in range(40)]  # more than are kept
    for move in (0, 1, 1, 0):
        for game in games:
            game.move(move)
    seen = [tuple(game.world.observation) for game in games]
    assert seen == seen[:2] * 20
    assert seen[0] != seen[1]


def test_a_live_tasks_picture_shows_any_world_in_any_order():
    setup = Setup.choose("gym:CartPole-v1")
    episode, camera = Episode(setup, 3), setup.game.camera()
    early = copy_of(episode.world)
    episode.follow(np.zeros(8, np.uint8))
    first, late = camera(early), camera(episode.world)
    assert not np.array_equal(first, late)
    assert np.array_equal(camera(early), first)
    assert np.array_equal(setup.game.camera()(episode.world), late)


def test_a_box_is_cut_into_bins_unless_the_agent_takes_numbers():
    box = spaces.Box(np.float32([0, -1]), np.float32([8, 1]))
    game = game_from_env(walk_with(observation_space=box, look=lambda _: np.float32([5, 7])))
    table = Episode(Setup.choose(game, settings={"bins": 4}), 0)
    assert table.setup.senses.describe(table.state) == "state 0 4 to 6, state 1 0.5 to 1"
    assert Episode(Setup.choose(game, agent="dqn"), 0).state.tolist() == [5, 7]
    tiles = Episode(Setup.choose(game, agent="linear", settings={"bins": 4}), 0).state
    assert tiles[::2].tolist() == [2, 2, 2, 2, 3, 3, 3, 3]


def test_nested_observations_and_several_switches_as_actions():
    space = spaces.Dict(
        door=spaces.Discrete(3, start=-1), keys=spaces.Tuple([spaces.MultiBinary(2)])
    )
    env = walk_with(
        observation_space=space,
        action_space=spaces.MultiDiscrete([2, 3]),
        look=lambda _: {"door": -1, "keys": (np.int8([0, 1]),)},
        pay=lambda _, action: 10 * action[0] + action[1],
    )
    episode = Episode(Setup.choose(game_from_env(env)), 0)
    assert [episode.move(move)[1] for move in range(6)] == [0, 1, 2, 10, 11, 12]
    assert episode.setup.senses.describe(episode.state) == "door -1, keys 0 0 0, keys 0 1 1"
    seen = episode.setup.game.view(episode.world)
    assert (seen["door"], seen["keys"][0].tolist()) == (-1, [0, 1])


def test_lasting_wins_cartpole_and_arriving_wins_mountain_car():
    pole = Episode(Setup.choose("gym:CartPole-v1", settings={"max_steps": 5}), 0)
    pole.follow(np.uint8([0, 1, 0, 1, 0]))
    car = Episode(Setup.choose("gym:MountainCar-v0"), 0)
    while not car.world.over:
        car.move(2 if car.world.observation[1] > 0 else 0)
    fallen = Episode(Setup.choose("gym:CartPole-v1"), 0)
    fallen.follow(np.zeros(50, np.uint8))
    outcomes = [each.setup.game.outcomes[each.world.outcome] for each in (pole, car, fallen)]
    assert outcomes == ["solved", "solved", "failed"]


def test_a_network_balances_the_pole_and_resumes_exactly(tmp_path):
    run = trained("gym:CartPole-v1", agent="dqn", steps=40_000)
    assert evaluate(run.setup, run.q, 10).mean_return >= 250  # at random it lasts 22 steps
    saves.save(run, tmp_path / "pole.npz")
    resumed = saves.load(tmp_path / "pole.npz").run
    for each in (run, resumed):
        each.advance(700)
    assert np.array_equal(resumed.q.flat[0], run.q.flat[0])


def test_an_id_that_is_registered_again_is_the_new_task():
    earned = []
    for pay in (1, 2):
        gymnasium.registry.pop("Twice-v0", None)
        gymnasium.register("Twice-v0", lambda pay=pay: walk_with(pay=lambda *_: pay))
        earned.append(Episode(Setup.choose("gym:Twice-v0"), 0).move(0)[1])
    assert earned == [1, 2]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"action_space": spaces.Box(0, 1)}, "needs a few to choose among"),
        ({"observation_space": spaces.Text(5)}, "must be made of numbers"),
        ({"look": lambda _: (1, 2)}, "does not fit its observation_space"),
        ({"look": lambda _: 50}, "outside its observation_space"),
        ({"pay": lambda *_: None}, "reward None"),
        ({"step": lambda *_: (0, 0, False, {})}, "must return .observation, reward, terminated"),
        ({"pay": lambda *_: [][1]}, r"(?s)test_gym.py, line \d+.*IndexError"),
    ],
)
def test_a_mistake_in_a_task_is_named(members, message):
    with pytest.raises(UserError, match=message):
        trained(game_from_env(walk_with(**members)), steps=20)


def test_a_task_that_fails_late_loses_only_the_game_in_play():
    trouble = []
    run = trained(game_from_env(walk_with(pay=lambda *_: 1 / (1 - len(trouble)))), steps=25)
    trouble.append(True)
    with pytest.raises(UserError, match="ZeroDivisionError"):
        run.advance(1)
    trouble.clear()
    run.advance(10)
    assert (run.steps, run.episodes) == (35, 3)


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("Pendulum-v1", {}, "needs a few to choose among"),
        ("FrozenLake-v1", {"is_slipery": False}, "is_slipery"),
        ("FrozenLake-v1", {"map_name": None}, "another task each time"),
        ("FrozenLake-v1", {"render_mode": "human"}, "cannot set render_mode"),
        ("Nothing-v0", {}, "no task 'Nothing-v0'"),
    ],
)
def test_a_task_that_cannot_be_played_says_why(task, options, message):
    with pytest.raises(UserError, match=message):
        find_game(f"gym:{task}", options)


def test_a_save_that_names_a_module_imports_nothing(tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    path = tmp_path / "walk.qtable"
    saves.save(trained("gym:Blackjack-v1", steps=10), path)
    side = path.with_suffix(".qtable.json")
    side.write_text(side.read_text().replace("gym:Blackjack", "gym:planted:Blackjack"))
    with pytest.raises(UserError, match="names a module"):
        saves.load(path)
    assert "planted" not in sys.modules


def test_the_example_game_shows_maximisation_bias():
    gymnasium.registry.pop("Bias-v0", None)
    code, went_right = read_code(ROOT / "examples" / "own_game.py"), {}
    for agent in ("q-learning", "double-q"):
        runs = [Run(Setup.choose("gym:Bias-v0", None, agent, seed=n, code=code)) for n in range(12)]
        for run in runs:
            run.advance(300)
        went_right[agent] = np.mean([summarise(run).win_rate for run in runs])
    assert went_right["double-q"] > went_right["q-learning"] + 0.1


def test_the_manuals_examples():
    text = (ROOT / "docs" / "gymnasium.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)), {})
