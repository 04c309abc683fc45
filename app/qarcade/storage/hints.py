"""What a user has said about a file, beyond what the file says itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from qarcade.core.record import settings_of
from qarcade.games.game import Game
from qarcade.own.code import Code
from qarcade.training.setup import Setup


@dataclass(frozen=True)
class Hints:
    code: Code | None = None  # a save names its code, but never holds it
    env: Mapping[str, Any] = field(default_factory=dict)  # in place of the saved options
    task: Game | None = None  # in place of the one that the save names
    # A table that comes alone is read for the world that the rest describe.
    game: Game | None = None
    preset: str | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    layout: str | None = None
    seed: int = 0  # picks the map, where it is a random one
    actions: tuple[str, ...] = ()  # the order of its columns, if it does not name them

    @classmethod
    def like(cls, setup: Setup) -> "Hints":
        """For a table that is meant for the world of this setup."""
        of_world = settings_of(setup.world_kind)
        settings = {name: value for name, value in setup.values.items() if name in of_world}
        return cls(
            game=setup.game,
            preset=setup.preset.name,
            settings=settings,
            layout=setup.layout,
            seed=setup.seed,
        )


NO_HINTS = Hints()
