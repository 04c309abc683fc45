"""A network as a Q-function: its weights, a target copy, a replay memory and its settings."""

from functools import cache, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qarcade.agents.agent import Access, Agent, Representation
from qarcade.agents.matrices_simd import HIDDEN
from qarcade.agents.mind import COUNTS, Mind
from qarcade.agents.network import MAX_BATCH, Batch, Layers, forward, randomise, sized
from qarcade.agents.network_inputs import encode, encodings_for
from qarcade.agents.network_replay import Draw, copy_row, new_replay
from qarcade.core.compiling import Kernel, compiled
from qarcade.core.errors import UserError
from qarcade.core.record import Floats, Ints, Record, Rows, aligned_zeros, copy_of_rows
from qarcade.core.settings import setting
from qarcade.core.space import Space, State

ONLINE, TARGET, GRADIENT, MEAN, SQUARE = range(5)
MAX_INPUTS = 10_000


class NetworkMind(Mind):
    alpha_halflife: int = setting(
        0,
        "α is a half after this many updates, a third after twice as many, and so on. 0: steady.",
        0,
        10**9,
        stops=COUNTS,
    )
    last_update: int = setting(
        0,
        "α falls in a straight line to 0 at this update, and learning ends there. 0: it goes on.",
        0,
        10**9,
        stops=COUNTS,
    )
    batch: int = setting(
        32, "Remembered steps in each update.", 1, MAX_BATCH, stops=(8, 16, 32, 64, 128, 256, 512)
    )
    learn_every: int = setting(1, "Steps from one update to the next.", 1, 64)
    target_every: int = setting(
        250, "Updates between copies into the target network.", 1, 10**6, stops=COUNTS[1:]
    )
    reward_steps: int = setting(
        1, "The steps of real reward in a target, before the target network's estimate.", 1, 32
    )
    replay: int = setting(
        100_000,
        "Steps that it remembers, if they fit in 150 MB.",
        100,
        10**6,
        stops=COUNTS[3:],
        needs_fresh_agent=True,
    )
    warm_up: int = setting(
        0,
        "Steps that it only remembers at first. They show how large facts and rewards are.",
        0,
        10**6,
        stops=COUNTS[:8],
    )


class Progress(Record):
    remembered: int
    updates: int
    target_copies: int
    loss: float  # smoothed over recent updates
    value_scale: float  # an action value is the network's output times this
    is_calibrated: bool  # whether that and the inputs' scales have been measured
    is_mid_game: bool  # whether the next step will follow from the one remembered last


class Network(NamedTuple):
    values: NDArray[np.float32]  # [s, action], for the latest two states
    facts: NDArray[np.float32]  # [s, fact]
    is_valued: NDArray[np.bool_]  # [s]: False until `values` has been worked out
    newest: NDArray[np.int64]  # one number: the latest `s`
    layers: Rows  # [ONLINE, TARGET, GRADIENT, MEAN, SQUARE]
    flat: NDArray[np.float32]  # the same memory, as five plain rows of numbers
    encodings: Rows
    replay: Rows
    progress: Rows  # one record
    batch: Rows  # one record, of room to work in
    draws: Rows  # of the latest batch
    place_values: NDArray[np.int64]  # of a packed state's facts; empty for a vector
    actions: tuple[int, ...]

    def look_up(self, states: ArrayLike) -> Floats:
        facts = self._facts_of(states)
        values = self._run(facts.reshape(-1, facts.shape[-1]))[0]
        return values.reshape(*facts.shape[:-1], len(self.actions))

    def activations(self, state: State) -> tuple[Floats, Floats, Floats]:
        """The inputs and both hidden layers, for one state."""
        batch = self._run(self._facts_of(state)[None])[1]
        return batch.x[0], batch.h1[0], batch.h2[0]

    def experience(self) -> tuple[Ints, Ints]:
        facts = np.ascontiguousarray(self.replay["state"][: self.progress["remembered"][0]])
        if len(self.place_values):
            return np.unique(facts.astype(np.int64) @ self.place_values, return_counts=True)
        as_bytes = facts.view(f"V{facts.itemsize * facts.shape[1]}").ravel()  # sorts far faster
        _, firsts, counts = np.unique(as_bytes, return_index=True, return_counts=True)
        is_whole = facts.dtype == np.uint8
        return facts[firsts].astype(np.int32 if is_whole else np.float32), counts

    def with_room(self) -> Self:
        return self

    def duplicate(self) -> Self:
        layers = copy_of_rows(self.layers)
        replay = aligned_zeros(len(self.replay), self.replay.dtype)
        used = self.progress["remembered"][0]
        replay[:used].view(np.uint8)[:] = self.replay[:used].view(np.uint8)
        return self.with_own_room()._replace(
            layers=layers,
            flat=flattened(layers),
            encodings=copy_of_rows(self.encodings),
            replay=replay,
            progress=copy_of_rows(self.progress),
        )

    def with_own_room(self) -> Self:
        """The same weights and memory, for a player in another thread."""
        return self._replace(
            values=self.values.copy(),
            facts=self.facts.copy(),
            is_valued=self.is_valued.copy(),
            newest=self.newest.copy(),
            batch=aligned_zeros(1, self.batch.dtype),
            draws=Draw.many(MAX_BATCH),
        )

    def forget_game(self) -> None:
        self.progress["is_mid_game"] = False

    def is_sound(self) -> bool:
        return bool(np.isfinite(self.progress["loss"][0]) and np.abs(self.flat[ONLINE]).max() < 1e6)

    def _facts_of(self, states: ArrayLike) -> NDArray[np.float32]:
        if len(self.place_values):
            from_each_fact_up = np.asarray(states, np.int64)[..., None] // self.place_values
            sizes = self.place_values[1:] // self.place_values[:-1]
            from_each_fact_up[..., :-1] %= sizes
            states = from_each_fact_up
        return np.array(states, np.float32, order="C")

    def _run(self, facts: NDArray[np.float32]) -> tuple[Floats, Batch]:
        """With room of its own to work in, so any thread may ask."""
        batch = aligned_zeros(1, self.batch.dtype)
        values = np.empty((len(facts), len(self.actions)), np.float32)
        kernel = run_all_kernel(self.layers.dtype).for_size(len(facts) * HIDDEN)
        kernel(self.layers, self.encodings, facts, batch, values)
        return values * np.float32(self.progress["value_scale"][0]), batch[0]


