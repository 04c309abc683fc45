"""Whatever was saved in format 1 opens whole, and plays by the rules that it was saved with."""

import json
from dataclasses import replace

import numpy as np
import pytest

from qarcade.games import GAMES
from qarcade.storage import catalog, saves
from qarcade.training.episode import Episode
from tests.helpers import FIXTURES

# The steps, return and last state of three games with fixed actions, as format 1's program played.
GAMES_THEN = json.loads((FIXTURES / "format-1" / "games.json").read_text())
# Each setting that has been added since, with the value that changes nothing.
ADDED = {"closer_reward": 0, "mile_reward": 0, "reward_steps": 1, "warm_up": 0, "last_update": 0}
ADDED |= {"prize_reward": 10}  # no map had a prize


@pytest.mark.parametrize("name", GAMES_THEN)
def test_it_plays_as_it_did(name):
    setup, games = saves.load(FIXTURES / name).run.setup, []
    for seed in range(3):
        game, count = Episode(setup, seed, 0), len(setup.senses.space.actions)
        while not game.world.over and game.world.steps < 40:
            game.act((seed + game.world.steps**2 // 3) % count)
        games.append([game.world.steps, round(game.world.earned, 6), game.state])
    assert games == GAMES_THEN[name]


@pytest.mark.parametrize("name", GAMES_THEN)
def test_it_keeps_its_settings_and_goes_on_to_format_2_whole(tmp_path, name):
    (run, notes), then = saves.load(FIXTURES / name), catalog.facts_of(FIXTURES / name)
    assert (then["format"], notes) == (1, [])
    added = {key: ADDED.get(key) for key in run.setup.values if key not in then["settings"]}
    assert run.setup.values == then["settings"] | added

    path = saves.destination(tmp_path, run.setup)
    saves.save(run, path)
    now, again = catalog.facts_of(path), saves.load(path).run
    assert now["format"] == 2
    for key in ("steps", "episodes", "epsilon", "map", "best_score", "random_state"):
        assert now[key] == then[key]
    for key in {"best_game", "last_loss", "game_in_play"} & set(then):
        assert then[key].items() <= now[key].items()
    states, visits = run.q.experience()
    assert np.array_equal(again.q.experience()[1], visits)
    assert np.array_equal(again.q.look_up(states), run.q.look_up(states))


def test_a_presets_new_default_does_not_reach_an_old_save(monkeypatch):
    snake = GAMES["snake"]
    classic = snake.presets[0]
    shaped = replace(classic, settings={**classic.settings, "closer_reward": 5, "gamma": 0.1})
    monkeypatch.setitem(GAMES, "snake", replace(snake, presets=(shaped,)))
    setup = saves.load(FIXTURES / "snake-classic.qtable").run.setup
    assert (setup.defaults["closer_reward"], setup.values["closer_reward"]) == (5, 0)
    assert setup.values["gamma"] == 0.9
