"""Starting, loading and saving runs from any screen, without ever freezing the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qarcade.core.errors import UserError
from qarcade.games import GAMES
from qarcade.own.code import Code
from qarcade.storage import autosave, catalog, saves
from qarcade.storage.hints import Hints
from qarcade.storage.lone_table import GameNeededError
from qarcade.storage.own_code import NeedsCodeError
from qarcade.storage.reading import expanded
from qarcade.storage.saves import Loaded
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.warmup import Report, warm_up
from qarcade.ui.dialogs.basic import Prompt
from qarcade.ui.dialogs.browser import Browser
from qarcade.ui.dialogs.code import ask_for_code
from qarcade.ui.renderers import look_of
from qarcade.ui.session import Session
from qarcade.ui.shell import Shell

Then = Callable[[Run], object]


def prepare(shell: Shell, setup: Setup, then: Callable[[], object]) -> None:
    """Go on at once if the agent can start as plain Python, and else once it is compiled."""
    if setup.agent.representation.starts_uncompiled:
        then()
    else:
        shell.work(f"Getting {setup.title} ready", partial(warm_up, setup), lambda _: then())


def adopt(shell: Shell, run: Run) -> Session:
    """Make a run its game's current one."""
    game = run.setup.game.name
    if game in shell.sessions:
        shell.sessions[game].replace(run)
    else:
        shell.sessions[game] = Session(run, shell.folder, shell.notify)
    return shell.sessions[game]


def load(
    shell: Shell,
    path: Path,
    game: str | None,
    then: Then,
    on_show: Setup | None = None,
    code: Code | None = None,
) -> None:
    """With a `game`, the agent must be of it. A bare table is read for the world `on_show`."""

    def job(report: Report) -> Loaded | UserError:
        try:
            loaded = read(path, game, on_show, code)
        except (GameNeededError, NeedsCodeError) as question:
            return question
        look_of(loaded.run.setup.game)
        return loaded

    def finish(result: Loaded | UserError) -> None:
        if isinstance(result, Loaded):
            prepare(shell, result.run.setup, partial(begin, result))
        elif not isinstance(result, NeedsCodeError):
            words = f"{path.name} does not say what it is for."
            ask_for_game(shell, words, lambda named: load(shell, path, named, then))
        elif code:
            raise UserError(f"{code.name} has no state function, which {path.name} needs")
        elif running := running_code(shell, path):
            load(shell, path, game, then, on_show, running)
        else:
            ask_for_code(shell, result, partial(load, shell, path, game, then, on_show))

    def begin(loaded: Loaded) -> None:
        then(loaded.run)
        if is_named_by_user(path):
            shell.saved_as[loaded.run.setup.title] = path
        if loaded.notes:
            shell.notify(f"Loaded: {'; '.join(loaded.notes)}.")

    shell.work(f"Loading {path.name}", job, finish)


def read(path: Path, game: str | None, on_show: Setup | None, code: Code | None) -> Loaded:
    entry = catalog.entry_of(saves.table_beside(path) or path)
    if on_show is None or entry is None or entry.game:
        return saves.load(path, game, hints=Hints(code=code))
    try:
        return saves.load(path, on_show.game.name, hints=Hints.like(on_show))
    except UserError as error:
        try:  # its columns may name another game
            return saves.load(path, game)
        except UserError:
            raise error from None


def running_code(shell: Shell, path: Path) -> Code | None:
    """The user's own save can go on with the file that is running, with no second question."""
    entry = catalog.entry_of(path)
    session = shell.sessions.get(entry.game) if entry else None
    code = session.setup.code if session else None
    is_own = path in shell.saved_as.values() or path.parent.name == autosave.FOLDER
    return code if entry and code and code.name == entry.code and is_own else None


def is_named_by_user(path: Path) -> bool:
    """Saving never suggests replacing a champion, an autosave or someone's bare table."""
    entry = catalog.entry_of(path)
    is_ours = path.parent == catalog.CHAMPIONS or path.parent.name == autosave.FOLDER
    return bool(entry and entry.game) and not is_ours


def ask_for_game(shell: Shell, why: str, use: Callable[[str], object]) -> None:
    words = f"{why} Type {', '.join(GAMES)}, or a Gymnasium task as in gym:Taxi-v4."
    shell.show(Prompt("Which game?", words, "", lambda name: use(name.strip()), "Open"))


def ask_to_load(shell: Shell, game: str | None, then: Then) -> None:
    session = shell.sessions.get(game or "")

    def use(path: Path) -> None:
        load(shell, path, game, then, session.setup if session else None)

    shell.show(Browser(shell, "Load an agent", catalog.AGENT_SUFFIXES, use, game=game))


def ask_to_save(shell: Shell, session: Session) -> None:
    setup = session.setup

    def save(path: Path) -> None:
        def job(report: Report) -> None:
            run = session.worker.submit(Run.duplicate).result()
            saves.save(run, saves.destination(path, run.setup))

        def finish(_: None) -> None:
            shell.saved_as[setup.title] = path
            shell.notify(f"Saved {path.name}")

        shell.write(path.name, job, finish)

    suffixes, suggestion = saves.suffixes_for(setup), suggestion_for(shell, setup)
    shell.show(Browser(shell, f"Save {setup.title}", suffixes, save, suggestion))


def suggestion_for(shell: Shell, setup: Setup) -> Path:
    """Where this agent was last saved or loaded, or else where `-s` pointed."""
    suffixes = saves.suffixes_for(setup)
    path = shell.saved_as.get(setup.title) or expanded(
        shell.save_paths.get(setup.game.name, shell.folder)
    )
    if path == shell.folder or path.is_dir():
        return path / (saves.stem_for(setup) + suffixes[0])
    return path if path.suffix.lower() in suffixes else path.with_suffix(suffixes[0])
