"""Turn the options that commands share into a setup or a run."""

from dataclasses import dataclass
from pathlib import Path

import click

from qarcade.core.errors import UserError
from qarcade.core.paths import default_saves
from qarcade.games import find_game
from qarcade.storage import saves
from qarcade.storage.maps import read_optional_map
from qarcade.training.run import Run
from qarcade.training.setup import Setup


@dataclass(frozen=True)
class Request:
    game: str | None
    preset: str | None = None
    agent: str | None = None
    assignments: tuple[str, ...] = ()
    map_file: Path | None = None
    seed: int | None = None
    load: Path | None = None
    saves_folder: Path | None = None
    code: Path | None = None
    env: tuple[str, ...] = ()
    actions: str | None = None

    @property
    def folder(self) -> Path:
        return (self.saves_folder or default_saves()).expanduser()

    @property
    def settings(self) -> dict[str, str]:
        return dict(split_assignment(text, "--set") for text in self.assignments)

    def run(self) -> Run:
        """A new run, or the loaded one with the options applied."""
        if self.load is None:
            if self.game is None:
                raise UserError("those options need a game, as in: watch snake --preset space")
            game = find_game(self.game)
            layout = read_optional_map(self.map_file, game)
            return Run(
                Setup.choose(game, self.preset, self.agent, self.settings, layout, self.seed or 0)
            )
        run, notes = saves.load(self.load, self.game and find_game(self.game).name, self.preset)
        run = run.relaunched(self.agent, self.seed)
        run.change(
            run.setup.changed(self.settings, read_optional_map(self.map_file, run.setup.game))
        )
        for note in notes:
            click.echo(f"note: {note}", err=True)
        return run


def split_assignment(text: str, option: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise UserError(f"{option} takes KEY=VALUE, not {text!r}")
    return key.strip().lower().replace("-", "_"), value
