"""Turn the options that commands share into a setup or a run."""

import ast
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from qarcade.cli.output import note
from qarcade.core.errors import UserError
from qarcade.core.paths import default_saves
from qarcade.own.code import read_code
from qarcade.storage.choices import Choices
from qarcade.training.run import Run
from qarcade.training.setup import Setup

SPELLINGS = {"true": "True", "false": "False", "none": "None", "null": "None"}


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
        return self.saves_folder or default_saves()

    @property
    def settings(self) -> dict[str, str]:
        return dict(split_assignment(text, "--set") for text in self.assignments)

    @cached_property
    def choices(self) -> Choices:
        code = read_code(self.code) if self.code else None  # first, as it may register a task
        return Choices(
            self.game,
            self.preset,
            self.agent,
            self.settings,
            self.map_file,
            self.seed,
            env=dict(map(_env_option, self.env)),
            actions=self.actions.split(",") if self.actions else (),
            code=code,
        )

    def run(self) -> Run:
        """A new run, or the loaded one with the options applied."""
        run, notes = self.choices.load(self.load) if self.load else (Run(self.choices.setup()), [])
        for text in notes:
            note(text)
        warn_of_map(run.setup)
        return run

    def how_the_map_was_read(self, setup: Setup) -> str:
        """Nothing if no map was given."""
        maps = setup.game.maps
        return maps.describe(setup.layout) if self.map_file and maps and setup.layout else ""


def say_if_slow(setup: Setup) -> None:
    """Name the line of the user's code that keeps it from being compiled."""
    if setup.binding and setup.binding.slow_note:
        note(setup.binding.slow_note)


def warn_of_map(setup: Setup) -> None:
    if setup.game.maps and setup.layout and (warning := setup.game.maps.warn(setup.layout)):
        note(warning)


def split_assignment(text: str, option: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise UserError(f"{option} takes KEY=VALUE, not {text!r}")
    return key.strip().lower().replace("-", "_"), value


def _env_option(text: str) -> tuple[str, object]:
    """The key keeps its case, and the value is a Python literal, or else a word."""
    value = split_assignment(text, "--env")[1].strip()
    key = text.partition("=")[0].strip()
    try:
        return key, ast.literal_eval(SPELLINGS.get(value.lower(), value))
    except (ValueError, SyntaxError):
        return key, value
