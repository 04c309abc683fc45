"""The path of lessons, with the user's progress, and the way in for a teacher's own."""

from functools import partial
from pathlib import Path

from pygame import FRect

from qarcade.ui.course.lesson import Lesson
from qarcade.ui.course.progress import Progress
from qarcade.ui.course.reading import SUFFIX, built_in_lessons, read_lesson
from qarcade.ui.course.text_column import Passage, TextColumn
from qarcade.ui.dialogs.basic import Dialog
from qarcade.ui.dialogs.browser import Browser
from qarcade.ui.kit.controls import Action, Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import CHIP, FAINT, LARGE, MUTED, PANEL, RADIUS, SMALL, TITLE
from qarcade.ui.panels.frame import draw_frame
from qarcade.ui.screens.lesson import LessonScreen, when_ready
from qarcade.ui.shell import Screen, Shell

ACROSS, DOWN, GAP = 3, 4, 12
LONGEST_TITLE = 45


class LessonList(Screen):
    arrows_move_focus = True

    def __init__(self, shell: Shell) -> None:
        self._shell, self._lessons, self._scroller = shell, built_in_lessons(), Scroller(1)

    def draw(self, ui: Controls) -> None:
        shell, lessons = self._shell, self._lessons
        top, body = draw_frame(ui, shell, "Lessons")
        tip = "A lesson that your teacher wrote. You can also drop it on the window."
        ui.button(cut_right(top, 140), "Open a lesson…", tip, self._browse)
        tip = "Every term of the course, explained."
        ui.button(cut_right(top, 100), "Glossary", tip, lambda: shell.show(Glossary(lessons)))
        progress = [Progress(shell, lesson) for lesson in lessons]
        done = [each.is_done for each in progress]
        words = (
            f"A few minutes each: predict, watch, and then try. {sum(done)} of {len(done)} done."
        )
        ui.text(words, top, colour=MUTED)

        suggested = done.index(False) if False in done else None
        rows, height = -(-len(lessons) // ACROSS), (body.height - 1) // DOWN
        for row, area in self._scroller.rows(ui, body, rows, height):
            cards = columns(cut_top(area, height - GAP), ACROSS, GAP)
            for number, card in zip(range(row * ACROSS, len(lessons)), cards, strict=False):
                self._draw_card(ui, card, number, progress[number], number == suggested)

    def _browse(self) -> None:
        shell = self._shell
        shell.show(Browser(shell, "Open a lesson", (SUFFIX,), partial(open_file, shell)))

    def _draw_card(
        self, ui: Controls, card: FRect, number: int, progress: Progress, is_next: bool
    ) -> None:
        lesson = self._lessons[number]
        ui.fill(card, PANEL, RADIUS)
        card = inset(card, 18, 14)
        ui.text(str(number + 1), cut_left(card, 40, 4), TITLE + 2, ui.accent, True, "topleft")
        ui.text(lesson.title, cut_top(card, 30, 2), LARGE, bold=True)
        row = cut_bottom(card, CHIP + 2, 4)
        verb = "Repeat" if progress.is_done else "Continue" if progress.marks else "Start"
        label, start = f"{verb} lesson {number + 1}", partial(open_built_in, self._shell, number)
        ui.button(cut_left(row, 150), label, lesson.title, start, "main" if is_next else "plain")
        marked = sum(bool(progress.mark_of(task)) for task in progress.tasks)
        words = "done" if progress.is_done else f"{marked} of {len(progress.tasks)}"
        ui.text(words, row, SMALL, ui.accent if marked else FAINT, progress.is_done, "midright")
        ui.paragraph(lesson.teaser, card, SMALL + 1, MUTED)


class Glossary(Dialog):
    title = "Glossary"

    def __init__(self, lessons: list[Lesson]) -> None:
        self._text = TextColumn()
        self._passages = [
            Passage(f"{meaning} (Lesson {number})", term=term)
            for number, lesson in enumerate(lessons, start=1)
            for term, meaning in lesson.terms.items()
        ]
        self._passages.sort(key=lambda passage: passage.term.casefold())

    def draw(self, ui: Controls) -> None:
        body, row = self.frame(ui, 720, 560)
        self._text.draw(ui, body, self._passages)
        self.answers(ui, row, no="Close")


def open_built_in(shell: Shell, number: int) -> None:
    lessons = built_in_lessons()
    onward = partial(open_built_in, shell, number + 1) if number + 1 < len(lessons) else None
    _open(shell, lessons[number], f"{number + 1}. {lessons[number].title}", onward)


def open_file(shell: Shell, path: Path) -> None:
    def show(lesson: Lesson) -> None:
        _open(shell, lesson, lesson.title[:LONGEST_TITLE], None)

    shell.work(f"Reading {path.name}", lambda _: read_lesson(path), show)


def _open(shell: Shell, lesson: Lesson, title: str, onward: Action | None) -> None:
    def show() -> None:
        if isinstance(shell.screens[-1], LessonScreen):
            shell.pop()
        shell.push(LessonScreen(shell, lesson, title, onward))

    when_ready(shell, lesson.pages[Progress(shell, lesson).resume_at].entrants(), show)
