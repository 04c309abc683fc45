"""A tabular agent on disk: the CSV, which is the truth for values, and the rest as JSON."""

import base64
import binascii
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import numpy as np

from qarcade.agents.table import BLANK, TABLE, Table
from qarcade.core.errors import UserError
from qarcade.games import GAMES, find_game
from qarcade.games.game import Game, Preset
from qarcade.storage import atomic, run_state
from qarcade.storage.qtable import Contents, listed_states, read_table, recognise, write_table
from qarcade.storage.reading import naming, read_text
from qarcade.storage.run_state import Arrays, Facts
from qarcade.storage.sheet import Sheet
from qarcade.training.run import Run
from qarcade.training.setup import Setup, agents_for

TAIL = 200  # the CSV's last bytes are noted, to tell a cut from an edit


def write(run: Run) -> tuple[Iterator[bytes], Iterator[bytes]]:
    """The CSV and then the side file, which must be drawn in that order."""
    table, tail = cast(Table, run.q), bytearray()

    def main() -> Iterator[bytes]:
        for chunk in write_table(table, run.setup.senses):
            tail[:] = chunk[-TAIL:]
            yield chunk

    def side() -> Iterator[bytes]:
        facts, arrays = run_state.capture(run)
        rows = table.filled
        arrays |= {
            "states": table.states[rows],
            "visits": table.visits[rows],
            "notes": table.notes[rows],
        }
        facts |= {"values_digest": _digest(table), "last_line": tail.decode().splitlines()[-1]}
        yield json.dumps(facts, indent=1).removesuffix("\n}").encode() + b',\n "arrays": "'
        yield base64.b64encode(run_state.pack(arrays))
        yield b'"\n}\n'

    return main(), side()


def find_side(path: Path) -> Path | None:
    """A spreadsheet's *Save as* turns x.qtable into x.csv, and leaves the side file as it was."""
    names = [path, path.with_suffix(".qtable")] if path.suffix.lower() == ".csv" else [path]
    return next((side for name in names if (side := atomic.current_side(name)).is_file()), None)


def read_facts(side: Path) -> Facts:
    try:
        facts: Facts = json.loads(read_text(side))
    except json.JSONDecodeError as error:
        raise UserError(
            f"line {error.lineno}: damaged or cut off ({error.msg}); "
            "move this file away to load the table alone"
        ) from error
    except (RecursionError, ValueError) as error:
        raise UserError(f"this is not a side file of Q-Arcade ({error})") from error
    return facts


def read(path: Path, game: str | None, preset: str | None) -> tuple[Run, list[str]]:
    """`game` and `preset` help only to place a table that has no side file."""
    with naming(path):
        sheet = Sheet(read_text(path))
    if (side := find_side(path)) is None:
        with naming(path):
            return _read_alone(sheet, game, preset)
    with naming(side):
        facts = read_facts(side)
        run = Run(run_state.setup_from(facts))
        if not isinstance(run.q, Table):
            raise UserError("it describes a network, not a table")
        try:
            packed = base64.b64decode(run_state.entry(facts, "arrays", str))
        except (binascii.Error, ValueError) as error:
            raise UserError("its 'arrays' are missing or damaged") from error
        arrays = run_state.unpack(packed)
        run_state.restore(run, facts, arrays)
        saved = _saved_rows(run.setup, run.q, arrays)
    with naming(path):
        found = recognise(sheet, [run.setup.senses, *(each.senses for _, each in _presets(None))])
        if found is not None and found is not run.setup.senses and not found.headerless:
            raise UserError(f"its columns are not those of the preset that {side.name} names")
        contents = read_table(sheet, run.setup.senses)
        _check_not_cut(sheet, contents, saved, run.setup, str(facts.get("last_line")))
        run.q = _merged(saved, contents, run.setup, check_ceilings=True)
    edited = _digest(run.q) != facts.get("values_digest")
    return run, [f"{path.name} was edited after it was saved; the edited values are used"] * edited


