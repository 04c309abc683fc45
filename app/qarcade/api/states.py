"""Turn what a user calls a state into what the agent knows it by."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from qarcade.core.errors import UserError
from qarcade.core.mistakes import BadResultError
from qarcade.core.space import Fact, Measure, State, plain
from qarcade.training.setup import Setup


def state_of(setup: Setup, given: Any) -> State:
    """From a Gymnasium observation, or from the facts: in order, or by name."""
    if setup.binding and setup.binding.reader:  # it is what the user's `state` would return
        try:
            return setup.binding.reader.state_of(given)
        except BadResultError as error:
            raise UserError(str(error)) from error
    space = setup.senses.space
    names = [fact.name for fact in space.facts]
    if isinstance(given, np.ndarray | np.generic):
        given = given.tolist()
    if isinstance(given, Mapping) and set(given) == set(names):
        given = [given[name] for name in names]
    if isinstance(given, int) and len(names) > 1 and not space.shape:
        return _digit(Fact("the state's number", space.state_count), given)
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
