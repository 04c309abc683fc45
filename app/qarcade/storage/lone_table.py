"""A table with no side file: find out which task it is for, and read it for that task."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from qarcade.core.errors import UserError
from qarcade.games import GAMES, find_game
from qarcade.games.game import Game
from qarcade.own.code import Code
from qarcade.storage import archive, bare_json, bare_table, bare_text, qtable, table_save
from qarcade.storage.formats import FORMATS, format_of
from qarcade.storage.hints import Hints
from qarcade.storage.numbering import MAX_DISCRETE, layout_of, numbering_of
from qarcade.storage.placing import check_whole, place
from qarcade.storage.reading import first_bytes
from qarcade.storage.sheet import Sheet
from qarcade.training.pairing import agents_for
from qarcade.training.run import Run
from qarcade.training.setup import Setup

Source = Sheet | NDArray[Any] | Path  # a path is JSON, which is read once the actions are known
NO_SIDE_FILE = "no side file"
UNREADABLE = {
    b"\x80": "this is a pickle, which could run code: save the table with numpy.save, or as CSV",
    b"PK\x03\x04": "this is a zip file or a workbook: unpack it, or save the table as CSV",
}


class GameNeededError(UserError):
    """The table does not say which game it is for."""


def read(path: Path, game: str | None, preset: str | None, hints: Hints) -> tuple[Run, list[str]]:
    source, candidates = _source_of(path), _candidates(game, preset or hints.preset, hints)
    if isinstance(source, Sheet) and (named := _named_by_header(source, candidates)):
        run, notes = _read_named(source, named, hints), list[str]()
    else:
        run, notes = _read_unnamed(source, candidates, game, preset, hints)
    setup, maps = run.setup, run.setup.game.maps
    note = f"{NO_SIDE_FILE}, so it is read as {setup.title} with ε = 0"
    if maps and not setup.layout and maps.is_fixed(run.world):
        note += ", on a random map unless you give it its own"
    return run, [note, *notes]


def _read_named(sheet: Sheet, setup: Setup, hints: Hints) -> Run:
    run, read_csv = _new_run(setup, hints), format_of(setup).read_csv
    assert read_csv
    if len(sheet.head) < 2:
        raise UserError(f"line {sheet.head[-1].line}: no rows follow the header; is it cut off?")
    read_csv(run, sheet, {})
    return run


def _read_unnamed(
    source: Source, candidates: list[Setup], game: str | None, preset: str | None, hints: Hints
) -> tuple[Run, list[str]]:
    """It is of the preset that was asked for, or of one that is always saved with no header."""
    tabular = [each for each in candidates if format_of(each).listing]
    likely = [each for each in tabular if layout_of(each).headerless]
    if game:
        own = [each for each in likely if each.game is candidates[0].game and not preset]
        likely = [*tabular[:1], *own]
    if not likely:
        raise UserError(f"no header names the columns of {candidates[0].title}")
    errors = []
    for setup in likely:
        try:
            run = _new_run(setup, hints)
            return run, _read_bare(run, source, hints)
        except UserError as error:
            errors.append(error)
    if isinstance(source, Sheet):
        for setup in tabular:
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
    return path if bare_json.is_json(path) else Sheet.of_file(path)


def _candidates(game: str | None, preset: str | None, hints: Hints) -> list[Setup]:
    """Each preset, with each kind of CSV: first the preset asked for, then the rest of its game."""
    asked = [hints.game or find_game(game, hints.env)] if game else []
    if asked and hints.code:
        return _with_code(Setup.choose(asked[0], preset), hints.code)
    setups = [setup for each in dict.fromkeys([*asked, *GAMES.values()]) for setup in _kinds(each)]
    is_asked = [
        each.game in asked and each.preset.name == (preset or "").lower() for each in setups
    ]
    return [*compress(setups, is_asked), *setups]


def _with_code(setup: Setup, code: Code) -> list[Setup]:
    """The first is a table. The user's code may not fit the other kinds."""
    kinds = [each for each in _kinds(setup.game) if each.preset is setup.preset] or [setup]
    setups = [kinds[0].with_code(code)]
    with suppress(UserError):
        for other in (each.with_code(code) for each in kinds[1:]):
            other.new_mind()  # which fits the code to the rule, or raises
            setups.append(other)
    return setups


@lru_cache(maxsize=16)
def _kinds(game: Game) -> list[Setup]:
    setups = []
    for preset in game.presets:
        rules = {rule.representation.name: rule for rule in reversed(agents_for(preset))}
        saved_as_csv = [rules[name] for name in FORMATS if name in rules and FORMATS[name].read_csv]
        setups += [Setup.choose(game, preset.name, rule.name) for rule in saved_as_csv]
    return setups


def _named_by_header(sheet: Sheet, candidates: list[Setup]) -> Setup | None:
    """A table whose one fact is the state's number is left to the reader of bare tables."""
    best, most = None, 0
    for setup in candidates:
        columns = format_of(setup).columns(setup.senses.space)
        count = len(columns.facts)
        is_better = count > most and (
            count > 1 or setup.game.name in GAMES or not numbering_of(setup)
        )
        if is_better and qtable.find_header(sheet, columns):
            best, most = setup, count
    return best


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
        bare = bare_text.from_sheet(source, space.actions, axes, most_rows)
    elif isinstance(source, Path):
        bare = bare_json.from_json(source, space.actions)
    else:
        bare = bare_table.from_array(source)
    missing = check_whole(bare, setup, numbering)
    contents, notes = place(bare, setup, numbering, hints.actions)
    table_save.fill(run, contents, lists_all=len(contents.states) >= numbering.states.size)
    return notes + missing
