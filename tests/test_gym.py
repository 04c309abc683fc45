import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import qarcade
import qarcade.gym
from tests.helpers import PRESETS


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


@pytest.mark.parametrize(
    ("task", "least", "optimum"), [("Taxi-v4", 7.8, 7.93), ("FrozenLake-v1", 0.71, 0.744)]
)
def test_a_table_from_our_loop_plays_well_in_gymnasiums_own_task(task, least, optimum):
    agent = qarcade.train(f"gym:{task}")
    table, env, total = agent.table, gymnasium.make(task), 0
    policy = dict(zip(table.states[:, 0], table.values.argmax(axis=1), strict=True))
    env.reset(seed=0)
    for _ in range(4000):
        state, over = env.reset()[0], False
        while not over:
            state, reward, terminated, truncated, _ = env.step(policy[state])
            total, over = total + reward, terminated or truncated
    assert total / 4000 >= least
    assert agent.evaluate().mean_return == pytest.approx(optimum, abs=0.03)
