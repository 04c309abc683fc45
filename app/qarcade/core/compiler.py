"""Compiling holds the GIL and swallows Ctrl-C, so it is done in another process.

That process only fills the cache. It is a plain subprocess, since `multiprocessing` would import
the user's own script again.
"""

import atexit
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from concurrent import futures
from concurrent.futures import Future
from contextlib import suppress
from functools import cache

from qarcade.core.machine_code import Job

IDLE_SECONDS = 30  # then the process ends, and gives back its memory
Jobs = queue.SimpleQueue[tuple[Job, Future[str]]]


def submit(job: Job, urgent: bool) -> Future[str]:
    """The future's result is the error's text, or nothing. What is not urgent has low priority."""
    future: Future[str] = Future()
    _queue(urgent, os.getpid()).put((job, future))
    return future


def wait_for(future: Future[str]) -> str:
    while not future.done():  # in short waits, or Windows would not notice Ctrl-C
        futures.wait([future], 0.1)
    return future.result()


@cache
def _queue(urgent: bool, process_id: int) -> Jobs:
    jobs = Jobs()
    threading.Thread(target=_hand_out, args=(jobs, urgent), name="compiler", daemon=True).start()
    return jobs


def _hand_out(jobs: Jobs, urgent: bool) -> None:
    import cloudpickle  # unlike pickle, it can send the functions that factories make

    child = None
    while True:
        try:
            job, future = jobs.get(timeout=IDLE_SECONDS if child else None)
        except queue.Empty:
            _stop(child)
            child = None
            continue
        try:
            child = child or _start(urgent)
            assert child.stdin and child.stdout
            child.stdin.write(pickle.dumps(cloudpickle.dumps(job)))
            child.stdin.flush()
            future.set_result(pickle.load(child.stdout))
        except Exception as error:
            _stop(child)
            child = None
            future.set_result(repr(error))


def _start(urgent: bool) -> subprocess.Popen[bytes]:
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | (0 if urgent else subprocess.IDLE_PRIORITY_CLASS)
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        creationflags=flags,
    )
    if sys.platform != "win32" and not urgent:
        os.setpriority(os.PRIO_PROCESS, child.pid, 19)
    atexit.register(child.kill)
    return child


def _stop(child: subprocess.Popen[bytes] | None) -> None:
    if child:
        child.kill()
        with suppress(OSError):
            child.communicate()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        sent, failure = pickle.load(sys.stdin.buffer), ""
        try:
            pickle.loads(sent).build()
        except Exception as error:
            failure = str(error) or repr(error)
        pickle.dump(failure, answers)
        answers.flush()


if __name__ == "__main__":
    _serve()
