"""The list of lessons, and the game screen with a lesson at its side."""

from functools import partial

from pygame import FRect

from qarcade.core.record import Floats
from qarcade.ui import files
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import centred, columns, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.theme import BUTTON, CHIP, LARGE, MUTED, PAD, PANEL, RADIUS, SMALL, TITLE
from qarcade.ui.lessons import Lesson, Option, read_lessons
from qarcade.ui.panels import brain
from qarcade.ui.panels.frame import draw_frame, heading
from qarcade.ui.renderers.look import Insight
from qarcade.ui.screens.game import TABS, GameScreen
from qarcade.ui.session import Session
from qarcade.ui.shell import Screen, Shell


class LessonList(Screen):
    def __init__(self, shell: Shell) -> None:
        self._shell, self._lessons = shell, read_lessons()

    def draw(self, ui: Controls) -> None:
        top, body = draw_frame(ui, self._shell, "Lessons")
        ui.text("About two minutes each, on a real run, with one knob to turn.", top, colour=MUTED)
        rows = -(-len(self._lessons) // 2)
        page = centred(body, 1160, min(body.height, rows * 210))
        height = (page.height - PAD * (rows - 1)) / rows
        cards = [card for _ in range(rows) for card in columns(cut_top(page, height, PAD), 2, PAD)]
        for number, (card, lesson) in enumerate(zip(cards, self._lessons, strict=False), start=1):
            ui.accent_name = lesson.game
            ui.fill(card, PANEL, RADIUS)
            card = inset(card, 24, 20)
            ui.text(str(number), cut_left(card, 44), TITLE + 16, ui.accent, True, "topleft")
            ui.text(lesson.title, cut_top(card, 34, 2), LARGE, bold=True)
            start = partial(open_lesson, self._shell, self._lessons, number - 1)
            ui.button(
                cut_left(cut_bottom(card, BUTTON), 150),
                f"Start lesson {number}",
                lesson.title,
                start,
                "on",
            )
            ui.paragraph(lesson.teaser, card, colour=MUTED)


class LessonScreen(GameScreen):
    """It has a session of its own, so the user's agents are left alone."""

    def __init__(self, shell: Shell, lessons: list[Lesson], number: int) -> None:
        self.lesson = lesson = lessons[number]
        self._lessons, self._number, self.option = lessons, number, lesson.options[0]
        super().__init__(shell, Session(lesson.start(self.option), None, shell.notify))
        self.title, self.tab, self.paused = (
            f"{number + 1}. {lesson.title}",
            "Lesson",
            lesson.stepwise,
        )
        self.board.overlay, self.curve.metric = lesson.overlay, lesson.metric
        self.session.worker.speed = self.option.speed

    def closed(self) -> None:
        self.session.close()

    def tabs(self) -> dict[str, str]:
        return {
            "Lesson": "What to look for.",
            **{name: TABS[name] for name in ("Brain", "Table", "Results")},
        }

    def draw_top(self, ui: Controls, top: FRect) -> None:
        if self._number + 1 < len(self._lessons):
            onward = partial(open_lesson, self.shell, self._lessons, self._number + 1)
            ui.button(
                cut_right(top, 120), "Next lesson", self._lessons[self._number + 1].title, onward
            )
        again = partial(
            self.turn_knob, self.lesson.options[0] if self.option.keeps_agent else self.option
        )
        ui.button(cut_right(top, 110), "Start over", "Begin again with an empty brain.", again)

    def draw_tab(self, ui: Controls, area: FRect, insight: Insight, values: Floats) -> None:
        if self.tab != "Lesson":
            super().draw_tab(ui, area, insight, values)
            return
        lesson, now = self.lesson, self.session.worker.snapshot
        cut_top(area, ui.paragraph(lesson.story, area, SMALL + 1), 10)
        heading(ui, area, lesson.knob)
        options = {option.label: option for option in lesson.options}
        tips = {label: option.look_for for label, option in options.items()}
        ui.chips(
            cut_top(area, CHIP + 2, 10),
            tips,
            self.option.label,
            lambda label: self.turn_knob(options[label]),
        )
        heading(ui, area, "Look for")
        cut_top(area, ui.paragraph(self.option.look_for, area, SMALL + 1, ui.accent), 10)
        if lesson.stepwise and now.last and self.paused:
            brain.draw_update(ui, area, now.setup, now.last)
        else:
            heading(ui, area, "Why")
            ui.paragraph(lesson.moral, area, SMALL + 1, MUTED)

    def turn_knob(self, option: Option) -> None:
        def turn() -> None:
            self.adopt(self.lesson.start(option))
            self.option, self.paused = option, self.lesson.stepwise
            self.set_speed(option.speed)

        files.prepare(self.shell, self.lesson.setup(option), turn)


def open_lesson(shell: Shell, lessons: list[Lesson], number: int) -> None:
    def show() -> None:
        if isinstance(shell.screens[-1], LessonScreen):
            shell.pop()
        shell.push(LessonScreen(shell, lessons, number))

    files.prepare(shell, lessons[number].setup(lessons[number].options[0]), show)
