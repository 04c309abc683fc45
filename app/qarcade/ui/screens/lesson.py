"""One lesson: the real thing on the left, and on the right what to read, predict and achieve."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from pygame import Event, FRect

from qarcade.core.errors import UserError, describe
from qarcade.core.settings import Value, show
from qarcade.training.run import Run
from qarcade.training.warmup import warm_up
from qarcade.ui import files
from qarcade.ui.background import in_background
from qarcade.ui.course import verdict
from qarcade.ui.course.conditions import Numbers
from qarcade.ui.course.lesson import Answer, Challenge, Entrant, Lesson, Page, Prediction
from qarcade.ui.course.plan_stage import PlanStage
from qarcade.ui.course.play_stage import PlayStage
from qarcade.ui.course.progress import MET, RIGHT, WRONG, Progress
from qarcade.ui.course.stage import Stage
from qarcade.ui.course.text_column import Passage, TextColumn, paragraphs
from qarcade.ui.course.train_stage import TrainStage
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import centred, columns, cut_bottom, cut_right, cut_top, inset
from qarcade.ui.kit.theme import BUTTON, CHIP, LARGE, MUTED, PANEL, RADIUS, SMALL, TEXT
from qarcade.ui.kit.words import minus
from qarcade.ui.panels.frame import cut_side, draw_frame, heading
from qarcade.ui.screens.game import GameScreen, open_run
from qarcade.ui.shell import Screen, Shell

STAGES: dict[str, Callable[[Page, Sequence[Entrant]], Stage]] = {
    "train": TrainStage,
    "step": TrainStage,
    "plan": PlanStage,
    "play": PlayStage,
}
SIDE_WIDTH, ANSWER = 420, 34


class LessonScreen(Screen):
    """Its runs are its own, so the user's agents are left alone."""

    def __init__(
        self, shell: Shell, lesson: Lesson, title: str, onward: Callable[[], object] | None
    ) -> None:
        self.lesson, self._shell, self._title, self._onward = lesson, shell, title, onward
        self.progress = Progress(shell, lesson)
        self.stage: Stage | None = None  # the summary has none
        self._latest = lesson.pages[0].entrants()[-1].setup  # of the latest run
        self._show_page(self.progress.resume_at)
        in_background(partial(compile_ahead, lesson))

    @property
    def page(self) -> Page:
        """On the summary, the last one."""
        return self.lesson.pages[min(self.number, len(self.lesson.pages) - 1)]

    def turn_to(self, number: int) -> None:
        pages = self.lesson.pages
        entrants = pages[number].entrants() if number < len(pages) else []
        when_ready(self._shell, entrants, partial(self._show_page, number))

    def _show_page(self, number: int) -> None:
        self.number, self._rerun = number, 0
        self.guess: Answer | None = None
        self.turns, self.accent = self.page.first_turns, self.page.recipe.game
        if number == len(self.lesson.pages):
            self.closed()
            self.stage, self._text = None, TextColumn()
            self._glossary = TextColumn()
            self.progress.note(number, MET)
            return
        page = self.page
        is_to_read = not (page.prediction or page.challenge)
        has_knobs = page.challenge is not None and bool(page.challenge.knobs)
        is_yours = page.recipe.stage == "play" and not page.prediction and not has_knobs
        self._set_stage(start=is_yours or (is_to_read and page.recipe.stage == "plan"))

    def closed(self) -> None:
        if self.stage:
            self.stage.close()

    def key(self, event: Event) -> None:
        if self.stage and self.stage.started:
            self.stage.key(event)

    def _set_stage(self, start: bool) -> None:
        stage = STAGES[self.page.recipe.stage](
            self.page, self.page.entrants(self.turns, self._rerun)
        )
        self.closed()
        self.stage, self._text = stage, TextColumn()
        self.passages = verdict.introduction(self.page)
        self._judged: Numbers | None = None
        if start:
            stage.start()
            self._latest = stage.entrants[-1].setup

    def _predict(self, guess: Answer) -> None:
        self.guess = guess
        self._set_stage(start=True)

    def _run_with_new_luck(self) -> None:
        self._rerun += 1
        self._set_stage(start=True)

    def _turn_knob(self, key: str, values: dict[str, Value], label: str) -> None:
        turns, passages = {**self.turns, key: values[label]}, self.passages

        def turn() -> None:
            self.turns = turns
            self._set_stage(start=False)
            self.passages = passages  # the hint stays until the next try

        when_ready(self._shell, self.page.entrants(turns), turn)

    def _judge(self, ui: Controls, numbers: Numbers) -> None:
        page, mark = self.page, ""
        self._judged, self._text = numbers, TextColumn()
        if page.prediction and self.guess:
            self.passages = verdict.on_prediction(page, page.prediction, self.guess, numbers)
            mark = RIGHT if page.prediction.happened(numbers) is self.guess else WRONG
        elif page.challenge:
            self.passages = verdict.on_challenge(page, page.challenge, numbers)
            mark = MET if page.challenge.is_met(numbers) else ""
        if mark in (RIGHT, MET):
            ui.play("best")
        if mark:
            self.progress.note(self.number, mark)

    def _open_in_game(self) -> None:
        open_run(self._shell, Run(self._latest))

    def _write_own(self) -> None:
        self._open_in_game()
        cast(GameScreen, self._shell.screens[-1]).code_file.write()

    def draw(self, ui: Controls) -> None:
        try:
            if self.stage:
                self.stage.tick()
            if self.stage and self.stage.numbers and self.stage.numbers is not self._judged:
                self._judge(ui, self.stage.numbers)
        except UserError as error:
            self._shell.complain(describe(error), "The lesson stopped")
            self._show_page(self.number)
        top, body = draw_frame(ui, self._shell, self._title)
        self._draw_pages(ui, top)
        side = cut_side(ui, body, SIDE_WIDTH)
        if self.stage is None:
            self._draw_summary(ui, body, side)
            return
        page = self.page
        if page.sides:
            ui.text(verdict.fairness(page), cut_top(body, 18, 4), SMALL, MUTED)
        self.stage.draw(ui, body)
        ui.text(page.title, cut_top(side, 30, 6), LARGE, bold=True)
        self._draw_ways_on(ui, cut_bottom(side, BUTTON, 12), self.stage)
        if page.prediction and self._judged is None:
            self._draw_question(ui, side, page.prediction)
        if page.challenge:
            self._draw_challenge(ui, side, page.challenge)
        self._text.draw(ui, side, self.passages)

    def _draw_pages(self, ui: Controls, top: FRect) -> None:
        titles = [*(page.title for page in self.lesson.pages), "What you learned"]
        tips = {str(number): title for number, title in enumerate(titles, start=1)}
        row = inset(cut_right(top, min(40 * len(tips), top.width), 16), 0, 5)
        ui.chips(row, tips, str(self.number + 1), lambda label: self.turn_to(int(label) - 1))

    def _draw_ways_on(self, ui: Controls, row: FRect, stage: Stage) -> None:
        page, onward = self.page, partial(self.turn_to, self.number + 1)
        left, right = columns(row, 2)
        is_over = self._judged is not None
        if page.challenge:
            is_over = self.progress.mark_of(self.number) == MET
            if page.challenge.knobs or not stage.started:
                run, style = partial(self._set_stage, True), "plain" if is_over else "main"
                ui.button(left, "Run it", "Try it with these choices.", run, style)
        elif is_over and page.recipe.stage in ("train", "step"):
            tip = "The same again, with other random numbers."
            ui.button(left, "Run with new luck", tip, self._run_with_new_luck)
        if is_over or not (page.prediction or page.challenge):
            ui.button(right, "Next", "Go on to the next page.", onward, "main")
        else:
            ui.button(right, "Skip", "Leave this for later.", onward, "quiet")

    def _draw_question(self, ui: Controls, area: FRect, prediction: Prediction) -> None:
        """Like `_draw_challenge`, it uses up the bottom of `area`."""
        for answer in reversed(prediction.answers):
            choose = None if self.guess else partial(self._predict, answer)
            place, tip = cut_bottom(area, ANSWER, 5), "Predict this, and see what happens."
            if answer is self.guess:
                ui.outline(place, ui.accent, 8, 1.5)
                ui.text(answer.text, inset(place, 4, 0), colour=ui.accent, align="center")
            else:
                ui.button(place, answer.text, tip, choose)
        _draw_task(ui, area, "Predict", prediction.question)

    def _draw_challenge(self, ui: Controls, area: FRect, challenge: Challenge) -> None:
        for knob in reversed(challenge.knobs):
            values = {minus(show(value)): value for value in knob.values}
            turn = partial(self._turn_knob, knob.key, values)
            chosen = minus(show(self.turns[knob.key]))
            ui.chips(cut_bottom(area, CHIP, 2), dict.fromkeys(values, knob.label), chosen, turn)
            ui.text(knob.label, cut_bottom(area, 20, 6), SMALL + 1, MUTED)
        _draw_task(ui, area, "Challenge", challenge.goal)

    def _draw_summary(self, ui: Controls, body: FRect, side: FRect) -> None:
        lesson, progress = self.lesson, self.progress
        ui.fill(body, PANEL, RADIUS)
        body = centred(body, min(body.width - 48, 620), body.height - 64)
        ui.text("What you learned", cut_top(body, 32, 12), LARGE + 3, bold=True)
        terms = [Passage(meaning, MUTED, term=term) for term, meaning in lesson.terms.items()]
        self._glossary.draw(ui, body, [*paragraphs(lesson.summary), *terms])

        ui.text("Where next?", cut_top(side, 30, 12), LARGE, bold=True)
        if self._onward:
            ui.button(
                cut_top(side, BUTTON), "Next lesson", "Go on with the course.", self._onward, "main"
            )
        tip = "A new agent with the settings of your latest run, and every control."
        ui.button(cut_top(side, BUTTON), "Open it in the game screen", tip, self._open_in_game)
        tip = "The same, with a Python file of its state and reward for you to change."
        ui.button(cut_top(side, BUTTON), "Write your own", tip, self._write_own)
        cut_top(side, 16)
        heading(ui, side, "How you did")
        words = {RIGHT: "predicted", WRONG: "a surprise", MET: "done", "": "still to do"}
        for number, page in enumerate(lesson.pages):
            if page.prediction or page.challenge:
                row, mark = cut_top(side, 26, 0), progress.mark_of(number)
                colour = ui.accent if mark else MUTED
                ui.text(
                    words.get(mark, ""), cut_right(row, 100), SMALL + 1, colour, align="midright"
                )
                ui.text(page.title, row, SMALL + 1, TEXT)


def _draw_task(ui: Controls, area: FRect, kind: str, words: str) -> None:
    height = len(ui.wrap(words, area.width, bold=True)) * ui.line_height()
    ui.paragraph(words, cut_bottom(area, height + 2, 0), bold=True)
    ui.text(kind.upper(), cut_bottom(area, 18, 8), 12, ui.accent, bold=True)


def when_ready(shell: Shell, entrants: Sequence[Entrant], then: Callable[[], object]) -> None:
    """At once, unless one of them cannot start before it is compiled."""
    if entrants:
        files.prepare(shell, entrants[0].setup, partial(when_ready, shell, entrants[1:], then))
    else:
        then()


def compile_ahead(lesson: Lesson) -> None:
    """Fetch the machine code while the first page is being read."""
    for page in lesson.pages:
        if page.recipe.stage in ("train", "step"):
            for entrant in page.entrants():
                warm_up(entrant.setup, urgent=False)
