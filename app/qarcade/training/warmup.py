"""Compiling holds the GIL and would freeze a window, so it is done in another process."""

import multiprocessing
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import numpy as np

from qarcade.core.chance import Stream
from qarcade.core.compiling import NotCompiledError, cached_only
from qarcade.training.episode import Episode
from qarcade.training.mover import states_if
from qarcade.training.run import FrozenPlayer, Run
from qarcade.training.setup import Setup

T = TypeVar("T")


def compiled_elsewhere(
    function: Callable[..., T], *args: Any, on_compile: Callable[[], object] = bool
) -> T:
    """Call a function. If that needs compiling, first let a child process make the same call."""
    try:
        with cached_only():
            return function(*args)
    except NotCompiledError:
        on_compile()
        child = multiprocessing.get_context("spawn").Process(
            target=_quietly, args=(function, args), daemon=True
        )
        child.start()
        child.join()
    return function(*args)


def warm_up(setup: Setup, report: Callable[[str, float], object] = lambda *_: None) -> None:
    """Make ready all the machine code that showing this setup needs."""
    stages = {
        "the rules": _try_rules,
        "the training loop": _try_training,
        "frozen play": _try_frozen,
    }
    for number, (name, stage) in enumerate(stages.items()):
        words = f"Compiling {name} to machine code ({number + 1} of {len(stages)}). This happens only once."
        compiled_elsewhere(stage, setup, on_compile=partial(report, words, number / len(stages)))


def _try_rules(setup: Setup) -> None:
    world = Episode(setup, 0).world
    states_if(setup.senses, world, steps=np.zeros(1, np.int64))
    Run(setup).brain.look_up(0)


def _try_training(setup: Setup) -> None:
    Run(setup).advance(0)


def _try_frozen(setup: Setup) -> None:
    FrozenPlayer(setup, Run(setup).brain, Stream.SHOWCASE)


def _quietly(function: Callable[..., object], args: tuple[Any, ...]) -> None:
    with suppress(
        Exception, KeyboardInterrupt
    ):  # the parent will meet the same error, and report it
        function(*args)
