"""Several saves, marked on the same games."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from qarcade.storage import marking
from qarcade.storage.catalog import entry_of
from qarcade.storage.choices import Choices, changed_rules
from qarcade.storage.marking import Mark
from qarcade.training.setup import Setup
from qarcade.training.warmup import Report
from qarcade.ui import files
from qarcade.ui.dialogs.basic import Dialog
from qarcade.ui.dialogs.browser import Browser
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_left, cut_top, inset
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import BAD, MUTED, RAISED, SMALL, TEXT
from qarcade.ui.kit.words import count, exact, spaced
from qarcade.ui.shell import Shell

HEADINGS = ("", "File", "Mean return", "Std. deviation", "Wins", "Wrong states")
WIDTHS = (0.4, 3.4, 1.2, 1.3, 0.9, 1.3)
ROW, MOST_ROWS = 32, 14
Open = Callable[[Path, Setup], object]


class Ranking(Dialog):
    title = "Ranking"

    def __init__(
        self, shell: Shell, task: Setup, paths: dict[str, Path], marks: list[Mark], use: Open
    ) -> None:
        self._shell, self._paths, self._use = shell, paths, use
        self.task, self.marks, self._ranks = task, marks, marking.ranks(marks)
        self._scroller = Scroller()
        changes = [
            "the map on show" if name == "map" else f"{spaced(name)} {value}"
            for name, value in changed_rules(task).items()
        ]
        rules = f"with {', '.join(changes)}" if changes else "by its usual rules"
        games = count(marking.games_for(task))
        self._method = f"Each played the same {games} games of {task.title}, frozen, {rules}."

    def draw(self, ui: Controls) -> None:
        body, row = self.frame(ui, 960, 76 + ROW * min(len(self.marks), MOST_ROWS))
        ui.paragraph(self._method, cut_top(body, 40), SMALL + 1, MUTED)
        for place, words in zip(cells(cut_top(body, 26, 0)), HEADINGS, strict=True):
            ui.text(words, place, SMALL + 1, MUTED)
        for number, place in self._scroller.rows(ui, body, len(self.marks), ROW):
            if ui.hovering(place):
                ui.fill(place, RAISED, 6)
            self._draw_row(ui, place.move_to(width=body.width), number)
        self.answers(ui, row, "Close", "")
        ui.button(cut_left(row, 130, 16), "Export CSV", "Write this ranking.", self._ask_to_export)
        words = "A wrong state is one where its move is not a best one."
        ui.text(words, row, SMALL + 1, MUTED)

    def accept(self) -> None:
        self.close()

    def _draw_row(self, ui: Controls, row: FRect, number: int) -> None:
        mark, (rank, name, *rest) = self.marks[number], cells(row)
        ui.text(mark.file, name, SMALL + 1, MUTED if mark.error else TEXT)
        if mark.error:
            ui.text(f"Not marked: {mark.error}", rest[0].union(rest[-1]), SMALL, BAD)
            ui.region(row.inflate(-40, 0), mark.error, name=mark.file)
            return
        ui.text(f"{self._ranks[number]}{'*' if mark.note else ''}", rank, SMALL + 1, bold=True)
        figures = (
            exact(round(mark.mean_return or 0, 4)),
            exact(round(mark.std_return or 0, 2)),
            f"{mark.win_rate:.1%}",
            "–" if mark.wrong_states is None else count(mark.wrong_states),
        )
        for place, words in zip(rest, figures, strict=True):
            ui.text(words, place, SMALL + 1)
        tip = f"Open {mark.file}.\n* {mark.note}" if mark.note else f"Open {mark.file}."
        ui.region(row.inflate(-40, 0), tip, name=mark.file, on_click=partial(self._open, mark))

    def _open(self, mark: Mark) -> None:
        self.close()
        self._use(self._paths[mark.file], self.task)

    def _ask_to_export(self) -> None:
        def export(path: Path) -> None:
            marking.write_csv(self.marks, path)
            self._shell.notify(f"Saved {path.name}")

        suggestion = self._shell.folder / "marks.csv"
        self._shell.show(Browser(self._shell, "Export the ranking", (".csv",), export, suggestion))


def cells(row: FRect) -> list[FRect]:
    return columns(inset(row, 10, 0), WIDTHS)


def rank(shell: Shell, paths: dict[str, Path], on_show: Setup | None, use: Open) -> None:
    """The game is the one that most of the files name, or else the one on show."""

    def named_game(report: Report) -> str | None:
        votes = Counter(entry.game for entry in map(entry_of, paths.values()) if entry)
        del votes[""]
        return max(votes, key=votes.__getitem__, default=None)

    def settle(game: str | None) -> None:
        if game := game or (on_show.game.name if on_show else None):
            mark_all(game)
        else:
            files.ask_for_game(shell, "These tables do not say what they are for.", mark_all)

    def mark_all(game: str) -> None:
        def job(report: Report) -> Ranking:
            task = marking.task_for(Choices(game), paths.values())
            if on_show and on_show.game.name == game and is_meant(on_show, task, paths):
                task = on_show
            marks = marking.mark(task, paths, on_progress=partial(report, "Playing each one…"))
            return Ranking(shell, task, paths, marks, use)

        shell.work(f"Ranking {count(len(paths))} files", job, shell.show)

    shell.work("Reading the files", named_game, settle)


def is_meant(on_show: Setup, task: Setup, paths: dict[str, Path]) -> bool:
    """The world on show is the task, unless the files were trained for another preset."""
    all_are_bare = not any(entry and entry.game for entry in map(entry_of, paths.values()))
    return all_are_bare or on_show.preset.name == task.preset.name
