"""Compile with numba once, and keep the result on disk.

`@compiled` marks a plain function that a `Kernel` may call. It stays an ordinary Python function,
so tests and debuggers can run it too. numba is imported only when a kernel first runs.
"""

import hashlib
import inspect
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

from qarcade.core import paths

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

# Without numba's runtime (_nrt) nothing can allocate, and arrays cost no reference counting.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
STALE_SECONDS = 7 * 24 * 3600

_unregistered: list[tuple[Callable[..., Any], dict[str, Any]]] = []
_one_at_a_time = threading.RLock()
_cached_only = ContextVar("cached_only", default=False)


class NotCompiledError(Exception):
    """A kernel would have had to be compiled inside `cached_only`."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder.name)
        self.is_mended = partial(_is_sealed, folder)


@contextmanager
def cached_only() -> Iterator[None]:
    token = _cached_only.set(True)
    try:
        yield
    finally:
        _cached_only.reset(token)


def compiled_with(**options: Any) -> Callable[[F], F]:
    """Like `compiled`, with numba options of its own."""

    def mark(function: F) -> F:
        _unregistered.append((function, {**OPTIONS, "forceinline": True, **options}))
        return function

    return mark


def compiled(function: F) -> F:
    return compiled_with()(function)


@compiled
def natural(index: int) -> int:
    """The same index, now known not to be negative, which spares numba a check."""
    return index & 0xFFFFFFFF


class Kernel(Generic[P, T]):
    """A function that Python calls as machine code, with the GIL released.

    `parts` are the functions that it was specialised with, and `variant` is whatever else tells
    it from its siblings. They name it, because numba confuses functions that share a name.
    """

    def __init__(
        self, function: Callable[P, T], parts: Iterable[Callable[..., Any]] = (), variant: str = ""
    ) -> None:
        self._parts = [function, *parts]
        identity = [f"{part.__module__}.{part.__qualname__}" for part in self._parts]
        self.name = f"{function.__name__}_{_digest([*identity, variant])}"
        self._function = function
        self._machine_code: Callable[P, T] | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        if self._machine_code is None:
            self.prepare(*args, **kwargs)
        assert self._machine_code is not None
        return self._machine_code(*args, **kwargs)

    @cached_property
    def folder(self) -> Path:
        """numba misses edits to callees, so the folder is named after the source around them."""
        sources = {Path(inspect.getfile(part)).parent for part in self._parts}
        sources |= {paths.PACKAGE / "core", paths.PACKAGE / "games"}
        toolchain = [sys.version, _numba_version(), str(paths.PACKAGE)]
        fingerprint = _digest([*toolchain, *map(_source_digest, sorted(sources))])
        return paths.cache_folder() / f"{self.name}-{fingerprint}"

    def prepare(self, *args: P.args, **kwargs: P.kwargs) -> None:
        """Load or compile the machine code for arguments like these."""
        import numba
        from filelock import FileLock
        from numba.extending import register_jitable

        with _one_at_a_time:
            if numba.config.DISABLE_JIT:
                self._machine_code = self._function
            if self._machine_code is not None:
                return
            while _unregistered:
                function, options = _unregistered.pop()
                register_jitable(**options)(function)
            self._function.__qualname__ = self.name
            if _cached_only.get() and not _is_sealed(self.folder):
                raise NotCompiledError(self.folder)
            with FileLock(self.folder.with_name(f"{self.name}.lock")):
                if not _is_sealed(self.folder):  # new, cut short or damaged: build it again
                    self._clear()
                usual_cache, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(self.folder)
                try:
                    dispatcher = numba.njit(cache=True, nogil=True, **OPTIONS)(self._function)
                finally:
                    numba.config.CACHE_DIR = usual_cache
                dispatcher.compile(tuple(numba.typeof(argument) for argument in args))
                dispatcher.disable_compile()  # a stray type is an error, not a hidden wait
                if dispatcher.stats.cache_misses:
                    (self.folder / "seal").write_text(_cache_digest(self.folder))
            self._machine_code = dispatcher

    def _clear(self) -> None:
        for folder in self.folder.parent.glob(f"{self.name}-*"):
            if folder == self.folder or time.time() - folder.stat().st_mtime > STALE_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def _digest(pieces: Iterable[str | bytes]) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece if isinstance(piece, bytes) else os.fsencode(piece))
    return digest.hexdigest()[:12]


@cache
def _numba_version() -> str:
    return version("numba")


@cache
def _source_digest(folder: Path) -> str:
    return _digest(file.read_bytes() for file in sorted(folder.glob("*.py")))


def _cache_digest(folder: Path) -> str:
    return _digest(file.read_bytes() for file in sorted(folder.glob("*/*.nb[ic]")))


def _is_sealed(folder: Path) -> bool:
    try:
        return (folder / "seal").read_bytes() == _cache_digest(folder).encode()
    except OSError:
        return False
