"""Q* as an ordinary agent, which can be saved, tested, watched and trained further."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from qarcade.agents.table import Table
from qarcade.core.errors import UserError
from qarcade.core.record import settings_of
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.solution import Solution

RULE = "q-learning"
ENDLESS_COST = -1e30  # stands for −∞, which no table may hold


def optimal_run(solution: Solution) -> Run:
    run = Run(exact_setup(solution))
    table = cast(Table, run.q).with_states(solution.sensed_by(run.setup.senses))
    table.values[table.filled], table.visits[table.filled] = _playable(solution), 1
    run.q = table
    return run


def exact_setup(solution: Solution) -> Setup:
    """The same world and γ, under a preset whose senses tell all the states apart."""
    setup = solution.setup.pinned()
    fitting = [each for each in (setup.preset, *setup.game.presets) if solution.fits(each.senses)]
    if not fitting:
        raise UserError(f"no preset of {setup.game.name} has a table with these states")
    exact = Setup.choose(setup.game, fitting[0].name, RULE, seed=setup.seed)
    kept = {*settings_of(exact.world_kind), "gamma"} & {*exact.declared}
    settings = {name: value for name, value in setup.values.items() if name in kept}
    return exact.changed(settings, setup.layout)


def _playable(solution: Solution) -> NDArray[np.float32]:
    """Q in single precision, with the policy's actions on top, so that greedy play follows it."""
    q = np.maximum(solution.named.q, ENDLESS_COST).astype(np.float32)
    top = q.max(axis=1, keepdims=True)
    just_below = np.minimum(np.nextafter(top, np.float32(-np.inf)), top - np.float32(1e-30))
    return np.asarray(np.where(solution.named.policy, top, np.minimum(q, just_below)))
