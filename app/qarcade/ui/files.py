"""Starting, loading and saving runs from any screen, without ever freezing the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qarcade.storage import saves
from qarcade.storage.catalog import AGENT_SUFFIXES, NETWORK_SUFFIX
from qarcade.storage.saves import Loaded
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.warmup import Report, compiled_elsewhere, warm_up
from qarcade.ui.dialogs.browser import Browser
from qarcade.ui.renderers import look_of
from qarcade.ui.session import Session
from qarcade.ui.shell import Shell


def prepare(shell: Shell, setup: Setup, then: Callable[[], object]) -> None:
    shell.work(f"Getting {setup.title} ready", partial(warm_up, setup), lambda _: then())


def adopt(shell: Shell, run: Run) -> Session:
    """Make a run its game's current one."""
    game = run.setup.game.name
    if game in shell.sessions:
        shell.sessions[game].replace(run)
    else:
        shell.sessions[game] = Session(run, shell.folder, shell.notify)
    return shell.sessions[game]


def load(shell: Shell, path: Path, game: str | None, then: Callable[[Run], object]) -> None:
    def job(report: Report) -> Loaded:
        loaded = compiled_elsewhere(saves.load, path, game, report=report)
        look_of(loaded.run.setup.game)
        warm_up(loaded.run.setup, report)
        return loaded

    def finish(loaded: Loaded) -> None:
        then(loaded.run)
        if loaded.notes:
            shell.notify(f"Loaded: {'; '.join(loaded.notes)}.")

    shell.work(f"Loading {path.name}", job, finish)


def ask_to_load(shell: Shell, game: str | None, then: Callable[[Run], object]) -> None:
    shell.show(
        Browser(shell, "Load an agent", AGENT_SUFFIXES, lambda path: load(shell, path, game, then))
    )


def ask_to_save(shell: Shell, session: Session) -> None:
    setup = session.setup
    suffix = saves.suffix_for(setup)
    suggestion = shell.folder / (saves.stem_for(setup) + suffix)
    if given := shell.save_paths.get(setup.game.name):
        suggestion = (
            Path(given) / suggestion.name
            if Path(given).is_dir()
            else Path(given).with_suffix(suffix)
        )

    def save(path: Path) -> None:
        def job(report: Report) -> None:
            run = session.worker.submit(Run.duplicate).result()
            saves.save(run, saves.destination(path, run.setup))

        shell.write(path.name, job, lambda _: shell.notify(f"Saved {path.name}"))

    suffixes = (suffix,) if suffix == NETWORK_SUFFIX else (suffix, ".csv")
    shell.show(Browser(shell, f"Save {setup.title}", suffixes, save, suggestion))
