"""The command line. Each command imports what it needs when it runs, so `--help` is instant."""

import io
import os
import signal
import sys
import threading
from collections.abc import Sequence

import click

from qarcade.cli.commands import qarcade
from qarcade.core.errors import UserError, describe

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> None:
    # Nothing here multiplies large matrices, and starting BLAS's threads takes a while.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):  # a console that lacks α must not stop the program
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    usual_hook, sys.unraisablehook = sys.unraisablehook, repeat_lost_interrupt
    try:
        qarcade.main(arguments, standalone_mode=False)
    except click.Abort:
        sys.exit(INTERRUPTED)
    except click.ClickException as error:
        fail(" ".join(error.format_message().split()))
    except (UserError, OSError) as error:
        fail(describe(error))
    finally:
        sys.unraisablehook = usual_hook


def repeat_lost_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a callback from C, and the compiler makes many."""
    if lost.exc_type is KeyboardInterrupt:
        threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(lost)


def fail(message: str) -> None:
    click.echo(f"error: {message}", err=True)
    sys.exit(2)
