"""The one loop: sense, choose, act, learn. It is compiled for each game, senses and rule."""

from collections.abc import Callable
from typing import Any

from qarcade.agents.agent import Representation, Update
from qarcade.agents.mind import Mind, after_episode, after_step, choose
from qarcade.core.compiling import Kernel, compiled, natural
from qarcade.core.record import Record, dtype_of, per_kind
from qarcade.games.game import Rules, Senses, World, start_clock, tick_clock
from qarcade.training.history import PLAYING, History, Tally, record_game

Learn = Callable[[Any, Any, int, int, float, int, bool], Update]
Loop = Kernel[[World, Any, Mind, Tally, History, "LastStep", int, int], None]


class LastStep(Record):
    """The latest step, with the numbers of its update."""

    state: int
    action: int
    explored: bool
    reward: float
    terminated: bool
    old_value: float
    future: float
    error: float
    alpha: float
    new_value: float


@compiled
def learn_nothing(
    q: Any, mind: Mind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    return Update(0.0, 0.0, 0.0, 0.0, 0.0)


def training_loop(setup: Any) -> Loop:
    agent = setup.agent
    return _specialise(
        setup.rules,
        setup.senses,
        setup.to_move,
        agent.representation,
        agent.representation.enter,
        agent.learn,
        agent.mind,
    )


def frozen_loop(setup: Any) -> Loop:
    agent = setup.agent
    return _specialise(
        setup.rules,
        setup.senses,
        setup.to_move,
        agent.representation,
        agent.representation.find,
        learn_nothing,
        Mind,
    )


@per_kind
def _specialise(
    rules: Rules,
    senses: Senses,
    to_move: Any,
    storage: Representation,
    locate: Callable[[Any, int], int],
    learn: Learn,
    mind_kind: type[Mind],
) -> Loop:
    reset, step = rules.reset, rules.step
    sense = senses.sense
    recall, is_full = storage.recall, storage.is_full
    action_count, learns = len(senses.space.actions), learn is not learn_nothing

    def loop(
        world: World,
        q: Any,
        mind: Mind,
        tally: Tally,
        history: History,
        last: LastStep,
        until_step: int,
        until_episode: int,
    ) -> None:
        """Play until either count is reached, or until the brain or the tape needs more room."""
        if q.values.shape[1] != action_count:  # also tells the compiler a row's length
            return
        tape = history.moves[PLAYING]
        while True:
            if world.over:
                seed, age = tally.first_seed + tally.episodes, max(tally.steps, tally.least_age)
                start_clock(world, seed, age)
                reset(world)
                tally.state = sense(world)
            state = tally.state
            if tally.steps >= until_step or (learns and is_full(q)):
                return
            s = locate(q, state)

            while True:
                if world.steps >= len(tape):
                    return
                a = choose(q, recall(q, s), mind)
                explored, move = mind.explored, to_move(world, a)
                reward, terminated, truncated = step(world, move)
                tape[natural(world.steps)] = move
                tick_clock(world, move, reward, terminated or truncated)
                state_next = state if terminated else sense(world)
                s_next = locate(q, state_next)
                update = learn(q, mind, s, a, reward, s_next, terminated)
                after_step(mind)

                tally.steps += 1
                tally.state = state_next
                if terminated or truncated or tally.steps >= until_step:
                    break
                if learns and is_full(q):
                    return
                state, s = state_next, s_next

            if terminated or truncated:
                record_game(history, tally, world, mind.epsilon_now)
                after_episode(mind)
            if tally.steps >= until_step or tally.episodes >= until_episode:
                last.state, last.action, last.explored = state, a, explored
                last.reward, last.terminated = reward, terminated
                last.old_value, last.future, last.error, last.alpha, last.new_value = update
                return

    variant = f"{action_count} {dtype_of(rules.world)} {dtype_of(mind_kind)}"
    return Kernel(loop, (reset, step, sense, to_move, locate, learn), variant)
