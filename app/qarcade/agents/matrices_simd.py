"""The innermost loop of a matrix product, which keeps a whole row of sums in vector registers.

numba cannot do that from Python source, so `_write_loop` spells out the instructions.
"""

from typing import Any

import numpy as np

from qarcade.core.compiling import compiled_as
from qarcade.core.record import Floats

HIDDEN = 120  # units in a layer. Loops of a fixed length are the quickest
LANES = 8  # numbers in one register


def _teach(function: Any) -> None:
    from numba import types
    from numba.extending import intrinsic, overload

    def typed(typing: Any, total: Any, factors: Any, b: Any, first: Any, nonzero: Any) -> Any:
        return types.void(total, factors, b, types.int64, types.uint64), _write_loop

    native = intrinsic(typed)
    overload(function, strict=False, inline="always")(
        lambda a, b, c, d, e: lambda a, b, c, d, e: native(a, b, c, d, e)
    )


def _write_loop(context: Any, builder: Any, signature: Any, args: Any) -> None:
    from llvmlite import ir
    from numba.core import cgutils

    kinds, (first, nonzero), whole = signature.args, args[3:], ir.IntType(64)
    total, factors, b = (context.make_array(kinds[i])(context, builder, args[i]) for i in range(3))
    vector = ir.VectorType(ir.FloatType(), LANES)
    builder.function.attributes.add("noinline")  # one copy serves all, and compiles sooner

    def pieces(row: Any) -> list[Any]:
        starts = [builder.gep(row, [whole(at)]) for at in range(0, HIDDEN, LANES)]
        return [builder.bitcast(at, vector.as_pointer()) for at in starts]

    sums = [cgutils.alloca_once_value(builder, vector(None)) for _ in range(HIDDEN // LANES)]
    with builder.if_then(builder.icmp_signed("!=", first, whole(0))):
        for piece, running in zip(pieces(total.data), sums, strict=True):
            builder.store(builder.load(piece, align=4), running)

    bits_left = cgutils.alloca_once_value(builder, nonzero)
    with cgutils.for_range(builder, builder.ctpop(nonzero)):
        bits = builder.load(bits_left)
        k = builder.cttz(bits, cgutils.true_bit)  # the lowest bit, which the next line clears
        builder.store(builder.and_(bits, builder.sub(bits, whole(1))), bits_left)
        factor = builder.load(cgutils.get_item_pointer(context, builder, kinds[1], factors, [k]))
        row = builder.gep(b.data, [builder.mul(builder.add(first, k), whole(HIDDEN))])
        in_lane_0 = builder.insert_element(vector(ir.Undefined), factor, whole(0))
        from_lane_0 = ir.VectorType(ir.IntType(32), LANES)(None)
        in_every_lane = builder.shuffle_vector(in_lane_0, in_lane_0, from_lane_0)
        for piece, running in zip(pieces(row), sums, strict=True):
            product = builder.fmul(in_every_lane, builder.load(piece, align=4), flags=["fast"])
            builder.store(builder.fadd(builder.load(running), product, flags=["fast"]), running)

    for piece, running in zip(pieces(total.data), sums, strict=True):
        builder.store(builder.load(running), piece, align=4)


@compiled_as(_teach)
def add_scaled_rows(
    total: Floats, factors: Floats, b: Floats, first: int, nonzero: np.uint64
) -> None:
    """`nonzero` has a bit for each factor that matters. The first block starts `total` from 0."""
    total[:] = (total if first else 0) + factors @ b[first : first + len(factors)]


# Compiled code is cached by what it uses, and that includes the instructions above.
add_scaled_rows.__dict__["also_uses"] = (_write_loop.__code__, HIDDEN, LANES)
