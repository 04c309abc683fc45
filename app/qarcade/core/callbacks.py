"""Calling Python from machine code, through a pointer.

That is how one compiled loop serves every user's functions and every Gymnasium task. A callback
takes two whole numbers, often the addresses of records, and returns one that is not negative.
"""

import ctypes
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from qarcade.core.compiling import compiled, compiled_as
from qarcade.core.record import Record, dtype_of, per_kind

FAILED = -1
INLINED = {"forceinline": True, "no_cfunc_wrapper": True}
SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)

_failure = threading.local()


class Callback:
    """A Python function with an address, which is good for as long as this object lives."""

    def __init__(self, function: Callable[[int, int], int]) -> None:
        def guarded(first: int, second: int) -> int:
            try:
                return function(first, second)
            except BaseException as error:  # an exception cannot pass through machine code
                _failure.error = error
                return FAILED

        self._pointer = SIGNATURE(guarded)
        self.address = ctypes.cast(self._pointer, ctypes.c_void_p).value or 0


class CallbackError(Exception):
    """Unwinds the machine code. Whoever called the kernel raises `cause()` in its place."""

    @staticmethod
    def cause() -> BaseException:
        # With nothing noted, Ctrl-C arrived just outside the function's `try`.
        error: BaseException = vars(_failure).pop("error", KeyboardInterrupt())
        return error


@compiled
def call(address: int, first: int, second: int) -> int:
    answer = call_unchecked(address, first, second) if address else FAILED
    if answer < 0:
        raise CallbackError
    return answer


def _teach_call(function: Any) -> None:
    from llvmlite import ir
    from numba import int64
    from numba.extending import intrinsic, overload

    @intrinsic
    def native(typing: Any, address: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            kind = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * 2)
            return builder.call(builder.inttoptr(args[0], kind.as_pointer()), args[1:])

        return int64(int64, int64, int64), generate

    overload(function, strict=False, jit_options=INLINED)(
        lambda a, b, c: lambda a, b, c: native(a, b, c)
    )


@compiled_as(_teach_call)
def call_unchecked(address: int, first: int, second: int) -> int:
    return int(SIGNATURE(int(address))(int(first), int(second)))


def _teach_address(function: Any) -> None:
    from numba import int64, types
    from numba.extending import intrinsic, overload

    @intrinsic
    def native(typing: Any, data: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            is_array = isinstance(data, types.Array)
            start = (
                context.make_array(data)(context, builder, args[0]).data if is_array else args[0]
            )
            return builder.ptrtoint(start, context.get_value_type(int64))

        return int64(data), generate

    overload(function, strict=False, jit_options=INLINED)(lambda data: lambda data: native(data))


@compiled_as(_teach_address)
def address_of(data: Any) -> int:
    """Where a record or an array lies in memory."""
    return int(np.frombuffer(data, np.uint8).ctypes.data)


def _teach_array_at(function: Any) -> None:
    from numba import carray, int64, types
    from numba.extending import intrinsic, overload

    @intrinsic
    def pointer(typing: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(types.voidptr))

        return types.voidptr(int64), generate

    # Only with its runtime does numba let a function return an array.
    overload(function, strict=False, jit_options=INLINED | {"_nrt": True})(
        lambda a, n, kind: lambda a, n, kind: carray(pointer(a), n, kind)
    )


@compiled_as(_teach_array_at)
def array_at(address: int, count: Any, dtype: np.dtype[Any]) -> Any:
    """The array that lies at an address. Its owner must keep it alive."""
    memory: Any = (ctypes.c_char * (int(count) * dtype.itemsize)).from_address(int(address))
    return np.frombuffer(memory, dtype)


@per_kind
def struct_of(kind: type[Record]) -> Any:
    """`struct_of(Snake).from_address(…)` is a view of a record that Python reads very quickly."""
    return np.ctypeslib.as_ctypes_type(dtype_of(kind))


def quick_view(kind: type[Record], address: int) -> Any:
    """Like `struct_of`, but its arrays are made once and not on every use."""
    return _quick_view(dtype_of(kind), address)


def _quick_view(dtype: np.dtype[Any], address: int) -> Any:
    view = _with_arrays_hidden(dtype).from_address(address)
    for name, (field, offset, *_) in (dtype.fields or {}).items():
        if field.names:
            setattr(view, name, _quick_view(field, address + offset))
        elif field.shape:
            setattr(view, name, array_at(address + offset, 1, field)[0].data)
    return view


@per_kind
def _with_arrays_hidden(dtype: np.dtype[Any]) -> Any:
    struct: Any = np.ctypeslib.as_ctypes_type(dtype)
    hidden = [name for name in dtype.names or () if dtype[name].shape or dtype[name].names]
    fields = [(f"_{name}" if name in hidden else name, kind) for name, kind in struct._fields_]
    return type("View", (ctypes.Structure,), {"_fields_": fields})
