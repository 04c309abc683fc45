"""A neural network, inputs → 120 → 120 → one value an action, and the Adam optimiser.

The hidden units are ReLUs and the output is linear. In the code, d_x stands for ∂loss / ∂x.
`multiply(a, b, out)` puts the matrix product a · b in `out`. `w[:]` makes a record's field a plain
array, so that one compiled `multiply` serves every size.
"""

from functools import cache

import numpy as np

from qarcade.agents.matrices import (
    ZERO,
    add_bias_and_relu,
    multiply,
    stop_where_silent,
    sum_rows,
    transpose,
    vectorised,
    weigh,
)
from qarcade.agents.matrices_simd import HIDDEN
from qarcade.core.record import Floats, Record, array

MAX_BATCH = 512
BETA1, BETA2 = 0.9, 0.999
TINY, ADAM_EPSILON = np.float32(1e-30), np.float32(1e-8)


class Layers(Record):
    """The weights, or anything else that has one number for each of them."""

    w1: Floats  # [from, to]
    b1: Floats
    w2: Floats  # [from, to]
    b2: Floats
    w3: Floats  # [to, from]
    b3: Floats
    padding: Floats  # so that each set of weights starts where vector instructions read fastest


class Batch(Record):
    """Inputs on their way through the network, and errors on their way back: a row for each."""

    x: Floats
    h1: Floats
    h2: Floats
    q: Floats
    d_q: Floats
    d_h2: Floats
    d_h1: Floats
    w2_transposed: Floats


@cache
def sized(inputs: int, actions: int) -> tuple[type[Layers], type[Batch]]:
    """The two records, with arrays that fit a network of this shape."""
    weights = {"w1": (inputs, HIDDEN), "w2": (HIDDEN, HIDDEN), "w3": (actions, HIDDEN)}
    biases = {"b1": (HIDDEN,), "b2": (HIDDEN,), "b3": (actions,), "padding": (8 - actions % 8,)}
    widths = {"x": inputs, "q": actions, "d_q": actions}
    widths |= dict.fromkeys(("h1", "h2", "d_h1", "d_h2"), HIDDEN)
    layers = {name: array(np.float32, *shape) for name, shape in (weights | biases).items()}
    batch = {name: array(np.float32, MAX_BATCH, width) for name, width in widths.items()}
    batch["w2_transposed"] = layers["w2"]
    return type("Layers", (Layers,), layers), type("Batch", (Batch,), batch)


def randomise(net: Layers, random: np.random.Generator) -> None:
    """Small first weights, which are smaller the more inputs a unit has."""
    for w in (net.w1, net.w2, net.w3.T):
        w[:] = random.uniform(-1, 1, w.shape) / np.sqrt(len(w))


@vectorised
def forward(net: Layers, batch: Batch, rows: int) -> None:
    """Fill the first rows of `batch.q` from those of `batch.x`."""
    x, h1, h2, q = batch.x[:rows], batch.h1[:rows], batch.h2[:rows], batch.q[:rows]

    multiply(x, net.w1[:], h1)  # h1 = relu(x · w1 + b1)
    add_bias_and_relu(h1, net.b1)

    multiply(h1, net.w2[:], h2)  # h2 = relu(h1 · w2 + b2)
    add_bias_and_relu(h2, net.b2)

    weigh(h2, net.w3, net.b3, q)  # q = h2 · w3ᵀ + b3


@vectorised
def backward(net: Layers, batch: Batch, rows: int, d: Layers) -> None:
    """`forward` in reverse: given `batch.d_q`, put the gradient of every weight in `d`."""
    x, h1, h2 = batch.x[:rows], batch.h1[:rows], batch.h2[:rows]
    d_q, d_h2, d_h1 = batch.d_q[:rows], batch.d_h2[:rows], batch.d_h1[:rows]

    multiply(d_q.T, h2, d.w3[:])  # a weight's gradient: its input × its output's gradient
    sum_rows(d_q, d.b3)  # a bias is a weight whose input is 1
    multiply(d_q, net.w3[:], d_h2)
    stop_where_silent(d_h2, h2)  # nothing flows back through a ReLU whose output was 0

    multiply(h1.T, d_h2, d.w2[:])
    sum_rows(d_h2, d.b2)
    transpose(net.w2, batch.w2_transposed)
    multiply(d_h2, batch.w2_transposed[:], d_h1)
    stop_where_silent(d_h1, h1)

    multiply(x.T, d_h1, d.w1[:])
    sum_rows(d_h1, d.b1)


@vectorised
def adam(w: Floats, gradient: Floats, mean: Floats, square: Floats, rate: float, t: int) -> None:
    """Step number `t` of Kingma & Ba (2015, section 2), on all the weights in one flat array."""
    size = np.float32(rate * np.sqrt(1 - BETA2 ** float(t)) / (1 - BETA1 ** float(t)))
    for i in range(len(w)):
        g = gradient[i]
        m = np.float32(BETA1) * mean[i] + np.float32(1 - BETA1) * g
        v = np.float32(BETA2) * square[i] + np.float32(1 - BETA2) * g * g
        w[i] -= size * m / (np.sqrt(v) + ADAM_EPSILON)
        # A dead unit's averages would fade into numbers so tiny that processors crawl.
        mean[i], square[i] = m if abs(m) > TINY else ZERO, max(v, TINY)
