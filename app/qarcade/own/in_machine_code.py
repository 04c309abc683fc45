"""Hooks around translated functions. Whenever one is unsure, it hands the call to Python.

A compiled `state` only recognises states: it works out a key, and looks that up in a memo. A new
key goes to Python once, so that Python alone says what the states are.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from qarcade.core.callbacks import array_at, call_unchecked
from qarcade.core.compiling import compiled
from qarcade.core.record import dtype_of
from qarcade.own.hooks import (
    CHOOSE,
    IN_PYTHON,
    INT64,
    MEMO,
    REWARD,
    STATE,
    UPDATE,
    Hooked,
    pointer,
)
from qarcade.own.in_python import FLOAT64, LARGEST_REWARD, Context, Hook
from qarcade.own.native import failing_fast
from qarcade.own.translation import like_python
from qarcade.own.vocabulary import MAX_FACTS

# An entry is one word, so that threads can share the memo: a key's lower bits, and its answer.
MEMO_BITS, MOST_PROBES = 21, 16
MEMO_SIZE, ANSWER = 1 << MEMO_BITS, (1 << MEMO_BITS) - 1
UNKNOWN = -1


@compiled
def place_in_memo(memo: Any, key: int) -> int:
    place = key >> (64 - MEMO_BITS) & ANSWER
    for _ in range(MOST_PROBES):
        if memo[place] == 0 or memo[place] & ~ANSWER == key << MEMO_BITS:
            break
        place = (place + 1) & ANSWER
    return place


@compiled
def recall(memo: Any, key: int) -> int:
    entry = memo[place_in_memo(memo, key)]
    return int(entry & ANSWER) - 1 if entry & ~ANSWER == key << MEMO_BITS else UNKNOWN


@compiled
def remember(memo: Any, key: int, answer: int) -> None:
    memo[place_in_memo(memo, key)] = key << MEMO_BITS | (answer + 1)


@compiled
def ask_python(owner: Hooked, role: int, first: int, second: int) -> int:
    return call_unchecked(pointer(owner, IN_PYTHON + role), first, second)


def or_else_python(hook: Hook, role: int, dtype: np.dtype[Any]) -> Hook:
    """Nothing may be raised past this: behind a pointer, an exception would look like a 0."""

    hook = failing_fast(hook)

    @like_python
    def guarded(first: int, second: int) -> int:
        try:
            return int(hook(first, second))
        except Exception:
            return ask_python(array_at(first, 1, dtype)[0], role, first, second)

    return guarded


def with_settings(function: Any, takes_settings: bool, context: Context) -> Callable[..., Any]:
    """The function, taking the record with the knobs as its first argument."""
    dtype = context.settings

    @like_python
    def plain(owner: Any, *args: Any) -> Any:
        return function(*args)

    @like_python
    def with_knobs(owner: Any, *args: Any) -> Any:
        return function(*args, owner.knobs.view(dtype)[0])

    return with_knobs if takes_settings else plain


def state_hook(state: Any, context: Context, takes: str) -> Hook:
    dtype, view = dtype_of(context.world), context.view

    @like_python
    def number(address: int, _: int) -> int:
        world = array_at(address, 1, dtype)[0]
        key = state(world, 0, view(world))
        memo = array_at(pointer(world, MEMO), MEMO_SIZE, INT64)
        answer = recall(memo, key)
        if answer == UNKNOWN:
            answer = ask_python(world, STATE, address, 0)
            if answer >= 0:
                remember(memo, key, answer)
        return answer

    @like_python
    def digits(address: int, _: int) -> int:
        world = array_at(address, 1, dtype)[0]
        keys = world.own_keys[: min(len(world.own_facts), MAX_FACTS)]
        if state(world, keys, view(world)) != 0:  # it gave another number of facts
            return ask_python(world, STATE, address, 0)
        memo, least = array_at(pointer(world, MEMO), MEMO_SIZE, INT64), 0
        for i in range(len(keys)):
            world.own_facts[i] = recall(memo, keys[i])
            least = min(least, world.own_facts[i])
        if least == UNKNOWN:
            if ask_python(world, STATE, address, 0) < 0:
                return UNKNOWN
            for i in range(len(keys)):
                remember(memo, keys[i], world.own_facts[i])
        return 0

    return or_else_python(number if takes == "number" else digits, STATE, dtype)


def reward_hook(reward: Any, context: Context) -> Hook:
    dtype, view = dtype_of(context.world), context.view

    @like_python
    def hook(address: int, action: int) -> int:
        world = array_at(address, 1, dtype)[0]
        paid = float(reward(world, view(world.before), action, view(world), world.own_reward))
        if not abs(paid) < LARGEST_REWARD:
            return ask_python(world, REWARD, address, action)
        world.own_reward = paid
        return 0

    return or_else_python(hook, REWARD, dtype)


def choose_hook(choose: Any, context: Context) -> Hook:
    dtype, count = dtype_of(context.mind), context.action_count

    @like_python
    def hook(address: int, _: int) -> int:
        mind = array_at(address, 1, dtype)[0]
        action = choose(mind, mind.offered[:count]) | 0  # `| 0` lets only whole numbers compile
        return action if 0 <= action < count else ask_python(mind, CHOOSE, address, 0)

    return or_else_python(hook, CHOOSE, dtype)


def update_hook(update: Any, context: Context) -> Hook:
    dtype, count = dtype_of(context.mind), context.action_count

    @like_python
    def hook(address: int, table_address: int) -> int:
        mind = array_at(address, 1, dtype)[0]
        q, step = array_at(table_address, (mind.rows, count), FLOAT64), mind.step
        old = q[step.state, step.action]
        try:
            is_sound = update(mind, q, step) is None and abs(q[step.state, step.action]) < 1e38
        except Exception:
            is_sound = False
        if is_sound:
            return 0
        q[step.state, step.action] = old
        return ask_python(mind, UPDATE, address, table_address)

    return or_else_python(hook, UPDATE, dtype)


HOOKS = {"reward": reward_hook, "choose": choose_hook, "update": update_hook}
