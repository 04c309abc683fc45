"""A table with no side file: find out which task it is for, and read it for that task."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from qarcade.agents.table import TABLE
from qarcade.core.errors import UserError
from qarcade.games import GAMES, find_game
from qarcade.games.game import Preset
from qarcade.storage import archive, bare_table, qtable, table_save
from qarcade.storage.hints import Hints
from qarcade.storage.numbering import MAX_DISCRETE, layout_of, numbering_of
from qarcade.storage.placing import check_whole, place
from qarcade.storage.reading import first_bytes
from qarcade.storage.sheet import Sheet
from qarcade.training.run import Run
from qarcade.training.setup import Setup, agents_for

Source = Sheet | NDArray[Any] | Path  # a path is JSON, which is read once the actions are known
UNREADABLE = {
    b"\x80": "this is a pickle, which could run code: save the table with numpy.save, or as CSV",
    b"PK\x03\x04": "this is a zip file or a workbook: unpack it, or save the table as CSV",
}


class GameNeededError(UserError):
    """The table does not say which game it is for."""


def read(path: Path, game: str | None, preset: str | None, hints: Hints) -> tuple[Run, list[str]]:
    source, candidates = _source_of(path), _candidates(game, preset or hints.preset, hints)
    if isinstance(source, Sheet) and (named := _named_by_header(source, candidates)):
        run, notes = _new_run(named, hints), []
        contents = qtable.read_named(source, named.senses.space)
        if not len(contents.states):
            raise UserError(
                f"line {source.head[-1].line}: no rows follow the header; is it cut off?"
            )
        table_save.fill(run, contents, lists_all=False)
    else:
        run, notes = _read_unnamed(source, candidates, game, preset, hints)
    setup, maps = run.setup, run.setup.game.maps
    note = f"no side file, so it is read as {setup.game.name} {setup.preset.name} with ε = 0"
    if maps and not setup.layout and maps.is_fixed(run.world):
        note += ", on a random map unless you give it its own"
    return run, [note, *notes]


def _read_unnamed(
    source: Source, candidates: list[Setup], game: str | None, preset: str | None, hints: Hints
) -> tuple[Run, list[str]]:
    """It is of the preset that was asked for, or of one that is always saved with no header."""
    asked = candidates[:1] if game else []
    headerless = [
        each for each in candidates if layout_of(each).headerless and not (game and preset)
    ]
    errors = []
    for setup in [
        *asked,
        *(each for each in headerless if not asked or each.game is asked[0].game),
    ]:
        try:
            run = _new_run(setup, hints)
            return run, _read_bare(run, source, hints)
        except UserError as error:
            errors.append(error)
    if isinstance(source, Sheet):
        for setup in candidates:
            qtable.check_no_column_is_missing(source, setup.senses.space)
    if game:
        raise errors[0]
    raise GameNeededError(f"{errors[0]}. If it is for another game, name that game")


def _source_of(path: Path) -> Source:
    if archive.is_archive(path):
        arrays = list(archive.read(path)[1].values())
        if len(arrays) != 1:
            raise UserError("this is neither a network saved by Q-Arcade nor a single array")
        return arrays[0]
    if bare_table.is_npy(path):
        array = bare_table.load_npy(path)
        return table_save.sheet_of_records(array) if array.dtype.names else array
    for start, reason in UNREADABLE.items():
        if first_bytes(path).startswith(start):
            raise UserError(reason)
    return path if bare_table.is_json(path) else Sheet.of_file(path)


def _candidates(game: str | None, preset: str | None, hints: Hints) -> list[Setup]:
    """Every preset that can learn with a table: first the one asked for, then its game's."""
    asked = [find_game(game, hints.env)] if game else []
    return [
        Setup.choose(each, choice.name, _table_rule(choice))
        for each in dict.fromkeys([*asked, *GAMES.values()])
        for choice in sorted(each.presets, key=lambda one: one.name != (preset or "").lower())
        if _table_rule(choice)
    ]


def _table_rule(preset: Preset) -> str | None:
    return next((rule.name for rule in agents_for(preset) if rule.representation is TABLE), None)


def _named_by_header(sheet: Sheet, candidates: list[Setup]) -> Setup | None:
    """A table whose one fact is the state's number is left to the reader of bare tables."""
    named = [each for each in candidates if qtable.find_header(sheet, each.senses.space)]
    named = [each for each in named if len(each.senses.space.facts) > 1 or each.game.name in GAMES]
    return max(named, key=lambda each: len(each.senses.space.facts), default=None)


def _new_run(setup: Setup, hints: Hints) -> Run:
    settings = {name: value for name, value in hints.settings.items() if name in setup.values}
    layout = hints.layout if setup.game.maps else None
    return Run(replace(setup, seed=hints.seed).changed({**settings, "epsilon": 0}, layout))


def _read_bare(run: Run, source: Source, hints: Hints) -> list[str]:
    setup = run.setup
    space, numbering = setup.senses.space, numbering_of(setup)
    if numbering is None:
        names = ", ".join([*(fact.name for fact in space.facts), *space.actions])
        raise UserError(
            f"the states of {setup.title} are not numbered, so its table needs the columns {names}"
        )
    if isinstance(source, Sheet):
        axes = len(numbering.grid or numbering.shape)
        most_rows = max(numbering.states.size, MAX_DISCRETE)
        bare = bare_table.from_sheet(source, space.actions, axes, most_rows)
    elif isinstance(source, Path):
        bare = bare_table.from_json(source, space.actions)
    else:
        bare = bare_table.from_array(source)
    missing = check_whole(bare, setup, numbering)
    contents, notes = place(bare, setup, numbering, hints.actions)
    table_save.fill(run, contents, lists_all=len(contents.states) >= numbering.states.size)
    return notes + missing
