"""Flat state that compiled code changes in place, declared like a dataclass.

`Snake.new()` is really a NumPy structured record, which is the fastest state numba has. The class
only describes it, so a record has fields and no methods.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self, TypeVar, cast, get_type_hints

import numpy as np
from numpy.typing import DTypeLike, NDArray

from qarcade.core.settings import Setting, Value

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Rows = NDArray[Any]  # an array of records
CACHE_LINE = 64
SCALARS: dict[object, DTypeLike] = {bool: np.bool_, int: np.int64, float: np.float64, Any: np.int64}


@dataclass(frozen=True)
class ArrayField:
    dtype: DTypeLike
    shape: tuple[int, ...]


def array(dtype: DTypeLike, *shape: int) -> Any:
    """Declare a record's field as an array of fixed size."""
    return ArrayField(dtype, shape)


class Record:
    @classmethod
    def new(cls) -> Self:
        return cast(Self, cls.many(1)[0])

    @classmethod
    def many(cls, count: int) -> Rows:
        return aligned_zeros(count, dtype_of(cls))


R = TypeVar("R", bound=Record)
F = TypeVar("F", bound=Callable[..., Any])


def per_kind(function: F) -> F:
    """`functools.cache`, typed so that it takes classes as arguments."""
    return cast(F, cache(function))


@per_kind
def dtype_of(kind: type[Record]) -> np.dtype[Any]:
    fields: list[Any] = []
    for name, hint in get_type_hints(kind).items():
        if hasattr(np.record, name):
            raise TypeError(f"{kind.__name__}.{name}: NumPy already uses that name")
        declared = getattr(kind, name, None)
        if isinstance(declared, ArrayField):
            fields.append((name, declared.dtype, declared.shape))
        elif isinstance(hint, type) and issubclass(hint, Record):
            fields.append((name, dtype_of(hint)))
        else:
            fields.append((name, SCALARS[hint]))
    return np.dtype((np.record, np.dtype(fields, align=True)))


@per_kind
def with_array(kind: type[R], name: str, dtype: DTypeLike, shape: tuple[int, ...]) -> type[R]:
    """A record like this one, in which one field is an array. With no shape it is a number."""
    members = {name: ArrayField(dtype, shape), "__annotations__": {name: Any}}
    return type(kind.__name__, (kind,), members)


@per_kind
def settings_of(kind: type[Record]) -> Mapping[str, Setting]:
    declared = {name: getattr(kind, name, None) for name in get_type_hints(kind)}
    return {
        name: replace(field, name=name)
        for name, field in declared.items()
        if isinstance(field, Setting)
    }


def configure(record: Record, kind: type[Record], values: Mapping[str, Value]) -> None:
    """Write into a record those of the values that are its settings."""
    for name, declared in settings_of(kind).items():
        setattr(record, name, declared.as_number(values.get(name, declared.default)))


def aligned_zeros(count: int, dtype: np.dtype[Any]) -> Rows:
    """Records that start on a cache line, which vector instructions read fastest."""
    raw = np.zeros(count * dtype.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(count, dtype, raw.data, -raw.ctypes.data % CACHE_LINE)


def copy_of_rows(rows: Rows) -> Rows:
    copy = aligned_zeros(len(rows), rows.dtype)
    copy.view(np.uint8)[:] = rows.view(np.uint8)  # far faster than field by field
    return copy


def holder_of(record: Record) -> Rows:
    """The array of one that a record from `new` lives in."""
    return cast(Rows, cast(np.record, record).base)


def copy_of(record: R) -> R:
    return cast(R, copy_of_rows(holder_of(record))[0])
