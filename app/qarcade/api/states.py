"""Turn what a user calls a state into what the agent knows it by."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from qarcade.core.errors import UserError
from qarcade.core.mistakes import BadResultError
from qarcade.core.space import Fact, Measure, State, plain
from qarcade.games.gym_task.importing import TaskGame
from qarcade.training.calling import Calling
from qarcade.training.setup import Setup


class StateReader:
    def __init__(self, setup: Setup) -> None:
        self.setup, self._world = setup, setup.new_world()
        self._world.over = False

    def read(self, given: Any) -> State:
        """For a Gymnasium task, from its observation. For our games, from the facts."""
        setup = self.setup
        if isinstance(setup.game, TaskGame):
            return self._from_observation(setup.game, given)
        if setup.binding and setup.binding.reader:  # as the user's own `state` returns them
            try:
                return setup.binding.reader.state_of(given)
            except BadResultError as error:
                raise UserError(str(error)) from error
        return _from_facts(setup, given)

    def _from_observation(self, task: TaskGame, given: Any) -> State:
        try:
            task.put_observation(self._world, given)
        except (ValueError, TypeError, LookupError, OverflowError) as error:
            raise UserError(f"{given!r:.80} is not an observation of {task.title}") from error
        with Calling(self.setup, self._world, None):
            return plain(self.setup.senses.sense(self._world))


def _from_facts(setup: Setup, given: Any) -> State:
    """In order, by name, or as the one number that our Gymnasium environments give."""
    space = setup.senses.space
    names = [fact.name for fact in space.facts]
    if isinstance(given, np.ndarray | np.generic):
        given = given.tolist()
    if isinstance(given, Mapping) and set(given) == set(names):
        given = [given[name] for name in names]
    if isinstance(given, int) and len(names) > 1 and not space.shape:
        return int(_digit(Fact("the state's number", space.state_count), given))
    values = given if isinstance(given, list | tuple) else [given]
    if isinstance(given, Mapping) or len(values) != len(names):
        raise UserError(f"a state of {setup.title} has these facts: {', '.join(names)[:300]}")
    return plain(space.pack([*map(_digit, space.facts, values)])[()])


def _digit(fact: Fact, value: Any) -> Any:
    if value in fact.words:
        return fact.words.index(value)
    if isinstance(value, Real | np.bool_):
        if isinstance(fact, Measure):
            return value
        if float(value).is_integer() and 0 <= int(float(value)) - fact.low < fact.size:
            return int(float(value)) - fact.low
    allowed = ", ".join(fact.words) or f"{fact.low} to {fact.low + fact.size - 1}"
    raise UserError(f"{fact.name} cannot be {value!r}, only {allowed}")
