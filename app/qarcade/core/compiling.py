"""Plain Python that numba turns into machine code.

`@compiled` marks a function that a `Kernel` may call. It stays an ordinary Python function, and
gives the same numbers either way. So a kernel can start at once, and take up its machine code when
that arrives.
"""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Generic, ParamSpec, TypeVar

from qarcade.core import compiler
from qarcade.core.machine_code import OPTIONS, Job

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

SMALL_JOB = 2000  # steps or states: plain Python is done with these before numba has loaded
PATIENCE_SECONDS = 0.4  # in plain Python, after which a kernel sends for its machine code
IS_OFF = os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"

_loading = threading.RLock()


def compiled_with(**options: Any) -> Callable[[F], F]:
    """Like `compiled`, with numba options of its own."""

    def mark(function: F) -> F:
        function.__dict__["numba_options"] = {**OPTIONS, "forceinline": True, **options}
        return function

    return mark


def compiled(function: F) -> F:
    return compiled_with()(function)


def compiled_as(teach_numba: Callable[[Any], object]) -> Callable[[F], F]:
    """Mark a function whose machine code is not made from its body, but by `teach_numba`."""

    def mark(function: F) -> F:
        function.__dict__["teach_numba"] = teach_numba
        return function

    return mark


@compiled
def natural(index: int) -> int:
    """The same index, now known not to be negative, which spares numba a check."""
    return index & 0xFFFFFFFF


class Kernel(Generic[P, T]):
    """A function that Python calls as machine code, with the GIL released.

    Every call must have arguments of the same types.
    """

    def __init__(self, function: Callable[P, T]) -> None:
        self.function = compiled(function)
        self._machine_code: Callable[P, T] | None = function if IS_OFF else None
        self._job: Job | None = None
        self._compiling: dict[bool, Future[str]] = {}  # by whether it is urgent
        self._seconds_in_python = 0.0

    @property
    def is_ready(self) -> bool:
        return self._machine_code is not None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run the machine code, after waiting for it if need be."""
        if self._machine_code is None:
            self.prepare(args)
        assert self._machine_code is not None
        return self._machine_code(*args, **kwargs)

    def at_once(self, *args: P.args, **kwargs: P.kwargs) -> T:
        """For small jobs: run the machine code if it is here, and otherwise plain Python."""
        if self._machine_code is None and self._seconds_in_python > PATIENCE_SECONDS:
            self._take_up_if_there(args)
        if self._machine_code is not None:
            return self._machine_code(*args, **kwargs)
        started = time.perf_counter()
        try:
            return self.function(*args, **kwargs)
        finally:
            self._seconds_in_python += time.perf_counter() - started

    def for_size(self, size: int) -> Callable[P, T]:
        """The quicker way to do a job of this many steps or states."""
        return self.at_once if size <= SMALL_JOB else self

    def prepare(self, args: tuple[Any, ...], urgent: bool = True) -> None:
        """Wait for the machine code for arguments like these. Other threads run meanwhile."""
        with _loading:
            compiling = self._send_for(args, urgent)
        if compiling:
            compiler.wait_for(compiling)
            with _loading:
                self._load()

    def _take_up_if_there(self, args: tuple[Any, ...]) -> None:
        if _loading.acquire(blocking=False):
            try:
                compiling = self._send_for(args, urgent=True)
                if compiling and compiling.done():
                    self._load()
            finally:
                _loading.release()

    def _send_for(self, args: tuple[Any, ...], urgent: bool) -> Future[str] | None:
        """Load the machine code from the cache, or return the compilation that will make it."""
        if self._machine_code is not None:
            return None
        if urgent not in self._compiling:
            self._job = self._job or Job.for_call(self.function, args)
            if self._job.is_done():
                self._load()
                return None
            self._compiling[urgent] = compiler.submit(self._job, urgent)
        return self._compiling[urgent]

    def _load(self) -> None:
        """If the other process failed, this compiles here, where the error can be seen."""
        if self._machine_code is None and self._job:
            self._machine_code = self._job.build()
