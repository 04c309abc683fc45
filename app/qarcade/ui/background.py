"""Slow work, kept off the thread that draws."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def lower_priority() -> None:
    """Of this thread, where that is possible: on two cores, drawing comes first."""
    if sys.platform == "linux":
        os.nice(10)


def in_background(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's threads, these never hold up quitting."""
    future: Future[T] = Future()

    def run() -> None:
        lower_priority()
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
