"""Calling a user's functions as they are, and checking what they return."""

import ctypes
import dis
import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

import numpy as np

from qarcade.core.callbacks import array_at, quick_view, struct_of
from qarcade.core.mistakes import BadResultError, mistake
from qarcade.core.record import dtype_of
from qarcade.core.watchdog import CALL_SECONDS, watched
from qarcade.own.hooks import Step
from qarcade.own.reader import Reader

FLOAT64 = np.dtype(np.float64)
LARGEST_REWARD = 1e12
MOST_REMEMBERED = 200_000
Hook = Callable[[int, int], int]


class Context(NamedTuple):
    """What a hook must know of the records whose addresses it is given."""

    world: type[Any]
    mind: type[Any]
    settings: np.dtype[Any]  # how the knobs are named
    view: Callable[[Any], Any]
    action_count: int


class ByAddress(dict[int, Any]):
    """Views of memory, made once for each address. They hold for any record that lies there."""

    def __init__(self, make: Callable[[int], Any]) -> None:
        self._make = make

    def __missing__(self, address: int) -> Any:
        if len(self) > 1000:
            self.clear()
        return self.setdefault(address, self._make(address))


def state_hook(
    function: Any, takes_settings: bool, context: Context, reader: Reader, takes: str
) -> Hook:
    view, is_live = context.view, isinstance(context.view, type)
    worlds = _worlds(context, takes_settings)
    numbers: dict[Any, int] = {}  # spares states that come again the slow way through the reader

    def number_of(result: Any) -> int:
        key = result if type(result) is tuple else _key_for(result)
        try:
            return numbers[key]
        except KeyError:
            if len(numbers) > MOST_REMEMBERED:
                numbers.clear()
            return numbers.setdefault(key, int(reader.state_of(result)))
        except TypeError:  # it has a list or an array in it
            return int(reader.state_of(result))

    @watched(CALL_SECONDS)
    def hook(address: int, _: int) -> int:
        world, games, settings = worlds[address]
        try:
            game = games[1] if is_live else view(world)
            result = function(game, settings[0]) if settings else function(game)
            if takes == "number":
                return number_of(result)
            world.own_facts[:] = np.asarray(reader.state_of(result)).data
            return 0
        except BaseException as error:
            raise mistake(error, function) from None

    return hook


@watched(CALL_SECONDS)
def first_state(function: Any, takes_settings: bool, context: Context, address: int) -> Any:
    world, _, settings = _worlds(context, takes_settings)[address]
    return function(context.view(world), *settings)


def reward_hook(function: Any, takes_settings: bool, context: Context) -> Hook:
    view, is_live = context.view, isinstance(context.view, type)
    worlds = _worlds(context, takes_settings)

    @watched(CALL_SECONDS)
    def hook(address: int, action: int) -> int:
        world, games, settings = worlds[address]
        try:
            before, after = games if is_live else (view(world.before), view(world))
            reward = function(before, action, after, world.own_reward, *settings)
            if not isinstance(reward, float | int | np.number | np.bool_):
                _refuse("reward", reward, "a number")
            if not abs(float(reward)) < LARGEST_REWARD:
                _refuse("reward", reward, "a number of ordinary size")
            world.own_reward = float(reward)
            return 0
        except BaseException as error:
            raise mistake(error, function) from None

    return hook


def choose_hook(function: Any, takes_settings: bool, context: Context) -> Hook:
    count, offset = context.action_count, _offset(context.mind, "offered")
    minds = ByAddress(
        lambda address: (
            array_at(address + offset, count, FLOAT64),
            _settings(context, context.mind, address, takes_settings),
        )
    )

    @watched(CALL_SECONDS)
    def hook(address: int, _: int) -> int:
        values, settings = minds[address]
        try:
            action = function(values, *settings)
            if not isinstance(action, int | np.integer) or not 0 <= action < count:
                _refuse("choose", action, f"an action's number, from 0 to {count - 1}")
            return operator.index(action)
        except BaseException as error:
            raise mistake(error, function) from None

    return hook


def update_hook(function: Any, takes_settings: bool, context: Context) -> Hook:
    step_kind, count = _read_only("step", dtype_of(Step)), context.action_count
    minds = ByAddress(
        lambda address: (
            struct_of(context.mind).from_address(address),
            step_kind.from_address(address + _offset(context.mind, "step")),
            _settings(context, context.mind, address, takes_settings),
        )
    )
    tables: dict[tuple[int, int], Any] = {}

    @watched(CALL_SECONDS)
    def hook(address: int, table_address: int) -> int:
        mind, step, settings = minds[address]
        if (q := tables.get((table_address, mind.rows))) is None:
            tables.clear()
            q = array_at(table_address, mind.rows * count, FLOAT64).reshape(-1, count)
            tables[table_address, mind.rows] = q
        old = q.item(step.state, step.action)
        try:
            result = function(q, step, *settings)
            new = q.item(step.state, step.action)
            if isinstance(result, float) and new == old != result and not _writes(function):
                raise BadResultError(
                    "update must change q itself, not return the new value: "
                    "q[step.state, step.action] = …"
                )
            if not math.isfinite(new) or abs(new) > 1e38:
                raise BadResultError(f"update made a value {new:g}: it diverges. Is a sign wrong?")
            return 0
        except BaseException as error:
            q[step.state, step.action] = old
            raise mistake(error, function) from None

    return hook


HOOKS = {"reward": reward_hook, "choose": choose_hook, "update": update_hook}


def _key_for(result: Any) -> Any:
    if type(result) is dict:
        return (*result, *result.values())
    if type(result) is np.ndarray:
        return result.dtype, result.tobytes()
    return tuple(result) if type(result) is list else result


def _writes(function: Any) -> bool:

    return any(each.opname == "STORE_SUBSCR" for each in dis.get_instructions(function))


def _worlds(context: Context, takes_settings: bool) -> ByAddress:
    def views(address: int) -> tuple[Any, Any, tuple[Any, ...]]:
        world = quick_view(context.world, address)
        games = None  # before and after. A view that is a class follows its world, so one will do.
        if isinstance(context.view, type):
            games = context.view(world.before), context.view(world)
        return world, games, _settings(context, context.world, address, takes_settings)

    return ByAddress(views)


def _settings(context: Context, kind: type[Any], address: int, wanted: bool) -> tuple[Any, ...]:
    """The last argument, or none."""
    if not wanted:
        return ()
    return (
        _read_only("settings", context.settings).from_address(address + _offset(kind, "knobs")),
    )


def _read_only(name: str, dtype: np.dtype[Any]) -> Any:
    def refuse(self: Any, key: str, value: Any) -> None:
        raise AttributeError(f"{name} is read-only")

    def show(self: Any) -> str:
        return f"{name}({', '.join(f'{key}={getattr(self, key)}' for key in dtype.names or ())})"

    fields = getattr(np.ctypeslib.as_ctypes_type(dtype), "_fields_")  # noqa: B009
    members = {"_fields_": fields, "__setattr__": refuse, "__repr__": show, "__module__": __name__}
    return type(name, (ctypes.Structure,), members)


def _offset(kind: type[Any], name: str) -> int:
    fields: Any = dtype_of(kind).fields
    return int(fields[name][1])


def _refuse(role: str, result: object, wanted: str) -> NoReturn:
    if result is None:
        raise BadResultError(f"{role} returned nothing. Does every path end with `return`?")
    shown = result.item() if isinstance(result, np.generic) else result
    raise BadResultError(f"{role} returned {shown!r:.60}, but it must return {wanted}.")
