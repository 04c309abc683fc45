"""A deep Q-network on disk: one .npz with its weights, optimiser, replay memory and run."""

import json
from pathlib import Path
from typing import cast

import numpy as np

from qarcade.agents.matrices import HIDDEN
from qarcade.agents.network_brain import MEAN, ONLINE, SQUARE, TARGET, Network
from qarcade.core.errors import UserError
from qarcade.storage import run_state
from qarcade.storage.reading import naming, read_bytes
from qarcade.storage.run_state import Arrays, Facts
from qarcade.training.run import Run

SETS = {"online": ONLINE, "target": TARGET, "adam_mean": MEAN, "adam_square": SQUARE}
COUNTERS = ("remembered", "updates", "target_copies")


def write(run: Run) -> bytes:
    network = cast(Network, run.q)
    facts, arrays = run_state.capture(run)
    progress = network.progress[0]
    facts |= {name: int(progress[name]) for name in COUNTERS} | {"loss": float(progress.loss)}
    arrays |= _weights(network) | run_state.columns_of(
        "replay", network.replay[: progress.remembered]
    )
    return run_state.pack({"run": np.frombuffer(json.dumps(facts).encode(), np.uint8), **arrays})


def read_facts(path: Path) -> Facts:
    return _facts_in(run_state.unpack(read_bytes(path), only="run"))


def read(path: Path) -> Run:
    with naming(path):
        arrays = run_state.unpack(read_bytes(path))
        facts = _facts_in(arrays)
        run = Run(run_state.setup_from(facts))
        network, space = run.q, run.setup.senses.space
        if not isinstance(network, Network):
            raise UserError("it describes a table, not a network")
        run_state.restore(run, facts, arrays)
        for name, weights in _weights(network).items():
            weights[:] = run_state.array(arrays, name, np.float32, weights.shape)
        progress = network.progress[0]
        for name in COUNTERS:
            progress[name] = run_state.whole(facts, name)
        progress.loss = run_state.number(facts, "loss")
        limits = {
            "state": space.state_count,
            "state_next": space.state_count,
            "action": len(space.actions),
        }
        kept = run_state.fill_columns(network.replay, "replay", arrays, limits)
        if kept != min(progress.remembered, len(network.replay)):
            raise UserError("its replay memory does not match its count of remembered steps")
    return run


def _facts_in(arrays: Arrays) -> Facts:
    if "run" not in arrays:
        raise UserError("this is not a network saved by Q-Arcade")
    try:
        facts: Facts = json.loads(run_state.array(arrays, "run", np.uint8, (None,)).tobytes())
    except (ValueError, RecursionError) as error:
        raise UserError("its description is damaged") from error
    return facts


def _weights(network: Network) -> Arrays:
    """Views of the weights in use, in their plain shapes."""
    inputs, actions = network.inputs.shape[1], network.values.shape[1]
    views: Arrays = {}
    for name, at in SETS.items():
        net = network.layers[at]
        plain = (
            net.w1[:inputs, :HIDDEN],
            net.b1[0, :HIDDEN],
            net.w2[:, :HIDDEN].T,
            net.b2[0, :HIDDEN],
            net.w3[:actions, :HIDDEN].T,
            net.b3[0, :actions],
        )
        views |= {f"{name}_{part}": view for part, view in zip(net.dtype.names, plain, strict=True)}
    return views
