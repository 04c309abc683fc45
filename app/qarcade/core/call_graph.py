"""Follow a compiled function to all the functions and constants that it uses."""

import dis
import hashlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_taught: set[Callable[..., Any]] = set()


@lru_cache(maxsize=2048)
def fingerprint(function: Callable[..., Any]) -> str:
    """Changes whenever the function's machine code would, and not for a comment or a moved line."""
    parts = [function.__code__, function.__defaults__, getattr(function, "numba_options", None)]
    if teacher := getattr(function, "teach_numba", None):
        parts.append(teacher.__code__)
    text = _describe((*parts, *_uses(function)))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def teach_numba(function: Callable[..., Any]) -> None:
    """Let numba call this function, and those that it calls."""
    from numba.extending import register_jitable

    if function in _taught:
        return
    _taught.add(function)
    for used in _uses(function):
        if is_compiled(used):
            teach_numba(used)
    if teacher := getattr(function, "teach_numba", None):
        teacher(function)
    else:
        # numba confuses functions that share a name, as all those from one factory do.
        if "<locals>" in function.__qualname__:
            function.__qualname__ = f"{function.__name__}_{fingerprint(function)}"
        options = function.__dict__["numba_options"]
        register_jitable(no_cfunc_wrapper=True, **options)(function)


def reaches(function: Callable[..., Any], target: Callable[..., Any]) -> bool:
    """Whether one compiled function calls another, however indirectly."""
    return function is target or any(reaches(f, target) for f in _uses(function) if is_compiled(f))


def is_compiled(value: object) -> bool:
    return isinstance(value, FunctionType) and (
        hasattr(value, "numba_options") or hasattr(value, "teach_numba")
    )


def _uses(function: Callable[..., Any]) -> Iterator[Any]:
    yield from getattr(function, "also_uses", ())
    if hasattr(function, "teach_numba"):
        return
    names = sorted(names_in(function.__code__))
    values = [cell.cell_contents for cell in function.__closure__ or ()]
    used = sorted(_globals_in(function.__code__))
    values += [function.__globals__[name] for name in used if name in function.__globals__]
    for value in values:
        yield value
        if isinstance(value, ModuleType) and value.__name__.startswith("qarcade."):
            members = (vars(value)[name] for name in names if name in vars(value))
            yield from (member for member in members if member is not function)


def names_in(code: CodeType) -> set[str]:
    """Of globals and of attributes alike."""
    return {name for part in _with_nested(code) for name in part.co_names}


def _globals_in(code: CodeType) -> set[str]:
    instructions = (each for part in _with_nested(code) for each in dis.get_instructions(part))
    return {each.argval for each in instructions if each.opname == "LOAD_GLOBAL"}


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the lambdas and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _describe(value: Any) -> str:
    if is_compiled(value):
        return fingerprint(value)
    if isinstance(value, CodeType):
        return _describe((value.co_code, value.co_consts, value.co_names))
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        return f"{getattr(value, '_fields', '')}({', '.join(map(_describe, value))})"
    if isinstance(value, frozenset):
        return repr(sorted(map(_describe, value)))
    if hasattr(value, "__name__"):  # a module, a class or a library's function
        return f"{value.__name__} {getattr(value, '_fields', '')}"
    is_plain = isinstance(value, int | float | str | bytes | dict | np.generic | np.dtype | None)
    return repr(value) if is_plain else type(value).__name__
