"""What translated functions call. Most exist only as machine code, made for each type."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from qarcade.core.chance import scramble
from qarcade.core.compiling import compiled, compiled_as

EXACT = 2.0**53  # below this, whole numbers mean the same in Python and in machine code


def by_types(*uses: Any) -> Callable[[Any], Any]:
    """Mark a function that takes numba's types, and returns the code for values of those types."""

    def teach(function: Any) -> None:
        from numba.extending import overload

        options = {"_nrt": True, "forceinline": True, "error_model": "python"}
        overload(function, strict=False, jit_options=options)(function)

    def mark(function: Any) -> Any:
        function.also_uses = uses
        return compiled_as(teach)(function)

    return mark


def failing_fast(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same function. If it cannot be typed, its callers give up at once, and do not retry."""

    def caller(*kinds: Any) -> Any:
        import numba

        compiled_function = numba.njit(**vars(function)["numba_options"])(function)
        try:
            compiled_function.compile(tuple(map(numba.types.unliteral, kinds)))
        except numba.NumbaError as error:
            raise RuntimeError(str(error)) from None  # numba retries only its own errors
        return lambda *kinds: compiled_function(*kinds)

    return by_types(function)(caller)  # type: ignore[no-any-return]


def is_a(kind: Any, *names: str) -> bool:
    from numba import types

    return isinstance(kind, tuple(getattr(types, name) for name in names))


@compiled
def counted(rounds: int, most: int) -> int:
    if rounds > most:
        raise OverflowError
    return rounds + 1


@compiled
def exact(size: float) -> None:
    if not abs(size) < EXACT:
        raise OverflowError


@by_types(exact)
def times(a: Any, b: Any) -> Any:
    def whole(a: Any, b: Any) -> Any:
        exact(float(a) * float(b))
        return a * b

    return whole if is_a(a, "Integer") and is_a(b, "Integer") else lambda a, b: a * b


@by_types(exact)
def power(a: Any, b: Any) -> Any:
    def whole(a: Any, b: Any) -> Any:
        exact(math.pow(float(a), float(b)) if b >= 0 else math.inf)
        return a**b

    def fractional(a: Any, b: Any) -> Any:
        result = math.pow(float(a), float(b))
        exact(result)
        return result

    return whole if is_a(a, "Integer") and is_a(b, "Integer") else fractional


@compiled
def shift(a: int, b: int) -> int:
    exact(float(a) * 2.0**b if b >= 0 else math.inf)
    return a << b


@by_types()
def total(values: Any) -> Any:
    """Whole numbers only, since Python adds fractions in a way that differs among its versions."""
    if is_a(getattr(values, "dtype", None), "Integer", "Boolean"):
        return lambda values: sum(values)
    return None


@by_types()
def as_tuple(values: Any) -> Any:
    """numba cannot make a tuple from a list, but for a key, the list will do."""
    return lambda values: values


STAND_INS = {id(sum): total, id(tuple): as_tuple}


@compiled
def salted(salt: int, place: Any) -> int:
    return int(np.int64(scramble(np.uint64(salt + place))))


@by_types(salted, scramble)
def key_of(value: Any, salt: Any, unused: Any) -> Any:
    """Each number times a random factor of its own, added up. The factors are worked out ahead."""

    def of_word(value: Any, salt: Any, unused: Any) -> Any:
        key = salted(salt, len(value))
        for letter in value:
            key = salted(key, ord(letter))
        return key

    def of_sequence(value: Any, salt: Any, unused: Any) -> Any:
        key = salted(salt, -len(value))
        for i in range(len(value)):
            key += key_of(value[i], salted(salt, i + 1), unused)
        return key

    def of_mixed_tuple(value: Any, salt: Any, unused: Any) -> Any:
        return key_of(value[0], salted(salt, 1), unused) + key_of(
            value[1:], salted(salt, 2), unused
        )

    if is_a(value, "Boolean", "Integer"):
        return lambda value, salt, unused: np.int64(value) * (salt | 1)
    if is_a(value, "Float"):
        return lambda value, salt, unused: salted(salt, np.float64(value).view(np.int64))
    if is_a(value, "UnicodeType", "StringLiteral"):
        return of_word
    if is_a(value, "UniTuple", "List", "Array"):
        return of_sequence
    if is_a(value, "Tuple") and len(value):
        return of_mixed_tuple
    raise RuntimeError(f"a fact of type {value} has no key")


@by_types(salted, key_of)
def keys_of(facts: Any, salt: Any, keys: Any) -> Any:
    """Write a key for each fact, and return 0 if there were as many as `keys` has room for."""

    def of_one(facts: Any, salt: Any, keys: Any) -> Any:
        keys[0] = key_of(facts, salted(salt, 0), keys)
        return len(keys) - 1

    def of_sequence(facts: Any, salt: Any, keys: Any) -> Any:
        for i in range(min(len(facts), len(keys))):
            keys[i] = key_of(facts[i], salted(salt, i), keys) + salted(salt, -i - 1)
        return len(keys) - len(facts)

    def of_mixed_tuple(facts: Any, salt: Any, keys: Any) -> Any:
        if len(keys) < 2:
            return -1
        keys[0] = key_of(facts[0], salted(salt, 0), keys) + salted(salt, -1)
        return keys_of(facts[1:], salted(salt, 1), keys[1:])

    if is_a(facts, "UniTuple", "List", "Array"):
        return of_sequence
    return of_mixed_tuple if is_a(facts, "Tuple") else of_one
