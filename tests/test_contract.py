"""What the loop relies on, for every game and preset."""

import itertools
import random

import numpy as np
import pytest

from qarcade.core.chance import Stream, first_seed
from qarcade.games.game import MAX_OUTCOMES
from qarcade.training.episode import Episode
from qarcade.training.setup import Setup
from tests.helpers import PRESETS


@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_random_games_end_stay_in_range_and_replay_exactly(game, preset):
    setup, chance = Setup.choose(game, preset), random.Random(0)
    play = Episode(setup, 0)
    assert len(setup.game.outcomes) <= MAX_OUTCOMES
    for seed in range(10):
        play.restart(seed)
        moves, total, over = [], 0, False
        while not over:
            moves.append(chance.randrange(len(setup.game.moves)))
            state, reward, terminated, truncated = play.move(moves[-1])
            total, over = total + reward, terminated or truncated
            assert 0 <= state < setup.senses.space.state_count
            assert not (terminated and truncated)
        assert 0 <= play.world.outcome < len(setup.game.outcomes)
        assert setup.senses.describe(state)

        again = Episode(setup, seed)  # a new record, so nothing may carry over between games
        again.follow(np.array(moves, np.uint8))
        assert (again.state, again.world.score, again.world.over) == (state, play.world.score, True)
        assert again.world.earned == pytest.approx(total)


@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_a_preset_sets_only_settings_that_exist(game, preset):
    setup = Setup.choose(game, preset)
    assert setup.preset.settings.keys() <= setup.declared.keys()
    assert all(item.meaning.endswith(".") for item in setup.declared.values())


def test_no_stream_of_seeds_can_run_into_another():
    starts = [[first_seed(seed, stream) for seed in range(200)] for stream in Stream]
    assert all(max(low) + 2**50 < min(high) for low, high in itertools.pairwise(starts))
