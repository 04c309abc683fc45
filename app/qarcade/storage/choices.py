"""What a user chose, on the command line or in Python, made into a setup or a run."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from qarcade.core.errors import UserError
from qarcade.core.settings import Value
from qarcade.games import find_game
from qarcade.games.game import Game
from qarcade.own.code import Code
from qarcade.storage import saves
from qarcade.storage.hints import Hints
from qarcade.storage.maps import read_optional_map
from qarcade.storage.saves import Loaded
from qarcade.training.run import Run
from qarcade.training.setup import Setup


@dataclass(frozen=True)
class Choices:
    """None stands for the default, or for what a loaded agent was saved with."""

    game: str | Game | None
    preset: str | None = None
    agent: str | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    map_file: str | os.PathLike[str] | list[str] | None = None
    seed: int | None = None
    env: Mapping[str, Any] = field(default_factory=dict)
    actions: Sequence[str] = ()
    code: Code | None = None

    def found_game(self) -> Game:
        if self.game is None:
            raise UserError("those options need a game, as in: watch snake --preset space")
        return find_game(self.game, self.env) if isinstance(self.game, str) else self.game

    def world(self) -> dict[str, Any]:
        """What `Setup.choose` takes after the settings."""
        return {
            "layout": read_optional_map(self.map_file, self.found_game()),
            "seed": self.seed or 0,
            "code": self.code,
        }

    def setup(self) -> Setup:
        game = self.found_game()
        return Setup.choose(game, self.preset, self.agent, self.settings, **self.world())

    def load(self, path: Path) -> Loaded:
        """A saved run, going on under these choices."""
        game = None if self.game is None else self.found_game()
        hints = Hints(
            code=self.code,
            env=self.env,
            task=self.game if isinstance(self.game, Game) else None,
            game=game,
            settings=self.settings,
            layout=read_optional_map(self.map_file, game) if game else None,
            actions=tuple(self.actions),
        )
        run, notes = saves.load(path, game.name if game else None, self.preset, hints)
        run = run.relaunched(self.agent, self.seed)
        change(run, self.settings, self.map_file)
        return Loaded(run, notes)


def change(
    run: Run, settings: Mapping[str, object], map_file: str | os.PathLike[str] | list[str] | None
) -> None:
    setup = run.setup.changed(settings, read_optional_map(map_file, run.setup.game))
    run.change(setup, given=[name.strip().lower() for name in settings])


def changed_rules(setup: Setup) -> dict[str, Value]:
    """How its world differs from the preset's own, which a score must be read with."""
    of_world = Hints.like(setup).settings
    changed = {key: value for key, value in setup.values.items() if key in of_world}
    changed = {key: value for key, value in changed.items() if value != setup.defaults[key]}
    if setup.preset.layout and setup.layout != Setup.choose(setup.game, setup.preset.name).layout:
        changed["map"] = "/".join((setup.layout or "random").splitlines())
    return {**changed, **setup.game.options}
