"""What the solver found, with its states named."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from qarcade.agents.agent import QFunction
from qarcade.core.errors import UserError
from qarcade.core.record import Floats, Ints
from qarcade.games.game import Senses
from qarcade.games.model import Model
from qarcade.training import solution_text
from qarcade.training.exact.block import Mask, among_the_best, blocks_of
from qarcade.training.exact.paths import Paths
from qarcade.training.exact.values import Values
from qarcade.training.setup import Setup

if TYPE_CHECKING:
    import pandas

Name = int | tuple[int, ...]  # a state's one fact, or its several


class Named(NamedTuple):
    """The states where a game can go on, a row each."""

    facts: dict[str, Ints]
    state: Ints  # of the model
    q: Floats
    policy: Mask


class ForAgent(NamedTuple):
    """The states that a game can reach, as the agent senses them."""

    states: Ints
    q: Floats
    best: Mask


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """The first three are for the game as it is played: undiscounted, and with its step limit.

    The values are discounted by `gamma`, and have no step limit.
    """

    expected_return: float
    win_rate: float
    mean_steps: float
    caveat: str
    gamma: float
    sweeps: int | None  # None if the values have settled
    setup: Setup
    model: Model
    found: Values

    @property
    def actions(self) -> tuple[str, ...]:
        return self.setup.game.moves

    @property
    def start_value(self) -> float:
        values = self.found.q[list(self.model.start)].max(axis=1)
        return round(float(values @ list(self.model.start.values())), 9)

    @cached_property
    def best(self) -> Mask:
        """[*the model's shape, action]: whether no other action has a higher value."""
        return among_the_best(self.found.q).reshape(*self.model.shape, -1)

    @cached_property
    def named(self) -> Named:
        facts = self.model.facts or {"state": np.arange(len(self.found.q))}
        columns = [column.ravel() for column in np.broadcast_arrays(*facts.values())]
        given = self.model.stands_for
        state = np.arange(len(columns[0])) if given is None else given.ravel()
        kept = ~np.isnan(self.found.q[state, 0])
        by_name = {name: column[kept] for name, column in zip(facts, columns, strict=True)}
        state = state[kept]
        return Named(by_name, state, self.found.q[state], self.found.policy[state])

    @cached_property
    def values(self) -> dict[Name, float]:
        """V for each state: `values[row, column]` on a map."""
        return dict(zip(self._names, self.named.q.max(axis=1).tolist(), strict=True))

    @cached_property
    def q(self) -> dict[Name, dict[str, float]]:
        """Q for each state and action: `q[row, column]["up"]`."""
        rows = (dict(zip(self.actions, row, strict=True)) for row in self.named.q.tolist())
        return dict(zip(self._names, rows, strict=True))

    @cached_property
    def policy(self) -> dict[Name, str]:
        """A best action in each state."""
        chosen = (self.actions[a] for a in self.named.policy.argmax(axis=1).tolist())
        return dict(zip(self._names, chosen, strict=True))

    def to_dataframe(self) -> "pandas.DataFrame":
        """A row for each state, with Q for each action, V and the policy. It needs pandas."""
        import pandas

        named = self.named
        q = dict(zip(self.actions, named.q.T, strict=True))
        policy = np.array(self.actions)[named.policy.argmax(axis=1)]
        columns = {**named.facts, **q, "value": named.q.max(axis=1), "policy": policy}
        return pandas.DataFrame(columns).set_index(list(named.facts))

    def fits(self, senses: Senses) -> bool:
        """Whether these senses tell just the model's states apart."""
        names = {fact.name for fact in senses.space.facts}
        return names == set(self.named.facts) and senses.space.actions == self.actions

    def sensed_by(self, senses: Senses) -> Ints:
        """The state that these senses give for each row of `named`."""
        if not self.fits(senses):
            raise UserError("no exact optimum for these senses, which blur the game's states")
        digits = [self.named.facts[fact.name] - fact.low for fact in senses.space.facts]
        return senses.space.pack(np.column_stack(digits))

    def for_agent(self) -> ForAgent:
        states, q = self.sensed_by(self.setup.senses)[self._reached], self.named.q[self._reached]
        return ForAgent(states, q, among_the_best(q))

    def wrong_states(self, q: QFunction) -> int:
        """The count of reachable states where greedy play may take an action that is not best."""
        states, _, best = self.for_agent()
        return int(strays(q.look_up(states), best).sum())

    def __repr__(self) -> str:
        return "\n".join(solution_text.as_lines(self))

    def _repr_html_(self) -> str:
        return solution_text.as_html(self)

    @cached_property
    def _names(self) -> list[Any]:
        columns = [column.tolist() for column in self.named.facts.values()]
        return columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))

    @cached_property
    def _reached(self) -> Mask:
        """Which rows of `named` a game can reach. In a model of many blocks, all may count."""
        reached = np.ones(math.prod(self.model.shape), np.bool_)
        if self.model.shape[0] == 1:
            block = next(blocks_of(self.model))
            reached = Paths(block).reached_from(self.model.start)
        return reached[self.named.state]


def strays(values: Floats, best: Mask) -> Mask:
    """Whether any of a state's highest values belongs to an action that is not among the best."""
    return np.asarray(((values == values.max(axis=-1, keepdims=True)) & ~best).any(axis=-1))
