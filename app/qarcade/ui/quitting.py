"""Closing the window saves everything first, and asks if that fails."""

from collections.abc import Callable

from qarcade.core.errors import UserError, describe
from qarcade.storage import saves
from qarcade.training.warmup import Report
from qarcade.ui.dialogs.basic import Message
from qarcade.ui.shell import Shell


def save_and_quit(shell: Shell, leave: Callable[[], object]) -> None:
    shell.close_dialogs()
    shell.go_home()
    pending = [future for each in shell.sessions.values() for future in each.autosave_now()]

    def save_all(report: Report) -> str:
        """Return what went wrong, if anything."""
        try:
            for game, given in shell.save_paths.items():
                if game in shell.sessions:
                    run = shell.sessions[game].worker.copy
                    saves.save(run, saves.destination(given, run.setup))
            for future in pending:
                future.result()
        except UserError as error:
            return describe(error)
        return ""

    def finish(failure: str) -> None:
        if failure:
            words = f"{failure}\nCancel, and use Save to keep your training somewhere else."
            shell.show(Message("The training could not be saved", words, "Quit anyway", leave))
        else:
            leave()

    shell.write("before quitting", save_all, finish)
