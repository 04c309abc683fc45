"""What the loop relies on, for every game and preset."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from qarcade.core.chance import Stream, first_seed
from qarcade.core.compiling import Kernel, compiled
from qarcade.core.errors import UserError
from qarcade.core.space import Fact, Space
from qarcade.games.game import MAX_OUTCOMES, Senses
from qarcade.games.trail.presets import TRAIL
from qarcade.training.episode import Episode
from qarcade.training.pairing import agents_for
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from tests.helpers import PRESETS

FLOOD_FILLS = ("space", "lanes", "dqn-space")


@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_random_games_end_stay_in_range_and_replay_exactly(game, preset):
    setup, chance = Setup.choose(game, preset), random.Random(0)
    play, space = Episode(setup, 0), setup.senses.space
    assert len(setup.game.outcomes) <= MAX_OUTCOMES
    for seed in range(3):
        play.restart(seed)
        moves, total, over = [], 0, False
        while not over:
            moves.append(chance.randrange(len(setup.game.moves)))
            state, reward, terminated, truncated = play.move(moves[-1])
            total, over = total + reward, terminated or truncated
            assert space.shape or 0 <= state < space.state_count
            assert ((space.unpack(state) >= 0) & (space.unpack(state) < space.sizes)).all()
            assert not (terminated and truncated)
        assert 0 <= play.world.outcome < len(setup.game.outcomes)
        assert setup.senses.describe(state)

        again = Episode(setup, seed)  # a new record, so nothing may carry over between games
        again.follow(np.array(moves, np.uint8))
        assert np.array_equal(again.state, state)
        assert (again.world.score, again.world.over) == (play.world.score, True)
        assert again.world.earned == pytest.approx(total)


@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_a_preset_sets_only_settings_that_exist(game, preset):
    setup = Setup.choose(game, preset)
    assert setup.preset.settings.keys() <= setup.declared.keys()
    assert all(item.meaning.endswith(".") for item in setup.declared.values())


@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_every_rule_stays_in_bounds(game, preset):
    """As plain Python, where a wrong index raises. Networks have a test of their own."""
    for rule in agents_for(Setup.choose(game, preset).preset):
        if rule.representation.starts_uncompiled:
            run = Run(Setup.choose(game, preset, rule.name))
            run.loop = Kernel(run.loop.function)
            run.loop.at_once = run.loop.function
            with np.errstate(over="raise"):
                run.advance(15 if preset in FLOOD_FILLS else 100)
            assert run.q.is_sound()


def test_senses_that_leave_their_range_are_an_error_and_no_crash():
    @compiled
    def sense(trail):
        return trail.steps * 1000

    senses = Senses("wrong", Space((Fact("day", 3000),), TRAIL.moves), sense)
    preset = replace(TRAIL.presets[0], senses=senses)
    run = Run(Setup.choose(replace(TRAIL, presets=(preset,))))
    with pytest.raises(UserError, match="outside the range"):
        run.advance(10_000)


def test_no_stream_of_seeds_can_run_into_another():
    starts = [[first_seed(seed, stream) for seed in range(200)] for stream in Stream]
    assert all(max(low) + 2**50 < min(high) for low, high in itertools.pairwise(starts))
