"""A neural network, inputs → 120 → 120 → one value an action, and the Adam optimiser.

The hidden units are ReLUs and the output is linear. Most ReLUs are silent for any one input, so
both passes go through the active units only, which beats a dense matrix product at this size.
"""

import numpy as np

from qarcade.core.compiling import compiled_with
from qarcade.core.record import Floats, Ints, Record, array

HIDDEN = 120
MAX_INPUTS, MAX_ACTIONS = 32, 8
BETA1, BETA2 = 0.9, 0.999
ZERO, ONE, TINY, ADAM_EPSILON = (np.float32(value) for value in (0, 1, 1e-30, 1e-8))

vectorised = compiled_with(fastmath=True)  # lets the compiler add in any order


class Layers(Record):
    """The weights, or anything else that has one number for each of them."""

    w1: Floats = array(np.float32, MAX_INPUTS, HIDDEN)  # [from, to]
    b1: Floats = array(np.float32, 1, HIDDEN)
    w2: Floats = array(np.float32, HIDDEN, HIDDEN)  # [from, to]
    b2: Floats = array(np.float32, 1, HIDDEN)
    w3: Floats = array(np.float32, MAX_ACTIONS, HIDDEN)  # [to, from]
    b3: Floats = array(np.float32, 1, MAX_ACTIONS)


class Pass(Record):
    """One input's way through the network, and its error's way back."""

    h1: Floats = array(np.float32, HIDDEN)
    h2: Floats = array(np.float32, HIDDEN)
    q: Floats = array(np.float32, MAX_ACTIONS)
    d_q: Floats = array(np.float32, MAX_ACTIONS)  # d_x is ∂loss / ∂x
    d_h2: Floats = array(np.float32, HIDDEN)
    d_h1: Floats = array(np.float32, HIDDEN)
    active: Ints = array(np.uint8, HIDDEN)  # the units of h1 that are not zero
    active_count: int
    state: int


@vectorised
def forward(net: Layers, x: Floats, actions: int, out: Pass) -> None:
    fill(out.h1, net.b1[0])  # h1 = relu(x · w1 + b1)
    for i in range(len(x)):
        if x[i] != 0:
            add_scaled(out.h1, x[i], net.w1[i])
    relu(out.h1)
    out.active_count = list_active(out.h1, out.active)

    fill(out.h2, net.b2[0])  # h2 = relu(h1 · w2 + b2)
    for i in out.active[: out.active_count]:
        add_scaled(out.h2, out.h1[i], net.w2[i])
    relu(out.h2)

    for a in range(actions):  # q = w3 · h2 + b3
        out.q[a] = dot(net.w3[a], out.h2) + net.b3[0, a]


@vectorised
def backward(net: Layers, x: Floats, actions: int, out: Pass, gradient: Layers) -> None:
    """`forward` in reverse: given `out.d_q`, add this input's share to the gradient."""
    for j in range(HIDDEN):
        out.d_h2[j] = out.d_h1[j] = 0
    for a in range(actions):
        if out.d_q[a] != 0:
            gradient.b3[0, a] += out.d_q[a]
            add_scaled(gradient.w3[a], out.d_q[a], out.h2)
            add_scaled(out.d_h2, out.d_q[a], net.w3[a])

    for j in range(HIDDEN):  # nothing flows back through a silent ReLU
        out.d_h2[j] *= np.float32(out.h2[j] > 0)
    add_scaled(gradient.b2[0], ONE, out.d_h2)
    for i in out.active[: out.active_count]:
        add_scaled(gradient.w2[i], out.h1[i], out.d_h2)
        out.d_h1[i] = dot(net.w2[i], out.d_h2)

    add_scaled(gradient.b1[0], ONE, out.d_h1)
    for i in range(len(x)):
        if x[i] != 0:
            add_scaled(gradient.w1[i], x[i], out.d_h1)


@vectorised
def adam(
    net: Layers, gradient: Layers, mean: Layers, square: Layers, inputs: int, rate: float, t: int
) -> None:
    """Take step number `t` (Kingma & Ba, 2015, section 2), and clear the gradient."""
    size = np.float32(rate * np.sqrt(1 - BETA2**t) / (1 - BETA1**t))
    adam_rows(net.w1[:inputs], gradient.w1, mean.w1, square.w1, size)
    adam_rows(net.b1, gradient.b1, mean.b1, square.b1, size)
    adam_rows(net.w2, gradient.w2, mean.w2, square.w2, size)
    adam_rows(net.b2, gradient.b2, mean.b2, square.b2, size)
    adam_rows(net.w3, gradient.w3, mean.w3, square.w3, size)
    adam_rows(net.b3, gradient.b3, mean.b3, square.b3, size)


@vectorised
def adam_rows(w: Floats, gradient: Floats, mean: Floats, square: Floats, size: np.float32) -> None:
    for i in range(w.shape[0]):
        for j in range(w.shape[1]):
            g = gradient[i, j]
            m = np.float32(BETA1) * mean[i, j] + np.float32(1 - BETA1) * g
            v = np.float32(BETA2) * square[i, j] + np.float32(1 - BETA2) * g * g
            w[i, j] -= size * m / (np.sqrt(v) + ADAM_EPSILON)
            # A dead unit's averages would fade into numbers so tiny that processors crawl.
            mean[i, j], square[i, j] = m if abs(m) > TINY else ZERO, max(v, TINY)
            gradient[i, j] = 0


@vectorised
def fill(out: Floats, row: Floats) -> None:
    for j in range(HIDDEN):
        out[j] = row[j]


@vectorised
def add_scaled(out: Floats, factor: np.float32, row: Floats) -> None:
    for j in range(HIDDEN):
        out[j] += factor * row[j]


@vectorised
def dot(left: Floats, right: Floats) -> np.float32:
    total = ZERO
    for j in range(HIDDEN):
        total += left[j] * right[j]
    return total


@vectorised
def relu(units: Floats) -> None:
    for j in range(HIDDEN):
        units[j] = max(units[j], ZERO)


@vectorised
def list_active(units: Floats, active: Ints) -> int:
    count = 0
    for j in range(HIDDEN):
        active[count] = j
        count += units[j] > 0
    return count
