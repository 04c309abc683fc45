"""A user's code: reading it, and checking what can be checked before it plays."""

import importlib.util
import inspect
import linecache
import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType
from typing import Any

from qarcade.core import watchdog
from qarcade.core.errors import CodeError, UserError
from qarcade.core.mistakes import fault, mistake
from qarcade.core.settings import REWARD_LIMIT, Setting, Value
from qarcade.games.game import Game
from qarcade.own.purity import is_constant
from qarcade.own.starter import Ticks, state_source

MAX_BYTES, MAX_SETTINGS = 1_000_000, 32
ARGUMENTS = {  # each function's, before the `settings` that it may also take
    "state": ("game",),
    "reward": ("before", "action", "after", "default"),
    "choose": ("values",),
    "update": ("q", "step"),
}
Function = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Code:
    """With no functions, it is what a saved agent remembers of the code that trained it."""

    name: str
    functions: Mapping[str, Function] = field(default_factory=dict)
    settings: Mapping[str, Value] = field(default_factory=dict)
    actions: str = ""
    path: Path | None = None
    source: str = ""  # of a file that keeps variables of its own
    ticks: Ticks = field(default_factory=dict)  # if it was written from ticked facts
    # What has been worked out for it: see `binding.bind`. A copy starts with nothing.
    cache: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def declared(self) -> dict[str, Setting]:
        """Its SETTINGS, each with a slider around its default."""
        declared = {}
        for name, default in self.settings.items():
            kind, size = type(default), abs(float(default)) or 1
            shares = (0, 0.1, 0.2, 0.5, 1, 2, 5, 10)
            stops = {kind(float(f"{math.copysign(size * x, float(default)):.6g}")) for x in shares}
            limit, meaning = max(REWARD_LIMIT, 10 * size), f"A setting of {self.name}."
            declared[name.lower()] = Setting(
                default,
                meaning,
                -limit,
                limit,
                stops=tuple(sorted(map(float, stops))),
                name=name.lower(),
            )
        return declared

    def afresh(self) -> "Code":
        """The same code for another run, which must not find the variables that this one left."""
        if not (self.source and self.path):
            return self
        defined = _run(self.source, str(self.path))
        again = {role: defined[role] for role in self.functions if role in defined}
        return replace(self, functions={**self.functions, **again})

    def fault_at(self, name: str, cause: str) -> CodeError:
        return _fault_at(name, str(self.path or self.name), cause)

    def takes_settings(self, role: str) -> bool:
        function, count = self.functions[role], len(ARGUMENTS[role])
        if not _accepts(function, count + 1):
            return False
        return not _accepts(function, count) or "settings" in inspect.signature(function).parameters


def read_code(path: Path) -> Code:
    """Run a user's file, and gather what it defines."""
    try:
        path = path.expanduser().resolve()
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path.name}: a code file has at most {MAX_BYTES:,} bytes")
        source = importlib.util.decode_source(path.read_bytes())
    except (OSError, RuntimeError) as error:
        raise UserError(f"{path}: {getattr(error, 'strerror', error)}") from error
    except (UnicodeError, SyntaxError) as error:
        raise UserError(f"{path.name}: save it as UTF-8 text ({error})") from error
    if str(path.parent) not in sys.path:  # as for any script, its neighbours can be imported
        sys.path.append(str(path.parent))
    defined = _run(source, str(path))
    functions = {role: defined[role] for role in ARGUMENTS if role in defined}
    _check_spelling(defined, source, str(path))
    settings, actions = defined.get("SETTINGS", {}), defined.get("ACTIONS", "")
    if problem := settings_problem(settings):
        raise _fault_at("SETTINGS", str(path), problem)
    if not isinstance(actions, str):
        raise _fault_at("ACTIONS", str(path), 'ACTIONS must be a word, such as "turns".')
    kept_source = source if _keeps_variables(defined, source) else ""
    return _checked(Code(path.name, functions, dict(settings), actions, path, kept_source))


def code_from(base: Code | None = None, **functions: Function | None) -> Code | None:
    """Functions that were passed in Python, in place of those of `base`."""
    given = {role: function for role, function in functions.items() if function is not None}
    if not given:
        return base
    base = base or Code("your functions")
    return _checked(Code(base.name, {**base.functions, **given}, base.settings, base.actions))


def ticked(game: Game, ticks: Ticks) -> Code:
    state = _run(state_source(game, ticks), f"<{game.name} {sorted(ticks.items())}>")["state"]
    return Code("ticked facts", {"state": state}, ticks=dict(ticks))


@watchdog.watched(watchdog.LOAD_SECONDS)
def _run(source: str, file: str) -> dict[str, Any]:
    watchdog.start()
    # Messages then quote the lines that ran, even if the file has changed since.
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    module = ModuleType(f"own_{Path(file).stem}".replace(".", "_"))
    module.__file__ = file
    sys.modules[module.__name__] = module  # dataclasses and Gymnasium look there
    try:
        exec(compile(source, file, "exec"), vars(module))
    except BaseException as error:
        raise mistake(error, print, file) from None
    return vars(module)


def _checked(code: Code) -> Code:
    watchdog.start()
    for role, function in code.functions.items():
        if not callable(function):
            raise CodeError(f"{code.name}: `{role}` must be a function, not {function!r:.40}")
        wanted = ARGUMENTS[role]
        if not _accepts(function, len(wanted)) and not code.takes_settings(role):
            usual = f"{role}({', '.join(wanted)})"
            raise fault(function, f"It must be {usual}, with or without `settings` at the end.")
    return code


def _accepts(function: Function, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True


def _keeps_variables(defined: Mapping[str, Any], source: str) -> bool:
    values = [value for name, value in defined.items() if name[:2] != "__" and name != "SETTINGS"]
    is_fixed = (is_constant(each) or callable(each) or inspect.ismodule(each) for each in values)
    return "global " in source or not all(is_fixed)


def _check_spelling(defined: Mapping[str, Any], source: str, file: str) -> None:
    """A function that is nearly one of ours, and that nothing calls, would be ignored unnoticed."""
    missing = [role for role in ARGUMENTS if role not in defined]
    for name, value in defined.items():
        is_theirs = inspect.isfunction(value) and value.__code__.co_filename == file
        if is_theirs and source.count(name) == 1:
            near = get_close_matches(name.lower().removeprefix("get_"), missing, 1, 0.75)
            if near:
                raise fault(value, f"Nothing calls {name}. Did you mean to name it {near[0]}?")


def settings_problem(settings: object) -> str:
    if not isinstance(settings, dict) or len(settings) > MAX_SETTINGS:
        return f'SETTINGS must be a dict of up to {MAX_SETTINGS} numbers, such as {{"cost": 0.1}}.'
    for name, value in settings.items():
        if not (isinstance(name, str) and name.isidentifier() and name[0].isalpha()):
            return f"{name!r:.40} cannot name a setting: use letters, digits and _."
        if type(value) not in (bool, int, float) or not math.isfinite(value):
            return f"The setting {name} must be a number, True or False, not {value!r:.40}."
    return ""


def _fault_at(name: str, file: str, cause: str) -> CodeError:
    lines = enumerate(linecache.getlines(file), start=1)
    number = next((number for number, line in lines if line.startswith(name)), 1)
    return CodeError(f"{Path(file).name}, line {number}:\n{cause}")
