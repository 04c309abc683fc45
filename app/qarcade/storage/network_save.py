"""What a deep Q-network adds to a save: its weights, optimiser, scales and replay memory."""

from typing import cast

import numpy as np

from qarcade.agents.network_q import MEAN, ONLINE, SQUARE, TARGET, Network
from qarcade.core.errors import UserError
from qarcade.core.space import Space
from qarcade.storage import run_state
from qarcade.storage.run_state import Arrays, Facts
from qarcade.training.run import Run

SETS = {"online": ONLINE, "target": TARGET, "adam_mean": MEAN, "adam_square": SQUARE}
COUNTERS = ("remembered", "updates", "target_copies")
SWITCHES = ("is_calibrated", "is_mid_game")
STATES = ("replay_state", "replay_state_next")


def capture(run: Run) -> tuple[Facts, Arrays]:
    network = cast(Network, run.q)
    progress = network.progress[0]
    facts = {name: progress[name].item() for name in progress.dtype.names}
    replay = run_state.columns_of("replay", network.replay[: progress.remembered])
    return facts, _weights(network) | _scales(network) | replay


def restore(run: Run, facts: Facts, arrays: Arrays) -> None:
    network, space = cast(Network, run.q), run.setup.senses.space
    if "value_scale" not in facts:
        facts, arrays = _from_format_1(network, space, facts, arrays)
    for name, view in (_weights(network) | _scales(network)).items():
        view[:] = run_state.array(arrays, name, view.dtype, view.shape)
    if (network.encodings["spread"] <= 0).any():
        raise UserError("its array 'input_spread' holds an impossible value")
    progress = network.progress[0]
    for name in COUNTERS:
        progress[name] = run_state.whole(facts, name)
    for name in SWITCHES:
        progress[name] = run_state.entry(facts, name, bool)
    progress.loss = run_state.number(facts, "loss")
    progress.value_scale = run_state.number(facts, "value_scale", 1e-30, 1e30)
    kept = run_state.fill_columns(network.replay, "replay", arrays, {"action": len(space.actions)})
    if kept != min(progress.remembered, len(network.replay)):
        raise UserError("its replay memory does not match its count of remembered steps")
    for name in STATES:
        if ((space.sizes > 0) & ((arrays[name] < 0) | (arrays[name] >= space.sizes))).any():
            raise UserError(f"its array {name!r} holds an impossible value")


def _from_format_1(
    network: Network, space: Space, facts: Facts, arrays: Arrays
) -> tuple[Facts, Arrays]:
    """It scaled nothing, and kept each state as one number."""
    added = _scales(network)
    for name in STATES:
        packed = run_state.array(arrays, name, np.int64, (None,), below=space.state_count)
        added[name] = space.unpack(packed).astype(network.replay["state"].dtype)
    added["replay_leads_on"] = np.zeros(len(packed), np.bool_)
    return facts | {"value_scale": 1, "is_calibrated": True, "is_mid_game": False}, arrays | added


def _weights(network: Network) -> Arrays:
    """Views of them, all as [from, to]."""
    views: Arrays = {}
    for name, at in SETS.items():
        net = network.layers[at]
        views |= {f"{name}_{part}": net[part] for part in ("w1", "b1", "w2", "b2", "b3")}
        views[f"{name}_w3"] = net.w3.T
    return views


def _scales(network: Network) -> Arrays:
    return {f"input_{name}": network.encodings[name] for name in ("centre", "spread")}
