"""Long jobs stand aside while a frame is drawn.

Drawing gives up the GIL for every shape, and would otherwise wait each time to get it back.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_WAIT_SECONDS = 0.02

_between_frames = threading.Event()
_between_frames.set()


@contextmanager
def drawing() -> Iterator[None]:
    _between_frames.clear()
    try:
        yield
    finally:
        _between_frames.set()


def give_way() -> None:
    """Call this between the small pieces of a long job."""
    if threading.current_thread() is not threading.main_thread():
        _between_frames.wait(LONGEST_WAIT_SECONDS)
