"""Stops a user's function that never returns. It looks on from a thread, at no cost."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from functools import cache
from types import CodeType, FrameType
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
CALL_SECONDS, LOAD_SECONDS = 3.0, 20.0  # a file may import large libraries
LOOK_SECONDS = 0.25
DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydevd_bundle", "debugpy")

_limits: dict[CodeType, float] = {}


class NeverReturns(BaseException):  # so that `except Exception` in the loop cannot swallow it
    pass


def watched(seconds: float) -> Callable[[F], F]:
    """Mark a function that calls the user's: it is stopped if one call takes this long."""

    def mark(function: F) -> F:
        _limits[function.__code__] = seconds
        return function

    return mark


@cache
def start() -> None:
    threading.Thread(target=_watch, name="watchdog", daemon=True).start()


def _watch() -> None:
    waited: dict[FrameType, float] = {}
    while True:
        time.sleep(LOOK_SECONDS)
        waited = _look(waited)


def _look(waited: dict[FrameType, float]) -> dict[FrameType, float]:
    """Time is counted in looks, so that a laptop's sleep or a paused process adds nothing."""
    still_running = {}
    for thread, innermost in sys._current_frames().items():
        stack = [frame for frame, _ in traceback.walk_stack(innermost)]
        call = next((frame for frame in stack if frame.f_code in _limits), None)
        if call is None or any(map(_is_debugger, stack[: stack.index(call)])):
            continue
        still_running[call] = waited.get(call, 0) + LOOK_SECONDS
        if still_running[call] > _limits[call.f_code]:
            stop = ctypes.py_object(NeverReturns)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), stop)
    return still_running


def _is_debugger(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in DEBUGGERS
