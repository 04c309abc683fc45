"""The one loop: choose, act, sense, learn. It is compiled for each game, senses and rule."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from qarcade.agents.agent import Access, Agent, Update
from qarcade.agents.mind import UNDECIDED, Mind, after_episode, after_step
from qarcade.core.compiling import Kernel, compiled, natural
from qarcade.core.record import Record
from qarcade.games.game import Rules, World, start_clock, tick_clock
from qarcade.training.history import PLAYING, RANDOM, History, Tally, record_game


class LastStep(Record):
    """The latest step, with the numbers of its update."""

    state: Any  # a number, or a vector of facts
    action: int
    explored: bool
    reward: float
    terminated: bool
    old_value: float
    future: float
    error: float
    alpha: float
    new_value: float


class Parts(NamedTuple):
    """All that a loop is compiled for."""

    rules: Rules
    sense: Callable[[Any], Any]
    to_move: Callable[[Any, int], int]
    action_count: int
    state_shape: tuple[int, ...]
    access: Access
    agent: Agent


Loop = Kernel[[World, Any, Mind, Tally, History, LastStep, int, int], None]
Step = tuple[int, int, bool, float, bool, Update]  # s′, a, explored, reward, terminated, update


def make_one_step(parts: Parts) -> Callable[[World, Any, Mind, Tally, int], Step]:
    sense, to_move, step = parts.sense, parts.to_move, parts.rules.step
    enter, recall, keep = parts.access.enter, parts.access.recall, keeper(parts)
    choose, learn, on_policy = parts.agent.choose, parts.agent.learn, parts.agent.on_policy

    @compiled
    def one_step(world: World, q: Any, mind: Mind, tally: Tally, s: int) -> Step:
        # Choose A from S, unless SARSA or a person already has.
        a = choose(q, recall(q, s), mind) if mind.decided == UNDECIDED else natural(mind.decided)
        explored, mind.decided = mind.explored, UNDECIDED

        # Take action A, and observe R and S′.
        move = to_move(world, a)
        reward, terminated, truncated = step(world, move)
        tick_clock(world, move, reward, terminated or truncated)
        s_next = s
        if not terminated:
            keep(tally, sense(world))
            s_next = enter(q, tally.state)
            if on_policy:  # choose A′ from S′
                mind.decided = choose(q, recall(q, s_next), mind)

        # Update Q(S, A).
        mind.truncated = truncated
        update = learn(q, mind, s, a, reward, s_next, terminated)
        return s_next, a, explored, reward, terminated, update

    return one_step


def make_start(parts: Parts) -> Callable[[World, Tally], None]:
    reset, sense, keep = parts.rules.reset, parts.sense, keeper(parts)

    @compiled
    def start(world: World, tally: Tally) -> None:
        """Begin the next game, if the last one is over."""
        if world.over:
            start_clock(world, tally.first_seed + tally.episodes, max(tally.steps, tally.least_age))
            reset(world)
            keep(tally, sense(world))

    return start


@lru_cache(maxsize=256)
def make_loop(parts: Parts, values: object) -> Loop:
    """The bookkeeping around `one_step`. Each type of `values` needs a loop of its own."""
    one_step, keep, action_count = make_one_step(parts), keeper(parts), parts.action_count
    start, finish = make_start(parts), parts.agent.finish
    enter, is_full = parts.access.enter, parts.access.is_full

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
        """Play until either count is reached, or until Q or the tape needs more room."""
        if q.values.shape[1] != action_count:  # also tells the compiler a row's length
            return
        tape = history.moves[PLAYING]
        while True:
            world.epsilon = mind.epsilon_now
            start(world, tally)
            if tally.steps >= until_step or is_full(q) or world.steps >= len(tape):
                return
            s = enter(q, tally.state)

            while True:
                keep(last, tally.state)
                s, a, explored, reward, terminated, update = one_step(world, q, mind, tally, s)
                tape[natural(world.steps - 1)] = world.last_move + RANDOM * explored
                tally.steps += 1
                after_step(mind)
                world.epsilon = mind.epsilon_now
                if world.over or tally.steps >= until_step:
                    break
                if is_full(q) or world.steps >= len(tape):
                    return

            if world.over:
                finish(q, mind)
                record_game(history, tally, world, mind.epsilon_now)
                after_episode(mind)
            if tally.steps >= until_step or tally.episodes >= until_episode:
                last.action, last.explored = a, explored
                last.reward, last.terminated = reward, terminated
                last.old_value, last.future, last.error, last.alpha, last.new_value = update
                return

    return Kernel(loop)


def keeper(parts: Parts) -> Callable[[Any, Any], None]:
    """`keep(record, state)` copies a state into a record."""
    return keep_vector if parts.state_shape else keep_number


@compiled
def keep_number(record: Any, state: int) -> None:
    record.state = state


@compiled
def keep_vector(record: Any, state: Any) -> None:
    for i in range(len(record.state)):
        record.state[i] = state[i]
