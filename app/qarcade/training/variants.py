"""The setups that a comparison sets side by side: one for each value, or each pair of values."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from qarcade.core.errors import UserError
from qarcade.core.record import Floats
from qarcade.core.settings import Value, show
from qarcade.games import find_game
from qarcade.games.game import Game
from qarcade.training.measures import Band
from qarcade.training.setup import Setup

Cell = Value | tuple[Value, ...]  # the value that was varied or, in a grid, the pair of them
NAMES = ("agent", "preset")  # these can be varied like settings
MAX_KEYS, MAX_VALUES = 2, 12


@dataclass(frozen=True)
class Variants:
    keys: tuple[str, ...]
    setups: Mapping[Cell, Setup]

    @property
    def first(self) -> Setup:
        return next(iter(self.setups.values()))

    @property
    def is_grid(self) -> bool:
        return len(self.keys) > 1

    @property
    def axes(self) -> list[list[Value]]:
        """The values of each key, in the order given."""
        columns = zip(*map(values_of, self.setups), strict=True)
        return [list(dict.fromkeys(column)) for column in columns]

    def label(self, cell: Cell) -> str:
        return ", ".join(
            show(value) if key in NAMES else f"{key} = {show(value)}"
            for key, value in zip(self.keys, values_of(cell), strict=True)
        )

    def as_grid(self, bands: Mapping[Cell, Band]) -> Floats:
        """The means by [first key, second key], with NaN where there is none yet."""
        means = [float(bands[cell].mean) if cell in bands else np.nan for cell in self.setups]
        return np.reshape(means, [len(axis) for axis in self.axes])

    def other_differences(self) -> list[str]:
        """Settings that were not varied, but differ because rules and presets have defaults."""
        setups = self.setups.values()
        return [
            name
            for name in self.first.values
            if name not in self.keys
            and len({setup.values[name] for setup in setups if name in setup.values}) > 1
        ]


def values_of(cell: Cell) -> tuple[Value, ...]:
    return cell if isinstance(cell, tuple) else (cell,)


def vary(
    game: Game | str,
    varied: Mapping[str, Sequence[object]],
    preset: str | None = None,
    agent: str | None = None,
    settings: Mapping[str, object] | None = None,
    **rest: Any,
) -> Variants:
    """`varied` has the values of one key or two. The rest is held, as `Setup.choose` takes it."""
    game = find_game(game) if isinstance(game, str) else game
    keys = tuple(map(_plain, varied))
    held = {_plain(name): value for name, value in (settings or {}).items()}
    _check(keys, list(varied.values()), {"agent": agent, "preset": preset, **held})
    if "agent" in keys:  # left to itself, a rule might pick a preset with other senses
        preset = preset or game.presets[0].name

    wanted = [dict(zip(keys, each, strict=True)) for each in itertools.product(*varied.values())]
    bare = []
    for each in wanted:
        names = {"preset": preset, "agent": agent}
        names |= {key: str(each.pop(key)).strip() for key in NAMES if key in each}
        bare.append(Setup.choose(game, names["preset"], names["agent"], **rest))

    known = {name for setup in bare for name in setup.declared}
    setups: dict[Cell, Setup] = {}
    for setup, own in zip(bare, wanted, strict=True):
        # A held setting may suit only some of the rules. One that suits none is a mistake.
        suited = {name: held[name] for name in held if name in setup.declared or name not in known}
        setup = setup.changed(suited | own, rest.get("layout") or setup.preset.layout)
        values = {**setup.values, "agent": setup.agent.name, "preset": setup.preset.name}
        cell = tuple(values[key] for key in keys)
        setups[cell if len(cell) > 1 else cell[0]] = setup
    if len(setups) < len(wanted):
        raise UserError(f"a value of {' or '.join(keys)} is listed twice")
    return Variants(keys, setups)


def split_values(text: str) -> list[str]:
    return [value.strip() for value in text.split(",") if value.strip()]


def _plain(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def _check(
    keys: Sequence[str], lists: Sequence[Sequence[object]], held: Mapping[str, object]
) -> None:
    if not 1 <= len(keys) <= MAX_KEYS:
        raise UserError(f"vary one thing, or two for a grid, not {len(keys)}")
    for key, values in zip(keys, lists, strict=True):
        if isinstance(values, str) or not hasattr(values, "__len__"):
            raise UserError(f"give the values of {key} as a list")
        if not 1 <= len(values) <= MAX_VALUES:
            raise UserError(f"compare 1 to {MAX_VALUES} values of {key}, not {len(values)}")
        if held.get(key) is not None:
            raise UserError(f"{key} cannot be both varied and held at {held[key]}")
