"""Getting machine code ready ahead of time. Call these off the thread that draws."""

from collections.abc import Callable

import numpy as np

from qarcade.core.chance import Stream
from qarcade.core.compiling import SMALL_JOB
from qarcade.training.episode import Episode
from qarcade.training.player import FrozenPlayer
from qarcade.training.run import Run
from qarcade.training.setup import Setup

Report = Callable[[str, float], object]  # what is being done, and the share that is done


def warm_up(setup: Setup, report: Report | None = None, urgent: bool = True) -> None:
    """Wait until all that showing this setup needs runs at full speed."""
    run = Run(setup)
    if report and not run.is_at_full_speed:
        report("Compiling to machine code. This happens only once.", 0)
    load_loops(setup, urgent)
    Episode(setup, 0).prepare(urgent)
    space = setup.senses.space
    if urgent:  # a job this large waits for the machine code of looking up
        run.q.look_up(np.zeros((SMALL_JOB + 1, *space.shape), space.dtype))


def load_loops(setup: Setup, urgent: bool = True) -> None:
    """Wait for what training and testing need."""
    run = Run(setup)
    run.prepare(urgent)
    FrozenPlayer(setup, run.q, Stream.SHOWCASE).prepare(urgent)
