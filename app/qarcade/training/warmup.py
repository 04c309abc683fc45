"""Compiling holds the GIL and would freeze a window, so it is done in another process."""

import multiprocessing
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from qarcade.core.chance import Stream
from qarcade.core.compiling import NotCompiledError, cached_only
from qarcade.training.episode import Episode
from qarcade.training.run import FrozenPlayer, Run
from qarcade.training.setup import Setup
from qarcade.training.stepping import states_if

T = TypeVar("T")
Report = Callable[[str, float], object]  # what is being done, and the share that is done
MOST_KERNELS = 5


def compiled_elsewhere(
    function: Callable[..., T], *args: Any, report: Report = lambda *_: None
) -> T:
    """Call a function. If that needs compiling, a child process makes the same call first."""
    child = multiprocessing.get_context("spawn").Process(target=_quietly, args=(function, args))
    child.daemon = True
    for number in range(MOST_KERNELS):
        try:
            with cached_only():
                return function(*args)
        except NotCompiledError as missing:
            words = f"Compiling to machine code, part {number + 1}. This happens only once."
            report(words, number / MOST_KERNELS)
            if number == 0:
                child.start()
            while child.is_alive() and not missing.is_mended():
                child.join(0.05)
    return function(*args)


def warm_up(setup: Setup, report: Report = lambda *_: None) -> None:
    """Make ready all the machine code that showing this setup needs."""
    compiled_elsewhere(_try_everything, setup, report=report)


def load_loops(setup: Setup) -> None:
    """Load or compile, in this process, what training and testing need."""
    run = Run(setup)
    run.q.look_up(0)
    run.advance(0)
    FrozenPlayer(setup, run.q, Stream.SHOWCASE)


def _try_everything(setup: Setup) -> None:
    load_loops(setup)
    states_if(setup.senses, Episode(setup, 0).world, steps=np.zeros(1, np.int64))


def _quietly(function: Callable[..., object], args: tuple[Any, ...]) -> None:
    with suppress(Exception, KeyboardInterrupt):  # the parent will meet the same error, and say so
        function(*args)