def flattened(layers: Rows) -> NDArray[np.float32]:
    return layers.view(np.float32).reshape(len(layers), -1)


def new_network(space: Space, mind: NetworkMind, agent: Agent) -> Network:
    (encodings, inputs), actions = encodings_for(space), len(space.actions)
    if inputs > MAX_INPUTS:
        raise UserError(f"a network takes at most {MAX_INPUTS:,} inputs, not {inputs:,}")
    layers_kind, batch_kind = sized(inputs, actions)
    layers, progress = layers_kind.many(5), Progress.many(1)
    randomise(layers[ONLINE], np.random.default_rng(mind.rng[0]))
    layers[TARGET] = layers[ONLINE]
    progress["value_scale"] = 1
    return Network(
        values=np.zeros((2, actions), np.float32),
        facts=np.zeros((2, len(space.facts)), np.float32),
        is_valued=np.zeros(2, np.bool_),
        newest=np.zeros(1, np.int64),
        layers=layers,
        flat=flattened(layers),
        encodings=encodings,
        replay=new_replay(space, int(mind.replay)),
        progress=progress,
        batch=batch_kind.many(1),
        draws=Draw.many(MAX_BATCH),
        place_values=np.zeros(0, np.int64) if space.shape else space.place_values,
        actions=tuple(range(actions)),
    )


@compiled
def recall(network: Network, s: int) -> int:
    """Work out the action values of S or S′."""
    if not network.is_valued[s]:
        batch = network.batch[0]
        encode(network.encodings, network.facts[s], batch.x[0])
        forward(network.layers[ONLINE], batch, 1)
        for a in range(len(network.actions)):
            network.values[s, a] = batch.q[0, a] * network.progress[0].value_scale
        network.is_valued[s] = True
    return s


@compiled
def never_full(network: Network) -> bool:
    return False


@lru_cache(maxsize=256)
def access(space: Space) -> Access:
    digit = space.digit

    @compiled
    def enter(network: Network, state: Any) -> int:
        """S and S′ take turns in two rows."""
        s = network.newest[0] = 1 - network.newest[0]
        for i in range(network.facts.shape[1]):
            network.facts[s, i] = digit(state, i)
        network.is_valued[s] = False
        return int(s)

    return Access(enter, enter, recall, never_full)


def run_all(layers: Rows, encodings: Rows, facts: Floats, batches: Rows, values: Floats) -> None:
    net: Layers = layers[ONLINE]
    batch: Batch = batches[0]
    for first in range(0, len(facts), MAX_BATCH):
        rows = min(MAX_BATCH, len(facts) - first)
        for row in range(rows):
            encode(encodings, facts[first + row], batch.x[row])
        forward(net, batch, rows)
        for row in range(rows):
            copy_row(batch.q[row], values[first + row])


@cache
def run_all_kernel(layers: np.dtype[Any]) -> Kernel[[Rows, Rows, Floats, Rows, Floats], None]:
    return Kernel(run_all)


NETWORK = Representation(
    "network",
    new_network,
    access,
    "measures",
    starts_uncompiled=False,
    for_a_player=Network.with_own_room,
)
