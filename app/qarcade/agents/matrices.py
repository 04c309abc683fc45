"""Matrix arithmetic for the network's hidden layers.

Most inputs are 0 and most ReLUs are silent. Skipping them beats a dense product at this size.
"""

import numpy as np

from qarcade.core.compiling import compiled_with
from qarcade.core.record import Floats, Ints

HIDDEN = 120
WIDTH = 128  # a row of hidden units is padded with zeros, to fill whole vector registers
ZERO = np.float32(0)

vectorised = compiled_with(fastmath=True)  # lets the compiler add in any order


@compiled_with(fastmath=True, forceinline=False)
def add_product(out: Floats, left: Floats, right: Floats, picked: Ints) -> None:
    """out += left · right, where `right` has rows of WIDTH. `picked` is room to work in."""
    for i in range(left.shape[0]):
        row, factors, count = out[i], left[i], list_nonzero(left[i], picked)
        for n in range(count // 4):  # four at once, to write the row a quarter as often
            k1, k2, k3, k4 = picked[4 * n], picked[4 * n + 1], picked[4 * n + 2], picked[4 * n + 3]
            f1, f2, f3, f4 = factors[k1], factors[k2], factors[k3], factors[k4]
            r1, r2, r3, r4 = right[k1], right[k2], right[k3], right[k4]
            for j in range(WIDTH):
                row[j] += f1 * r1[j] + f2 * r2[j] + f3 * r3[j] + f4 * r4[j]
        for k in picked[count // 4 * 4 : count]:
            add_scaled(row, factors[k], right[k])


@compiled_with(fastmath=True, forceinline=False)
def weigh(out: Floats, h: Floats, w: Floats, b: Floats) -> None:
    """out = h · wᵀ + b, where `h` and `w` have rows of WIDTH."""
    last_unit, last_row = len(w) - 1, len(h) - 1
    for k1 in range(0, len(w), 3):  # three units by two rows at once, to read each less often
        k2, k3 = min(k1 + 1, last_unit), min(k1 + 2, last_unit)
        w1, w2, w3 = w[k1], w[k2], w[k3]
        for upper in range(0, len(h), 2):
            lower = min(upper + 1, last_row)
            u, v = h[upper], h[lower]
            u1 = u2 = u3 = v1 = v2 = v3 = ZERO
            for j in range(WIDTH):
                u1, u2, u3 = u1 + u[j] * w1[j], u2 + u[j] * w2[j], u3 + u[j] * w3[j]
                v1, v2, v3 = v1 + v[j] * w1[j], v2 + v[j] * w2[j], v3 + v[j] * w3[j]
            out[upper, k1], out[upper, k2], out[upper, k3] = u1 + b[k1], u2 + b[k2], u3 + b[k3]
            out[lower, k1], out[lower, k2], out[lower, k3] = v1 + b[k1], v2 + b[k2], v3 + b[k3]


@vectorised
def list_nonzero(numbers: Floats, picked: Ints) -> int:
    count = np.uint64(0)
    for k in range(len(numbers)):
        picked[count] = k
        count += np.uint64(numbers[k] != 0)
    return int(np.int64(count))


@vectorised
def add_scaled(out: Floats, factor: np.float32, row: Floats) -> None:
    for j in range(WIDTH):
        out[j] += factor * row[j]


@vectorised
def add_rows(out: Floats, rows: Floats) -> None:
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            out[j] += rows[i, j]


@vectorised
def fill_rows(out: Floats, row: Floats) -> None:
    for i in range(len(out)):
        for j in range(WIDTH):
            out[i, j] = row[j]


@vectorised
def relu(units: Floats) -> None:
    for i in range(len(units)):
        for j in range(WIDTH):
            units[i, j] = max(units[i, j], ZERO)
