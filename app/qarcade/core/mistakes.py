"""Telling users what is wrong with their code, in a few lines and with nothing of ours in them."""

import bdb
import linecache
import traceback
from collections.abc import Callable, Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from qarcade.core.errors import CodeError
from qarcade.core.watchdog import NeverReturns

MOST_FRAMES, LONGEST_LINE = 3, 300
NOT_MISTAKES = (KeyboardInterrupt, CodeError)


class BadResultError(Exception):
    """A function ran, but what it gave cannot be used."""


def mistake(error: BaseException, function: Callable[..., Any], file: str = "") -> BaseException:
    """The error to raise for one that came out of a user's function, or out of their `file`."""
    if isinstance(error, NOT_MISTAKES):
        return error
    if isinstance(error, bdb.BdbQuit):
        return KeyboardInterrupt()
    file = file or getattr(getattr(function, "__code__", None), "co_filename", "")
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == file]
    places = [(file, frame.lineno or 0, frame.name) for frame in frames[-MOST_FRAMES:]]
    if isinstance(error, SyntaxError) and error.filename == file:
        places = [(file, error.lineno or 1, "")]
    return CodeError("\n".join([*_lines(places or [place_of(function)]), _cause(error)]))


def fault(function: Callable[..., Any], cause: str, line: int | None = None) -> CodeError:
    file, first_line, name = place_of(function)
    return CodeError("\n".join([*_lines([(file, line or first_line, name)]), cause]))


def place_of(function: Callable[..., Any]) -> tuple[str, int, str]:
    code = getattr(function, "__code__", None)
    return (code.co_filename, code.co_firstlineno, code.co_name) if code else ("your code", 0, "")


def _lines(places: Collection[tuple[str, int, str]]) -> list[str]:
    lines = []
    for file, number, name in places:
        inside = f", in {name}" if name.isidentifier() else ""
        lines.append(f"{Path(file).name}, line {number}{inside}:" if number else f"{file}:")
        if text := linecache.getline(file, number).strip():
            lines.append(f"    {text[:LONGEST_LINE]}")
    return lines


def _cause(error: BaseException) -> str:
    if isinstance(error, BadResultError):
        return str(error)
    if isinstance(error, NeverReturns):
        return (
            "This has been running for seconds, and seems never to return. Is it an endless loop?"
        )
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    if isinstance(error, AttributeError) and type(error.obj).__module__.startswith("qarcade."):
        text = _no_such_attribute(error.obj, str(error.name))
    elif isinstance(error, AttributeError) and "View" in text:
        text = "game is read-only"
    elif isinstance(error, NameError) and error.name and error.__traceback__:
        frame = list(traceback.walk_tb(error.__traceback__))[-1][0]
        text += _suggestion(error.name, [*frame.f_locals, *frame.f_globals, *frame.f_builtins])
    return f"{type(error).__name__}: {' '.join(text.split())[:LONGEST_LINE]}"


def _no_such_attribute(owner: object, name: str) -> str:
    names = [each for each in vars(type(owner)) if not each.startswith("_") and each != "world"]
    called = "game" if isinstance(owner, tuple) else type(owner).__name__
    return f"{called} has no {name!r}{_suggestion(name, names) or f'. It has {_few(names)}.'}"


def _suggestion(name: str, names: list[str]) -> str:
    near = get_close_matches(name, names, n=1)
    return f". Did you mean {near[0]!r}?" if near else ""


def _few(names: list[str]) -> str:
    return ", ".join(names[:12] + (["…"] if len(names) > 12 else []))
