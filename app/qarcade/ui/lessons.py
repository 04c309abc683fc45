"""Lessons, as they are written in assets/lessons."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field

from qarcade.core.paths import ASSETS
from qarcade.core.settings import Value
from qarcade.training.run import Run
from qarcade.training.setup import Setup


@dataclass(frozen=True)
class Option:
    """One position of a lesson's knob."""

    label: str
    look_for: str
    speed: float
    preset: str | None = None
    agent: str | None = None
    settings: Mapping[str, Value] = field(default_factory=dict)
    map: str | None = None
    seed: int = 0
    keeps_agent: bool = False  # the first option's agent goes on, fully trained


@dataclass(frozen=True)
class Lesson:
    title: str
    teaser: str
    story: str
    moral: str
    game: str
    knob: str
    options: tuple[Option, ...]
    overlay: str = "Senses"
    metric: str = "Score"
    stepwise: bool = False  # opens paused, with each update's numbers on show

    def setup(self, option: Option) -> Setup:
        return Setup.choose(
            self.game, option.preset, option.agent, option.settings, option.map, option.seed
        )

    def start(self, option: Option) -> Run:
        if not option.keeps_agent:
            return Run(self.setup(option))
        run = Run(self.setup(self.options[0]))
        for _ in run.spend(run.setup.budget):
            pass
        run.change(self.setup(option))
        return run


def read_lessons() -> list[Lesson]:
    lessons = []
    for path in sorted((ASSETS / "lessons").glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        shared = data.pop("run")  # each option says only how it differs from this
        options = [
            Option(
                **shared
                | each
                | {"settings": shared.get("settings", {}) | each.get("settings", {})}
            )
            for each in data.pop("option")
        ]
        lessons.append(Lesson(options=tuple(options), **data))
    return lessons
