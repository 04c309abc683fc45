"""One compilation, and its place in the cache on disk. Only this imports numba."""

import hashlib
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from qarcade.core import paths
from qarcade.core.call_graph import fingerprint, teach_numba

# Without numba's runtime (_nrt) nothing can allocate, and arrays cost no reference counting.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
STALE_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Job:
    function: Callable[..., Any]
    types: tuple[Any, ...]  # numba's, of the arguments
    folder: Path
    as_pointer: bool  # to be called from other machine code, not from Python

    @classmethod
    def for_call(
        cls, function: Callable[..., Any], args: tuple[Any, ...], as_pointer: bool = False
    ) -> Self:
        """The folder is named after all that the code depends on: numba misses edits to callees."""
        import numba

        types = tuple(map(numba.typeof, args))
        toolchain = (sys.version, numba.__version__, numba.config.BOUNDSCHECK, as_pointer)
        name = _digest(f"{toolchain} {types} {fingerprint(function)}".encode())
        return cls(function, types, paths.cache_folder() / "code" / name, as_pointer)

    def is_done(self) -> bool:
        """False if it is new, cut short or damaged."""
        try:
            return (self.folder / "seal").read_bytes() == self._seal()
        except OSError:
            return False

    def build(self) -> Any:
        """Load the machine code, or compile it and keep it."""
        from filelock import FileLock

        with FileLock(self.folder.with_suffix(".lock")):
            if not self.is_done():
                self._clear()
            teach_numba(self.function)
            try:
                machine_code = self._compile()
            except (ImportError, AttributeError):  # it names a module or a class that has moved
                self._clear()
                machine_code = self._compile()
            (self.folder / "seal").write_bytes(self._seal())  # its date is that of the last use
        return machine_code

    def _compile(self) -> Any:
        import numba

        # numba keeps machine code beside the source file. A one-line file in our folder, which
        # calls the real function, gives it a path that is short enough for Windows.
        source, name = self.folder / "k.py", f"k{self.folder.name}"
        names = ", ".join(f"a{i}" for i in range(len(self.types)))
        text = f"def {name}({names}): return function({names})\n"
        if not source.exists():
            source.write_text(text)
        namespace: dict[str, Any] = {"__name__": __name__, "function": self.function}
        exec(compile(text, source, "exec"), namespace)
        if self.as_pointer:
            return numba.cfunc(numba.int64(*self.types), cache=True)(namespace[name])
        kernel = numba.njit(cache=True, nogil=True, no_cfunc_wrapper=True, **OPTIONS)
        dispatcher = kernel(namespace[name])
        dispatcher.compile(self.types)
        dispatcher.disable_compile()  # a stray type is an error, not a hidden wait
        return dispatcher

    def _seal(self) -> bytes:
        files = [self.folder / "k.py", *sorted(self.folder.glob("*/*.nb[ic]"))]
        stamp = f"{files[0].stat().st_mtime} {self.folder}".encode()
        return _digest(stamp + b"".join(file.read_bytes() for file in files)).encode()

    def _clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True, exist_ok=True)
        for seal in self.folder.parent.glob("*/seal"):
            with suppress(OSError):  # another copy of the program may be tidying too
                if time.time() - seal.stat().st_mtime > STALE_SECONDS:
                    shutil.rmtree(seal.parent)
                    seal.parent.with_suffix(".lock").unlink()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:14]
