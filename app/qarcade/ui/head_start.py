"""Machine code for what is likely to be clicked next, made while the user reads."""

import gc
import time
from collections.abc import Callable, Iterator
from functools import cache

from qarcade.training.setup import Setup
from qarcade.training.warmup import warm_up
from qarcade.ui.renderers import LOOKS


def likely_setups() -> Iterator[Setup]:
    """Each game as it opens, and then its champion."""
    yield from map(Setup.choose, LOOKS)
    for game, look in LOOKS.items():
        yield from (Setup.choose(game, preset) for preset in list(look.champions)[:1])


def get_ahead(is_reading: Callable[[], bool]) -> None:
    """Run this in the background. It waits while something is being watched."""
    for number, setup in enumerate(likely_setups()):
        while number and not is_reading():
            time.sleep(0.2)
        warm_up(setup, urgent=False)
        settle_heap()


@cache
def settle_heap() -> None:
    """numba makes so many objects that collecting among them would drop frames.

    This happens only once, because whatever is frozen is never freed.
    """
    gc.freeze()
