"""A neural network, inputs → 120 → 120 → one value an action, and the Adam optimiser.

The hidden units are ReLUs and the output is linear. In the code, d_x stands for ∂loss / ∂x.
"""

import numpy as np

from qarcade.agents.matrices import (
    HIDDEN,
    WIDTH,
    ZERO,
    add_product,
    add_rows,
    fill_rows,
    relu,
    vectorised,
    weigh,
)
from qarcade.core.record import Floats, Ints, Record, array

MAX_INPUTS, MAX_ACTIONS, MAX_BATCH = 32, 8, 512
BETA1, BETA2 = 0.9, 0.999
ZEROS = np.zeros(WIDTH, np.float32)
TINY, ADAM_EPSILON = np.float32(1e-30), np.float32(1e-8)


class Layers(Record):
    """The weights, or anything else that has one number for each of them."""

    w1: Floats = array(np.float32, MAX_INPUTS, WIDTH)  # [from, to]
    b1: Floats = array(np.float32, 1, WIDTH)
    w2: Floats = array(np.float32, HIDDEN, WIDTH)  # [to, from]
    b2: Floats = array(np.float32, 1, WIDTH)
    w3: Floats = array(np.float32, MAX_ACTIONS, WIDTH)  # [to, from]
    b3: Floats = array(np.float32, 1, MAX_ACTIONS)


class Batch(Record):
    """Inputs on their way through the network, and errors on their way back: a row for each."""

    x: Floats = array(np.float32, MAX_BATCH, MAX_INPUTS)
    h1: Floats = array(np.float32, MAX_BATCH, WIDTH)
    h2: Floats = array(np.float32, MAX_BATCH, WIDTH)
    q: Floats = array(np.float32, MAX_BATCH, MAX_ACTIONS)
    d_q: Floats = array(np.float32, MAX_BATCH, MAX_ACTIONS)
    d_h2: Floats = array(np.float32, MAX_BATCH, WIDTH)
    d_h1: Floats = array(np.float32, MAX_BATCH, WIDTH)
    picked: Ints = array(np.uint32, MAX_BATCH)


@vectorised
def forward(net: Layers, batch: Batch, rows: int, inputs: int, actions: int) -> None:
    x, h1, h2 = batch.x[:rows, :inputs], batch.h1[:rows], batch.h2[:rows]

    fill_rows(h1, net.b1[0])  # h1 = relu(x · w1 + b1)
    add_product(h1, x, net.w1, batch.picked)
    relu(h1)

    weigh(h2, h1, net.w2, net.b2[0])  # h2 = relu(h1 · w2ᵀ + b2)
    relu(h2)

    weigh(batch.q[:rows], h2, net.w3[:actions], net.b3[0])  # q = h2 · w3ᵀ + b3


@vectorised
def backward(net: Layers, batch: Batch, rows: int, inputs: int, actions: int, d: Layers) -> None:
    """`forward` in reverse: given `batch.d_q`, add the gradient of every weight to `d`."""
    x, h1, h2 = batch.x[:rows, :inputs], batch.h1[:rows], batch.h2[:rows]
    d_q, d_h2, d_h1 = batch.d_q[:rows, :actions], batch.d_h2[:rows], batch.d_h1[:rows]

    add_product(d.w3, d_q.T, h2, batch.picked)  # a weight's gradient: its output's d × its input
    add_rows(d.b3[0], d_q)  # a bias is a weight whose input is 1
    pass_back(d_h2, d_q, net.w3, h2, batch.picked)

    add_product(d.w2, d_h2.T, h1, batch.picked)
    add_rows(d.b2[0], d_h2)
    pass_back(d_h1, d_h2, net.w2, h1, batch.picked)

    add_product(d.w1, x.T, d_h1, batch.picked)
    add_rows(d.b1[0], d_h1)


@vectorised
def pass_back(d_h: Floats, d_above: Floats, w: Floats, h: Floats, picked: Ints) -> None:
    """d_h = d_above · w, except that nothing flows back through a silent ReLU."""
    fill_rows(d_h, ZEROS)
    add_product(d_h, d_above, w, picked)
    for row in range(len(h)):
        for j in range(WIDTH):
            d_h[row, j] *= np.float32(h[row, j] > 0)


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
