"""The exact optimum of a game whose rules can be listed as probabilities."""

from collections.abc import Callable
from dataclasses import replace

from qarcade.core.errors import UserError
from qarcade.core.settings import Setting
from qarcade.games.game import GROWN_UP, start_clock
from qarcade.games.model import Model
from qarcade.training.exact.best_play import best_play
from qarcade.training.exact.block import Progress
from qarcade.training.exact.values import optimal_values, values_after
from qarcade.training.setup import Setup
from qarcade.training.solution import Solution

__all__ = ["Solution", "model_of", "solve"]

SWEEPS = Setting(0, "Sweeps of value iteration.", 0, 10**6, name="sweeps")


def model_of(setup: Setup) -> Model:
    if setup.game.model is None:
        raise UserError(
            f"no exact optimum: {setup.game.name} has too many states to list, or no table of them"
        )
    if setup.code and "reward" in setup.code.functions:
        raise UserError(f"no exact optimum: the rewards come from {setup.code.name}")
    # The game alone, without the notes that some senses keep in its record.
    plain = replace(setup, preset=replace(setup.preset, rules=None), code=None)
    world = plain.new_world()
    start_clock(world, 0, GROWN_UP)
    plain.rules.reset(world)
    return setup.game.model(world)


def solve(
    setup: Setup,
    cancelled: Callable[[], bool] | None = None,
    *,
    sweeps: object = None,
    on_progress: Progress | None = None,
) -> Solution:
    """The best play of the game as it is played, and the values at the setup's γ.

    With `sweeps`, the values are those after that many sweeps from 0.
    """
    done = 0.0

    def part(begins: float, ends: float) -> Progress:
        def report(share: float) -> None:
            nonlocal done
            if cancelled and cancelled():
                raise UserError("solving was cancelled")
            done = max(done, begins + share * (ends - begins))
            if on_progress:
                on_progress(done)

        return report

    count = None if sweeps is None else int(SWEEPS.parse(sweeps))
    model, gamma = model_of(setup), float(setup.values["gamma"])
    play = best_play(model, part(0, 0.6))
    if count is None:
        values = optimal_values(model, gamma, part(0.6, 1))
    else:
        values = values_after(model, gamma, count, part(0.6, 1))
    caveat = f"{model.caveat} {play.caveat}".strip()
    return Solution(*play[:3], caveat, gamma, count, setup, model, values)
