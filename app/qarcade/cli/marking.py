"""The `mark` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from qarcade.cli.evaluating import rules_in_words
from qarcade.cli.output import aligned, progress_bar, report
from qarcade.cli.request import Request, warn_of_map
from qarcade.core.errors import UserError
from qarcade.storage import marking
from qarcade.storage.choices import changed_rules
from qarcade.storage.marking import Mark
from qarcade.storage.reading import make_writable_folder


def mark(
    files: tuple[Path, ...], out: Path | None, episodes: str | None, as_json: bool, **given: Any
) -> None:
    request = Request(**given)
    choices, hand_ins = request.choices, marking.hand_ins(files)
    if out:
        if out.is_dir():
            raise UserError(f"--out takes a file's name, and {out} is a folder")
        make_writable_folder(out.parent)
        hand_ins = {name: path for name, path in hand_ins.items() if not _is_same(path, out)}
    task = marking.task_for(choices, hand_ins.values())
    games = marking.games_for(task, episodes)
    warn_of_map(task)
    with progress_bar(f"Marking {len(hand_ins):,} files") as on_progress:
        marks = marking.mark(task, hand_ins, games, choices.actions, on_progress)
    if out:
        marking.write_csv(marks, out)

    scored = [row for row in marks if row.error is None]
    table = [("", "file", "mean return", "std", "wins", "wrong states")]
    table += [_cells(rank, row) for rank, row in zip(marking.ranks(scored), scored, strict=True)]
    lines = [
        f"Each file played the same {games:,} games of {task.title}, frozen.",
        rules_in_words(task),
        request.how_the_map_was_read(task),
        aligned(table) if scored else "",
        *(f"Note on {_shown(row.file)}: {_shown(row.note)}" for row in scored if row.note),
        *(f"Not marked, {_shown(row.file)}: {_shown(row.error)}" for row in marks if row.error),
        f"Wrote {out}" if out else "",
    ]
    facts = {
        "preset": task.preset.name,
        "episodes": games,
        "changed": changed_rules(task),
        "rows": [asdict(row) for row in marks],
    }
    report(as_json, facts, lines)


def _is_same(path: Path, other: Path) -> bool:
    return path.exists() and other.exists() and path.samefile(other)


def _cells(rank: int, row: Mark) -> tuple[str, str, str, str, str, str]:
    return (
        str(rank),
        _shown(row.file),
        f"{row.mean_return:,.4g}" if abs(row.mean_return or 0) < 10 else f"{row.mean_return:,.2f}",
        f"{row.std_return:,.2f}",
        f"{row.win_rate:.1%}",
        "" if row.wrong_states is None else f"{row.wrong_states:,}",
    )


def _shown(text: str) -> str:
    """A file's name cannot then move the cursor, and write over another row."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
