"""What happens to files that are dropped on the window."""

from functools import partial
from pathlib import Path

from qarcade.core.errors import UserError
from qarcade.games import GAMES
from qarcade.storage.maps import read_map
from qarcade.storage.marking import hand_ins
from qarcade.storage.reading import first_bytes, naming
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.ui import files
from qarcade.ui.dialogs.basic import Picker
from qarcade.ui.dialogs.ranking import rank
from qarcade.ui.panels.editor import announce
from qarcade.ui.renderers import LOOKS
from qarcade.ui.screens import lessons
from qarcade.ui.screens.game import GameScreen, open_run, open_session
from qarcade.ui.shell import Shell

MAP_ONLY, MAP_OR_TABLE = (".map", ".lay"), (".txt", ".csv")


def receive(shell: Shell, paths: list[Path]) -> None:
    screen = shell.screens[-1]
    on_show = screen.session.setup if isinstance(screen, GameScreen) else None

    def open_agent(path: Path, world: Setup | None) -> None:
        files.load(shell, path, None, partial(open_run, shell), world)

    def sort_out(found: dict[str, Path]) -> None:
        if len(found) > 1:
            rank(shell, found, on_show, open_agent)
        else:  # a table with its side file is one agent
            open_agent(next(iter(found.values())), on_show)

    path = paths[0]
    if len(paths) > 1 or is_folder(path):
        shell.work("Looking through the files", lambda _: hand_ins(paths), sort_out)
    elif path.suffix.lower() == ".py":
        offer_code(shell, path)
    elif path.suffix.lower() == ".toml":
        lessons.open_file(shell, path)
    elif is_map(path):
        if not screen.drop(path):
            open_map(shell, path)
    else:
        open_agent(path, on_show)


def offer_code(shell: Shell, path: Path) -> None:
    def offer() -> None:
        screen = shell.screens[-1]
        assert isinstance(screen, GameScreen)
        screen.code_file.offer(path)

    def begin(game: str) -> None:
        if game in shell.sessions:
            open_session(shell, shell.sessions[game])
        else:
            open_run(shell, Run(Setup.choose(game)))
        offer()

    if isinstance(shell.screens[-1], GameScreen):
        offer()
    else:
        games = {name: GAMES[name].challenge for name in LOOKS}
        shell.show(Picker(f"Which game is {path.name} for?", games, "", begin))


def is_folder(path: Path) -> bool:
    with naming(path):
        return path.is_dir()


def is_map(path: Path) -> bool:
    """Text is a map if it reads as one, or has no number in it to make it a table."""
    if path.suffix.lower() not in MAP_OR_TABLE:
        return path.suffix.lower() in MAP_ONLY
    try:
        read_map(path, GAMES[game_of_maps()])
    except UserError:
        with naming(path):
            return not set(first_bytes(path, 4096)) & set(b"0123456789")
    return True


def game_of_maps() -> str:
    return next(name for name, game in GAMES.items() if game.maps)


def open_map(shell: Shell, path: Path) -> None:
    """The agent that is being trained goes on there, or else a new one starts."""
    game = GAMES[game_of_maps()]
    layout, session = read_map(path, game), shell.sessions.get(game.name)
    if session:
        setup = session.setup.changed(layout=layout)
        session.change(setup)
        open_session(shell, session)
    else:
        setup = Setup.choose(game, layout=layout)
        files.prepare(shell, setup, lambda: open_run(shell, Run(setup)))
    announce(shell, setup)
