"""The loop's side: senses, rules and a learning rule that call a user's functions by pointer.

So the loop is compiled once for all users' code. A pointer leads to Python at first, and to machine
code once there is some.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from qarcade.agents.agent import Agent, Update
from qarcade.agents.mind import Mind, Values, best_value
from qarcade.agents.table import BLANK, Table
from qarcade.core.callbacks import address_of, array_at, call
from qarcade.core.compiling import compiled, compiled_with
from qarcade.core.record import Floats, Record, array, per_kind
from qarcade.games.game import Result, Rules, World, start_clock, tick_clock

ROLES = ("state", "reward", "choose", "update")
STATE, REWARD, CHOOSE, UPDATE = range(4)
IN_PYTHON = 4  # added to a role, the place of its pointer to Python
MEMO, POINTERS = 8, 9
INT64 = np.dtype(np.int64)
MAX_KNOBS, MAX_ACTIONS = 128, 256
EPSILON = 0  # the first of the knobs


class Hooked(Record):
    pointers: int  # the address of an array of them
    knobs: Floats = array(np.float64, MAX_KNOBS)  # what the user's `settings` shows


class HookedWorld(Hooked, World):
    own_facts: Any  # the state, where that is a vector
    own_reward: float  # on its way to and from the user's function
    before: Any  # a second world that follows one move behind


class Step(Record):
    state: int
    action: int
    reward: float
    next_state: int
    next_action: int
    terminated: bool
    truncated: bool


class HookedMind(Hooked, Mind):
    offered: Floats = array(np.float64, MAX_ACTIONS)  # the values for `choose`
    step: Step
    rows: int  # of the table, in use


@per_kind
def hooked(kind: type[Any], has_before: bool = False) -> type[Any]:
    """A world's or a mind's record, with what the hooks need after its own fields."""
    extra = HookedWorld if issubclass(kind, World) else HookedMind
    members = {"__annotations__": {"before": kind} if has_before else {}}
    return type(kind.__name__, (extra, kind), members)


def with_follower(world: Any) -> list[World]:
    before = getattr(world, "before", None)
    return [world, before] if isinstance(before, np.void) else [world]  # type: ignore[list-item]


@compiled
def pointer(owner: Hooked, which: int) -> int:
    return int(array_at(owner.pointers, POINTERS, INT64)[which])


@compiled
def sense_number(world: HookedWorld) -> int:
    world.knobs[EPSILON] = world.epsilon
    return call(pointer(world, STATE), address_of(world), 0)


@compiled_with(_nrt=True)  # or it could not return an array
def sense_vector(world: HookedWorld) -> Any:
    sense_number(world)
    return world.own_facts


@per_kind
def with_own_reward(
    rules: Rules, world_kind: type[World], to_move: Callable[[Any, int], int], action_count: int
) -> Rules:
    game_reset, game_step = rules.reset, rules.step

    @compiled
    def reset(world: Any) -> None:
        game_reset(world)
        start_clock(world.before, world.seed, world.age)
        game_reset(world.before)

    @compiled
    def step(world: Any, move: int) -> Result:
        action = 0
        for other in range(action_count - 1, -1, -1):
            action = other if to_move(world, other) == move else action
        world.own_reward, terminated, truncated = game_step(world, move)
        world.knobs[EPSILON] = world.epsilon
        world.steps += 1  # the loop counts this step only afterwards
        call(pointer(world, REWARD), address_of(world), action)
        world.steps -= 1
        game_step(world.before, move)
        tick_clock(world.before, move, world.own_reward, terminated or truncated)
        return world.own_reward, terminated, truncated

    return Rules(world_kind, reset, step)


@compiled
def choose(q: Values, s: int, mind: HookedMind) -> int:
    for a in range(len(q.actions)):
        mind.offered[a] = q.values[s, a]
    mind.knobs[EPSILON] = mind.epsilon_now
    action = call(pointer(mind, CHOOSE), address_of(mind), 0)
    mind.explored = q.values[s, action] < best_value(q, s)
    return action


@compiled
def learn(
    table: Table, mind: HookedMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    """The user's update. The numbers that it returns, but the new value, are Q-learning's."""
    q, step = table.values, mind.step
    old, future = float(q[s, a]), 0.0 if terminated else best_value(table, s_next)
    step.state, step.action, step.reward = s, a, r
    step.next_state, step.next_action = BLANK if terminated else s_next, max(mind.decided, 0)
    step.terminated, step.truncated = terminated, mind.truncated
    mind.knobs[EPSILON], mind.rows = mind.epsilon_now, table.used[0]
    call(pointer(mind, UPDATE), address_of(mind), address_of(q))
    table.visits[s, a] += 1
    # The table is 64-bit here, since Python and numba treat 32-bit sums differently.
    # A saved table is not, so the rows are rounded to what it can hold.
    for other in range(len(table.actions)):
        q[s, other], q[s_next, other] = np.float32(q[s, other]), np.float32(q[s_next, other])
    return Update(old, future, r + mind.gamma * future - old, mind.alpha, float(q[s, a]))


# These are cached, so that all code of one shape shares a compiled loop.


@per_kind
def with_world(rules: Rules, world_kind: type[World]) -> Rules:
    return replace(rules, world=world_kind)


@cache
def changed_agent(agent: Agent, **changes: Any) -> Agent:
    return replace(agent, **changes)
