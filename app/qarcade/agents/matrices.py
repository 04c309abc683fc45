"""The network's arithmetic. Each function is the line of NumPy in its docstring, only faster.

Most inputs are 0 and most ReLUs are silent. BLAS multiplies by those zeros, and repacks the weights
for every small product. docs/networks.md says what that would cost.
"""

import numpy as np

from qarcade.agents.matrices_simd import HIDDEN, add_scaled_rows
from qarcade.core.compiling import compiled_with
from qarcade.core.record import Floats

ZERO = np.float32(0)
BLOCK = 40  # this many rows of weights stay in the processor's nearest cache

vectorised = compiled_with(fastmath=True, forceinline=False)  # may add in any order


@vectorised
def multiply(a: Floats, b: Floats, out: Floats) -> None:
    """out = a @ b, where `b` has HIDDEN columns."""
    for first in range(0, a.shape[1], BLOCK):
        for row in range(len(a)):
            factors, nonzero = a[row, first : first + BLOCK], np.uint64(0)
            for k in range(len(factors)):
                nonzero |= np.uint64(factors[k] != 0) << np.uint64(k)
            add_scaled_rows(out[row], factors, b, first, nonzero)


@vectorised
def weigh(h: Floats, w: Floats, bias: Floats, out: Floats) -> None:
    """out = h @ w.T + bias"""
    for row in range(len(h)):
        for unit in range(len(w)):
            total = bias[unit]
            for j in range(HIDDEN):
                total += h[row, j] * w[unit, j]
            out[row, unit] = total


@vectorised
def transpose(w: Floats, out: Floats) -> None:
    """out = w.T"""
    for i in range(HIDDEN):
        for j in range(HIDDEN):
            out[i, j] = w[j, i]


@vectorised
def add_bias_and_relu(h: Floats, bias: Floats) -> None:
    """h = np.maximum(h + bias, 0)"""
    for row in range(len(h)):
        for j in range(HIDDEN):
            h[row, j] = max(h[row, j] + bias[j], ZERO)


@compiled_with(fastmath=False, forceinline=False)  # or it gets masked stores, which are slow
def stop_where_silent(d_h: Floats, h: Floats) -> None:
    """d_h *= h > 0"""
    for row in range(len(h)):
        for j in range(HIDDEN):
            d_h[row, j] *= np.float32(h[row, j] > 0)


@vectorised
def sum_rows(rows: Floats, out: Floats) -> None:
    """out = rows.sum(axis=0)"""
    out.fill(0)
    for row in range(len(rows)):
        for j in range(len(out)):
            out[j] += rows[row, j]
