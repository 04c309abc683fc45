"""What a notebook can ask of an agent."""

import copy
import io
import pickle

import gymnasium
import nbclient
import nbformat
import numpy as np
import pytest
from PIL import Image

import qarcade
from qarcade.training.history import RECENT
from tests.helpers import FIXTURES, ROOT


@pytest.fixture(scope="module")
def hunter():
    return qarcade.train("treasure", preset="cliff")


def test_a_state_is_an_observation_or_its_facts(hunter):
    start = hunter.values((3, 0))
    assert round(start.max()) == -13
    assert hunter.actions[hunter.act({"column": 0, "row": 3})] == "up"
    assert np.array_equal(hunter.values(np.int64(3)), start)  # as qarcade/Treasure-v0 numbers it
    assert np.array_equal(hunter.to_array()[36], start)
    assert np.array_equal(hunter.to_dataframe().loc[3, 0], start)
    for wrong in [(3,), (3, -1), (0.5, 0), {"x": 1}, "start", 5000]:
        with pytest.raises(qarcade.UserError):
            hunter.values(wrong)


def test_facts_in_words_are_given_and_shown_as_words():
    pioneer = qarcade.train("trail", steps=300)
    frame = pioneer.to_dataframe()
    assert (frame.index.names[-1], list(frame)) == ("food_will_last", ["rest", "hunt", "travel"])
    for facts, row in frame.iterrows():
        assert np.array_equal(pioneer.values(facts), row)


def test_a_numbered_state_is_its_row_even_if_others_were_never_visited():
    taxi = qarcade.train("gym:Taxi-v4", steps=1000)
    table = taxi.table
    assert table.values.shape == (500, 6)
    assert 0 < table.visits.any(axis=1).sum() < 500
    assert np.array_equal(table.values, [taxi.values(state) for state in range(500)])
    assert np.array_equal(table.values, taxi.to_array())


def test_every_return_is_kept_on_request(hunter):
    assert len(hunter.returns) == 500
    assert np.array_equal(hunter.returns[:100], hunter.history["return"][:100])
    many = RECENT + 1000
    kept = qarcade.train("treasure", preset="cliff", episodes=many, keep_returns=True)
    history = kept.train(episodes=10).history
    assert len(kept.returns) == many + 10
    assert kept.returns.sum() == pytest.approx(history["return"] @ history["games"])
    with pytest.raises(qarcade.UserError, match="keep_returns"):
        _ = qarcade.train("treasure", preset="cliff", episodes=many).returns


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
@pytest.mark.parametrize("agent", ["dyna-q", "linear", "dqn"])
def test_a_copy_goes_on_just_like_the_original_and_apart_from_it(tmp_path, clone, agent):
    original = qarcade.train("snake", agent=agent, steps=150)
    twin = clone(original).train(steps=100)
    assert original.steps == 150
    original.train(steps=100)
    assert np.array_equal(twin.returns, original.returns)
    assert twin.save(tmp_path / "a").read_bytes() == original.save(tmp_path / "b").read_bytes()


def test_giving_epsilon_starts_it_again_even_if_it_is_the_same():
    agent = qarcade.train("snake", steps=300, epsilon=1, epsilon_decay=0.9, epsilon_min=0)
    assert agent.train(steps=0, epsilon=1)._run.mind.epsilon_now == 1


def test_a_bare_table_is_loaded_for_the_task_that_is_named():
    with pytest.warns(UserWarning, match="no side file"):
        lake = qarcade.load(
            FIXTURES / "cases" / "array.npy",
            game="treasure",
            preset="frozen-lake",
            actions=["left", "down", "right", "up"],
        )
    assert lake.actions[lake.act((0, 0))] == "left"


def test_the_figures_show_the_agents_own_numbers(hunter):
    board = hunter.plot_values().axes[0]
    assert board.images[0].get_array()[3, 0] == hunter.values((3, 0)).max()
    assert board.images[0].get_array().mask[3, 5]  # nobody stands on the cliff
    assert "↑\n-13" in [text.get_text() for text in board.texts]
    curve = hunter.plot_curve()
    assert np.array_equal(curve.axes[0].lines[0].get_ydata(), hunter.history["return"])
    assert curve._repr_png_().startswith(b"\x89PNG")
    assert qarcade.train("trail", steps=300).plot_values().axes[0].images[0].get_size() == (20, 3)


def test_a_game_is_an_animation_with_a_frame_for_each_step(hunter, tmp_path):
    animation = hunter.animate()
    assert Image.open(io.BytesIO(animation.save(tmp_path / "a.gif").read_bytes())).n_frames == 14
    assert animation._repr_html_().startswith('<img src="data:image/gif')


def test_the_example_notebook_runs_and_shows_its_pictures(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "app"))
    notebook = nbformat.read(ROOT / "examples" / "first_steps.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert sum("image/png" in each or "<img" in each.get("text/html", "") for each in shown) == 4
    assert any("<table" in each.get("text/html", "") for each in shown)


def test_an_environment_itself_trains_and_its_observations_are_states(tmp_path):
    env = gymnasium.make("MountainCar-v0", goal_velocity=0.01)
    agent = qarcade.train(env, steps=300)
    observation = env.reset(seed=0)[0]
    assert agent.values(observation).any()
    again = qarcade.load(agent.save(tmp_path))
    assert np.array_equal(again.values(observation), agent.values(observation))
    with pytest.raises(qarcade.UserError, match="not an observation"):
        agent.act([0, 0, 0])
    with pytest.raises(qarcade.UserError):
        qarcade.train(object())


def test_a_tuple_observation_indexes_the_array():
    agent = qarcade.train("gym:Blackjack-v1", steps=1500)
    assert agent.to_array().shape == (32, 11, 2, 2)
    assert agent.values((20, 10, 0)).any()
    assert np.array_equal(agent.to_array()[20, 10, 0], agent.values((20, 10, 0)))


def test_options_are_saved_with_the_agent(tmp_path):
    file = qarcade.train("gym:FrozenLake-v1", env={"map_name": "8x8"}, steps=50).save(tmp_path)
    assert qarcade.load(file, game="gym:FrozenLake-v1").to_array().shape == (64, 4)
    with pytest.raises(qarcade.UserError, match="trained on 64 states, but this task has 16"):
        qarcade.load(file, env={"map_name": "4x4"})


def hungry(game):
    return {"hungry": game.food < 0, "health": game.health, "mood": "fine"}


def test_own_facts_are_given_and_shown_as_their_values():
    agent = qarcade.train("trail", state=hungry, steps=300)
    frame = agent.to_dataframe()
    assert np.array_equal(frame.loc[0, 5, "fine"], agent.values((False, 5, "fine")))
    assert [0, 5, "fine"] in agent.table.states.tolist()
    twin = pickle.loads(pickle.dumps(agent))
    assert twin.train(steps=200).to_dataframe().equals(agent.train(steps=200).to_dataframe())
