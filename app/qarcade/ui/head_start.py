"""Machine code for what is likely to be clicked next, made while the user reads."""

import gc
import time
from collections.abc import Callable, Iterator

from qarcade.training.setup import Setup
from qarcade.training.warmup import warm_up
from qarcade.ui.renderers import LOOKS


def likely_setups() -> Iterator[Setup]:
    """The likeliest first: each game, then its champion, and then its other presets."""
    defaults = [Setup.choose(game) for game in LOOKS]
    yield from defaults
    for game, look in LOOKS.items():
        yield from (Setup.choose(game, preset) for preset in list(look.champions)[:1])
    for default in defaults:
        yield from (Setup.choose(default.game, each.name) for each in default.game.presets[1:])


def get_ahead(is_reading: Callable[[], bool]) -> None:
    """Run this in the background. It waits while something is being watched."""
    for number, setup in enumerate(likely_setups()):
        while number and not is_reading():
            time.sleep(0.2)
        warm_up(setup, urgent=False)
        if number == 0:
            # numba has made so many objects that a full collection would drop frames. Only once,
            # because whatever is frozen is never freed.
            gc.freeze()
