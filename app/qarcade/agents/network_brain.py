"""What a deep Q-network keeps: its weights, a target copy, and a replay memory.

An input is a state's facts, so the same few hundred inputs come up again and again. Their outputs
are remembered until the weights change.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qarcade.agents.agent import Access, Agent, Representation
from qarcade.agents.matrices import HIDDEN
from qarcade.agents.mind import COUNTS, Mind
from qarcade.agents.network import MAX_ACTIONS, MAX_BATCH, MAX_INPUTS, Batch, Layers, forward
from qarcade.core.compiling import Kernel, compiled, compiled_with
from qarcade.core.errors import UserError
from qarcade.core.record import Floats, Ints, Record, Rows, copy_of_rows
from qarcade.core.settings import setting
from qarcade.core.space import Space

ONLINE, TARGET, GRADIENT, MEAN, SQUARE = range(5)
MINIBATCH, SINGLE = range(2)
MAX_STATES = 1 << 16
NEVER = -1


class NetworkMind(Mind):
    alpha_halflife: int = setting(
        0, "α halves after this many updates, or never if 0.", 0, 10**9, stops=COUNTS
    )
    batch: int = setting(
        32, "Remembered steps in each update.", 1, MAX_BATCH, stops=(8, 16, 32, 64, 128, 256, 512)
    )
    learn_every: int = setting(1, "Steps from one update to the next.", 1, 64)
    target_every: int = setting(
        250, "Updates between copies into the target network.", 1, 10**6, stops=COUNTS[1:]
    )
    replay: int = setting(
        100_000, "Steps that it remembers.", 100, 10**6, stops=COUNTS[3:], needs_fresh_agent=True
    )


class Experience(Record):
    state: int
    action: int
    reward: float
    state_next: int
    terminated: bool


class Progress(Record):
    remembered: int
    updates: int
    target_copies: int
    loss: float  # smoothed over recent updates


class Memo(Record):
    """What is known of one state, and for which weights."""

    valued_at: int  # the update for which `Network.values` holds
    future: float  # the target network's best value
    future_at: int
    batch_at: int  # the update whose batch last held it, in the row below
    batch_row: int


class Network(NamedTuple):
    values: NDArray[np.float32]  # [state, action]
    inputs: NDArray[np.float32]  # [state, input]
    layers: Rows
    batches: Rows
    drawn: NDArray[np.int64]  # the places in `replay` of the latest batch
    replay: Rows
    memos: Rows
    progress: Rows  # one record
    actions: tuple[int, ...]

    def look_up(self, states: ArrayLike) -> Floats:
        states = np.array(states, np.int64, order="C")
        REFRESH(self._replace(actions=()), states.reshape(-1))
        return np.take(self.values, states, axis=0)

    def activations(self, state: int) -> tuple[Floats, Floats, Floats]:
        """The inputs and both hidden layers, for one state."""
        self.memos["valued_at"][state] = NEVER
        self.look_up(state)
        batch = self.batches[SINGLE]
        return self.inputs[state], batch.h1[0, :HIDDEN].copy(), batch.h2[0, :HIDDEN].copy()

    def experience(self) -> tuple[Ints, Ints]:
        remembered = self.replay["state"][: self.progress["remembered"][0]]
        return np.unique(remembered, return_counts=True)

    def with_room(self) -> Self:
        return self

    def duplicate(self) -> Self:
        return self._replace(
            values=self.values.copy(),
            layers=copy_of_rows(self.layers),
            batches=Batch.many(2),
            drawn=self.drawn.copy(),
            replay=copy_of_rows(self.replay),
            memos=copy_of_rows(self.memos),
            progress=copy_of_rows(self.progress),
        )

    def is_sound(self) -> bool:
        weights = self.layers[:1].view(np.float32)
        return bool(np.isfinite(self.progress["loss"][0]) and np.abs(weights).max() < 1e6)


def input_names(space: Space) -> list[str]:
    """A number is one input. A choice of words is an input for each word."""
    return [f"{fact.name} {word}".strip() for fact in space.facts for word in fact.words or ("",)]


def encode(space: Space) -> NDArray[np.float32]:
    digits = space.unpack(np.arange(space.state_count)).T
    columns = [
        np.eye(fact.size)[digit] if fact.words else fact.low + digit
        for fact, digit in zip(space.facts, digits, strict=True)
    ]
    return np.ascontiguousarray(np.column_stack(columns), np.float32)


def new_network(space: Space, mind: NetworkMind, agent: Agent) -> Network:
    inputs, actions = len(input_names(space)), len(space.actions)
    if inputs > MAX_INPUTS or actions > MAX_ACTIONS or space.state_count > MAX_STATES:
        raise UserError(
            f"a network takes at most {MAX_INPUTS} inputs, {MAX_ACTIONS} actions "
            f"and {MAX_STATES:,} distinct states"
        )
    layers, random = Layers.many(5), np.random.default_rng(mind.rng[0])
    for name, rows, fan_in in (
        ("w1", inputs, inputs),
        ("w2", HIDDEN, HIDDEN),
        ("w3", actions, HIDDEN),
    ):
        drawn = random.uniform(-1, 1, (rows, HIDDEN)) / np.sqrt(fan_in)
        layers[name][[ONLINE, TARGET], :rows, :HIDDEN] = drawn
    memos = Memo.many(space.state_count)
    memos["valued_at"] = memos["future_at"] = memos["batch_at"] = NEVER
    return Network(
        values=np.zeros((space.state_count, actions), np.float32),
        inputs=encode(space),
        layers=layers,
        batches=Batch.many(2),
        drawn=np.zeros(MAX_BATCH, np.int64),
        replay=Experience.many(mind.replay),
        memos=memos,
        progress=Progress.many(1),
        actions=tuple(range(actions)),
    )


@compiled
def load_input(network: Network, state: int, batch: Batch, row: int) -> None:
    for i in range(network.inputs.shape[1]):
        batch.x[row, i] = network.inputs[state, i]


@compiled_with(forceinline=False)
def run_one(network: Network, net: Layers, state: int) -> None:
    batch, actions = network.batches[SINGLE], network.values.shape[1]
    load_input(network, state, batch, 0)
    forward(net, batch, 1, network.inputs.shape[1], actions)


@compiled
def recall(network: Network, state: int) -> int:
    """Bring a state's row of `values` up to date."""
    memo, updates = network.memos[state], network.progress[0].updates
    if memo.valued_at != updates:
        run_one(network, network.layers[ONLINE], state)
        for a in range(network.values.shape[1]):
            network.values[state, a] = network.batches[SINGLE].q[0, a]
        memo.valued_at = updates
    return state


@compiled
def best_target_value(network: Network, state: int) -> float:
    memo, copies = network.memos[state], network.progress[0].target_copies
    if memo.future_at != copies:
        run_one(network, network.layers[TARGET], state)
        q = network.batches[SINGLE].q[0]
        memo.future, memo.future_at = q[0], copies
        for a in range(1, network.values.shape[1]):
            memo.future = max(memo.future, q[a])
    return float(memo.future)


@compiled
def own_number(network: Network, state: int) -> int:
    return state


@compiled
def never_full(network: Network) -> bool:
    return False


def refresh(network: Network, states: NDArray[np.int64]) -> None:
    for state in states:
        if 0 <= state < len(network.memos):
            recall(network, state)


REFRESH = Kernel(refresh)  # given networks without their actions, so one compilation serves all
ACCESS = Access(own_number, own_number, recall, never_full)
NETWORK = Representation(
    "network", new_network, lambda space: ACCESS, "measures", starts_uncompiled=False
)