def _presets(first: str | None) -> list[tuple[Game, Preset]]:
    games = [*([find_game(first)] if first else []), *GAMES.values()]
    return [(g, p) for g in games for p in g.presets if agents_for(p)[0].representation is TABLE]


def _read_alone(sheet: Sheet, game: str | None, preset: str | None) -> tuple[Run, list[str]]:
    known = sorted(_presets(game), key=lambda pair: pair[1].name != (preset or "").lower())
    senses = recognise(sheet, [each.senses for _, each in known])
    owner, chosen = next(pair for pair in known if pair[1].senses is senses)
    run = Run(Setup.choose(owner, chosen.name, settings={"epsilon": 0}))
    contents = read_table(sheet, chosen.senses)
    if not len(contents.states):
        raise UserError(f"line {sheet.head[-1].line}: no rows follow the header; is it cut off?")
    run.q = _merged(cast(Table, run.q), contents, run.setup, check_ceilings=False)
    note = f"no side file, so it is read as {owner.name} {chosen.name} with ε = 0"
    lacks_map = owner.maps and not chosen.layout and owner.maps.is_fixed(run.world)
    return run, [note + (", on a random map unless you give it its own" if lacks_map else "")]


def _saved_rows(setup: Setup, blank: Table, arrays: Arrays) -> Table:
    """The table's rows in their saved order, with their visits and notes but no values yet."""
    states = run_state.array(arrays, "states", np.int64, (None,), setup.senses.space.state_count)
    table = blank.with_states(states)
    if table.used[0] != len(states) + 1:
        raise UserError("its array 'states' repeats a state")
    shape, rows = (len(states), *table.notes.shape[1:]), table.filled
    table.visits[rows] = run_state.array(arrays, "visits", np.int64, shape[:2], run_state.MAX_COUNT)
    table.notes[rows] = notes = run_state.array(arrays, "notes", np.float32, shape)
    for at, name in enumerate(setup.agent.notes):
        if name.endswith("_row"):
            run_state.array({name: notes[..., at]}, name, np.float32, shape[:2], len(states) + 1)
    return table


def _check_not_cut(sheet: Sheet, found: Contents, saved: Table, setup: Setup, last: str) -> None:
    count, line = len(found.states), found.lines[-1] if len(found.lines) else 1
    if count < saved.used[0] - 1:
        listed = listed_states(saved, setup.senses)
        if np.array_equal(listed[:count], found.states):
            raise UserError(
                f"line {line}: the file is cut off after {count:,} of {len(listed):,} rows; "
                "if you removed them yourself, move its side file away"
            )
    ending = sheet.text[-TAIL:].rpartition("\n")[2]
    if ending and ending != last and last.startswith(ending):
        raise UserError(f"line {line}: the file is cut off in the middle of this line")


def _merged(saved: Table, contents: Contents, setup: Setup, check_ceilings: bool) -> Table:
    senses = setup.senses
    is_new = saved.rows_of(contents.states) == BLANK
    if senses.headerless:  # it lists every state, met or not
        is_new &= (contents.values != saved.values[BLANK]).any(axis=1)
    if check_ceilings and senses.ceilings:
        digits, ceilings = (
            senses.space.unpack(contents.states[is_new]),
            senses.ceilings(setup.values),
        )
        for fact, column in zip(senses.space.facts, digits.T, strict=True):
            if (
                fact.name in ceilings
                and (over := column + fact.low > int(ceilings[fact.name])).any()
            ):
                line, most = contents.lines[is_new][over][0], ceilings[fact.name]
                raise UserError(f"line {line}: impossible state, as {fact.name} is at most {most}")
    table = saved.with_more_states(contents.states[is_new]) if is_new.any() else saved
    rows = table.rows_of(contents.states)
    table.values[rows[rows != BLANK]] = contents.values[rows != BLANK]
    return table


def _digest(table: Table) -> str:
    return hashlib.sha256((table.values[table.filled] + 0).tobytes()).hexdigest()[:16]
