"""Score a class's hand-ins under one set of rules, on the same games."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, fields, replace
from pathlib import Path

from qarcade.core.errors import UserError, describe
from qarcade.core.record import settings_of
from qarcade.own.code import Code
from qarcade.storage import backups, saves
from qarcade.storage.catalog import entry_of
from qarcade.storage.choices import Choices
from qarcade.storage.csv_text import as_text
from qarcade.storage.hints import Hints
from qarcade.storage.lone_table import NO_SIDE_FILE
from qarcade.storage.reading import followed, make_writable_folder, naming
from qarcade.training import evaluation, solver
from qarcade.training.run import Run
from qarcade.training.setup import Setup

MOST_GAMES = 5000  # for each file, unless more are asked for
MAX_FILES = 10_000
CLUTTER = re.compile(r"^\.|^__MACOSX$|^__pycache__$|^(Thumbs\.db|desktop\.ini)$|\.backup-\d+\.")


@dataclass(frozen=True)
class Mark:
    file: str
    mean_return: float | None = None
    std_return: float | None = None
    win_rate: float | None = None
    mean_score: float | None = None
    wrong_states: int | None = None  # where its move is not a best one; None with no optimum
    error: str | None = None
    note: str | None = None  # what had to be assumed in reading it


def hand_ins(paths: Iterable[Path]) -> dict[str, Path]:
    """The files, and those in and under the folders, each by a short name that is its alone."""
    found: dict[Path, str] = {}
    for given in paths:
        with naming(given):
            given.stat()
            for path in sorted(given.rglob("*")) if given.is_dir() else [given]:
                name = path.relative_to(given if given.is_dir() else given.parent)
                is_clutter = path != given and any(map(CLUTTER.search, name.parts))
                if not is_clutter and not path.is_dir():
                    found.setdefault(saves.table_beside(path) or path, name.as_posix())
                if len(found) > MAX_FILES:
                    raise UserError(f"it holds more than the limit of {MAX_FILES:,} files")
    if not found:
        raise UserError("there are no files to mark")
    names = {path: Path(name).with_name(path.name).as_posix() for path, name in found.items()}
    uses = Counter(names.values())
    return {name if uses[name] == 1 else str(path): path for path, name in names.items()}


def task_for(choices: Choices, paths: Iterable[Path]) -> Setup:
    """With no preset chosen, that of most files. One that names none counts for the first."""
    game = choices.found_game()
    names = [preset.name for preset in game.presets]
    entries = filter(None, map(entry_of, paths))
    votes = Counter(entry.preset or names[0] for entry in entries if entry.game in ("", game.name))
    return replace(choices, preset=choices.preset or max(names, key=votes.__getitem__)).setup()


def games_for(task: Setup, episodes: object = None) -> int:
    usual = min(task.preset.test_episodes, MOST_GAMES)
    return usual if episodes is None else int(evaluation.EPISODES.parse(episodes))


def mark(
    task: Setup,
    files: dict[str, Path],
    episodes: object = None,
    actions: Sequence[str] = (),
    on_progress: Callable[[float], object] | None = None,
) -> list[Mark]:
    """Best first, and broken files last. The task's seed picks the games."""
    marker, marks = _Marker(task, games_for(task, episodes), tuple(actions)), []
    for name, path in files.items():
        try:
            marks.append(marker.mark(name, path))
        except Exception as error:  # whatever is wrong with one file must not stop the rest
            marks.append(Mark(name, error=describe(error).removeprefix(f"{path}: ")))
        if on_progress:
            on_progress(len(marks) / len(files))
    return sorted(marks, key=lambda row: math.inf if row.mean_return is None else -row.mean_return)


def ranks(marks: Sequence[Mark]) -> list[int]:
    """Equal returns share a place."""
    returns = [row.mean_return for row in marks]
    return [1 + returns.index(each) for each in returns]


def write_csv(marks: Sequence[Mark], path: Path) -> None:
    rows = [[field.name for field in fields(Mark)], *map(astuple, marks)]
    text = "".join(",".join(map(_cell, row)) + "\n" for row in rows)
    make_writable_folder(path.parent)
    with naming(path):
        encoding = "utf-8" if text.isascii() else "utf-8-sig"  # Excel needs the mark for accents
        backups.replace(followed(path), [text.encode(encoding, "replace")])


def _cell(value: object) -> str:
    return "" if value is None else as_text(value) if isinstance(value, str) else f"{value:.10g}"


class _Marker:
    def __init__(self, task: Setup, games: int, actions: tuple[str, ...]) -> None:
        self._task, self._games = task.pinned(), games
        self._hints = replace(Hints.like(self._task), task=task.game, actions=actions)
        self._solutions: dict[object, solver.Solution | None] = {}

    def mark(self, name: str, path: Path) -> Mark:
        hints = replace(self._hints, code=self._code_for(path))
        run, notes = saves.load(path, self._task.game.name, hints=hints)
        setup = self._under_task(run)
        result = evaluation.evaluate(setup, run.q, self._games, self._task.seed)
        notes = [note for note in notes if not note.startswith(NO_SIDE_FILE)]
        return Mark(
            name,
            result.mean_return,
            result.std_return,
            result.win_rate,
            result.mean_score,
            self._wrong_states(setup, run),
            note="; ".join(notes) or None,
        )

    def _code_for(self, path: Path) -> Code | None:
        """The teacher's own `state`, for the files that need one. Rewards stay the task's."""
        code, entry = self._task.code, entry_of(path)
        if (
            code is None
            or "state" not in code.functions
            or (entry and entry.game and not entry.code)
        ):
            return None
        return replace(code, functions={"state": code.functions["state"]})

    def _under_task(self, run: Run) -> Setup:
        """The file gives the senses and the values. Every rule of the world is the task's."""
        task, own = self._task, run.setup
        of_world = settings_of(own.world_kind)
        rules = {
            name: task.values.get(name, item.default)
            for name, item in of_world.items()
            if not item.needs_fresh_agent  # such a setting says what the values stand for
        }
        values = {**own.values, **rules, "gamma": task.values["gamma"]}
        if own.preset.check:
            own.preset.check(values)
        return replace(own, values=values, layout=task.layout, seed=task.seed)

    def _wrong_states(self, setup: Setup, run: Run) -> int | None:
        if setup.senses not in self._solutions:
            try:
                self._solutions[setup.senses] = solution = solver.solve(setup)
                solution.for_agent()
            except UserError:
                self._solutions[setup.senses] = None
        best = self._solutions[setup.senses]
        return best.wrong_states(run.q) if best else None
