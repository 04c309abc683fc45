"""Where a task's environments come from: Gymnasium's registry, or an object that a user gave.

None of them is ever closed. Closing one calls `pygame.quit()`, which would end our window too.
"""

import copy
import json
import random
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from traceback import extract_tb
from typing import Any

import gymnasium
from gymnasium import wrappers

from qarcade.core.errors import UserError
from qarcade.core.mistakes import mistake

PICTURE = "rgb_array"
PLAIN_WRAPPERS = (wrappers.TimeLimit, wrappers.OrderEnforcing, wrappers.PassiveEnvChecker)
OURS = ("id", "render_mode", "disable_env_checker", "env_id")  # the last would import a module
LIBRARIES = [Path(gymnasium.__file__).parents[1], Path(random.__file__).parent]

# A user's file is run again whenever it is saved, and registers its task again each time.
warnings.filterwarnings("ignore", ".*Overriding environment")


@dataclass(frozen=True)
class Source:
    name: str
    options: Mapping[str, Any]
    step_limit: int | None
    make: Callable[[str | None], Any]  # takes a render mode. It may always give the same object


def registered(task_id: str) -> Any:
    """The entry in Gymnasium's registry. Without a version, the latest."""
    if ":" in task_id:  # Gymnasium would import that module, and a saved file can name a task
        raise UserError(f"{task_id!r} names a module: import it with --code, and give the id alone")
    versions = [spec for spec in gymnasium.registry.values() if _unversioned(spec.id) == task_id]
    if task_id not in gymnasium.registry and versions:
        return max(versions, key=lambda spec: spec.version or 0)
    try:
        return gymnasium.spec(task_id)
    except gymnasium.error.Error as error:
        raise UserError(
            f"Gymnasium has no task {task_id[:80]!r}. {error} "
            "For one of your own, give the file that registers it with --code, or pass the object."
        ) from error


def from_registry(spec: Any, options: Mapping[str, Any]) -> Source:
    if refused := [key for key in options if key in OURS]:
        raise UserError(f"--env cannot set {refused[0]}")
    given = dict(options)
    step_limit = given.pop("max_episode_steps", spec.max_episode_steps)
    if not (step_limit is None or (type(step_limit) is int and step_limit > 0)):
        raise UserError(f"max_episode_steps must be a whole number from 1, not {step_limit!r:.40}")

    # With no wrappers to check it or to count its steps: the trial and the loop do that.
    bare = replace(spec, max_episode_steps=None, order_enforce=False, disable_env_checker=True)

    def make(render_mode: str | None) -> Any:
        wanted = render_mode or spec.kwargs.get("render_mode")
        keywords: dict[str, Any] = copy.deepcopy(given) | (
            {"render_mode": render_mode} if wanted else {}
        )
        with blaming(spec.id), warnings.catch_warnings(action="ignore"):
            return gymnasium.make(bare, **keywords)

    return Source(spec.id, options, step_limit, make)


def from_object(env: Any) -> Source:
    """It is copied as it is now, so the user's own is left alone."""
    if not isinstance(env, gymnasium.Env):
        raise UserError(
            "give a game's name, such as 'snake' or 'gym:Taxi-v4', or one gymnasium.Env, "
            f"not {type(env).__name__}"
        )
    original = _copy_of(env)

    def make(render_mode: str | None) -> Any:
        twin = _copy_of(original)
        if twin is not env:
            twin.unwrapped.render_mode = render_mode
        return twin

    spec = env.unwrapped.spec
    name = spec.id if spec else type(env.unwrapped).__name__
    limits = [each._max_episode_steps for each in _wrappers(env) if _is_limit(each)]
    options, is_plain = _options_of(spec, min(limits, default=None)), not changing_wrappers(env)
    if options is None or not is_plain:  # so that a save cannot open on the registered task
        name = "+".join([name, *(type(each).__name__ for each in changing_wrappers(env))])
        name += "+options" if spec and is_plain else ""
    return Source(name, options or {}, min(limits, default=None), make)


def changing_wrappers(env: Any) -> list[Any]:
    return [each for each in _wrappers(env) if not isinstance(each, PLAIN_WRAPPERS)]


@contextmanager
def blaming(task: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        raise failure(error, task) from None


def failure(error: BaseException, task: str) -> BaseException:
    """An error that came out of a task, told by the user's own file and line if it has one."""
    if isinstance(error, UserError | KeyboardInterrupt):
        return error
    original = error.__context__ if "environment creator" in str(error) else None
    error = original or error
    ours = Path(__file__).parents[2]
    for frame in reversed(extract_tb(error.__traceback__)):
        is_theirs = not any(map(Path(frame.filename).is_relative_to, [*LIBRARIES, ours]))
        if is_theirs and not frame.filename.startswith("<frozen"):
            return mistake(error, failure, frame.filename)
    return UserError(f"{task} failed: {type(error).__name__}: {str(error)[:300]}")


def _wrappers(env: Any) -> Iterator[Any]:
    while isinstance(env, gymnasium.Wrapper):
        yield env
        env = env.env


def _is_limit(wrapper: Any) -> bool:
    return isinstance(wrapper, wrappers.TimeLimit)


def _unversioned(task_id: str) -> str:
    return re.sub(r"-v\d+$", "", task_id)


def _options_of(spec: Any, step_limit: int | None) -> dict[str, Any] | None:
    """What was passed to `gymnasium.make`, or None if that cannot be saved."""
    if spec is None or spec.id not in gymnasium.registry:
        return None
    usual = gymnasium.registry[spec.id]
    options = {
        key: value
        for key, value in spec.kwargs.items()
        if key not in OURS and repr(value) != repr(usual.kwargs.get(key, ...))
    }
    if step_limit != usual.max_episode_steps:
        options["max_episode_steps"] = step_limit
    try:
        return dict(json.loads(json.dumps(options)))
    except (TypeError, ValueError):
        return None


def _copy_of(env: Any) -> Any:
    """Without what it has made for drawing. One that cannot be copied is shared."""
    drawing = {
        id(value): None
        for value in vars(env.unwrapped).values()
        if _is_for_drawing(value[0] if isinstance(value, list) and value else value)
    }
    try:
        return copy.deepcopy(env, drawing)
    except (TypeError, RuntimeError, copy.Error):
        return env


def _is_for_drawing(value: object) -> bool:
    return type(value).__module__.startswith("pygame")
