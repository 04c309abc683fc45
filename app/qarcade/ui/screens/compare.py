"""The Compare screen: run a comparison, and watch its figure and its table fill in."""

import os
from concurrent.futures import Future
from functools import partial

from pygame import FRect

from qarcade.core.errors import describe
from qarcade.storage.comparison_report import ComparisonReport
from qarcade.training import comparison_text
from qarcade.training.measures import MEASURES
from qarcade.training.warmup import Report, warm_up
from qarcade.ui.background import in_background
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import BUTTON, CHIP, GOLD, HOVER, MUTED, PAD, PANEL, RADIUS, SMALL
from qarcade.ui.kit.words import spaced
from qarcade.ui.panels.compare_form import CompareForm
from qarcade.ui.panels.compare_results import ROW, Results
from qarcade.ui.panels.frame import draw_frame
from qarcade.ui.shell import Screen, Shell

LEAST_ROWS, MOST_ROWS = 3, 7


class CompareScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        self._shell, self.form, self._scroller = shell, CompareForm(shell), Scroller(1)
        self.comparison: ComparisonReport | None = None
        self.results: Results | None = None
        self.measure = "score"
        self._summing_up: Future[Results] | None = None

    def hidden(self) -> None:
        if self.comparison:
            self.comparison.cancel()

    def draw(self, ui: Controls) -> None:
        ui.accent_name = self.accent = self.form.plan.base.game.name
        top, body = draw_frame(ui, self._shell, "Compare")
        why = "One run can be lucky. Many seeds show what a setting really does."
        ui.text(why, top, colour=MUTED)
        self._collect(ui)
        comparison, results = self.comparison, self.results
        rows = min(max(len(comparison.setups), LEAST_ROWS), MOST_ROWS) if comparison else LEAST_ROWS
        form, table = cut_left(body, 320, 12), cut_bottom(body, 26 + ROW * (1 + rows), 12)
        for card in (form, table, body):
            ui.fill(card, PANEL, RADIUS)
        form = inset(form, PAD, 12)
        self._draw_buttons(ui, form)
        self.form.draw(ui, form)
        if comparison is None or results is None:
            ui.text("Choose what to vary, and press Run.", body, colour=MUTED, align="center")
            ui.text("The frozen scores will stand here.", table, colour=MUTED, align="center")
            return
        body = inset(body, PAD, 12)
        title = cut_top(body, CHIP)
        ui.chips(cut_right(title, 250), MEASURES, self.measure, partial(setattr, self, "measure"))
        bands = "" if comparison.variants.is_grid else " Bands: 95% across seeds."
        ui.text(spaced(f"{comparison_text.title(comparison)}.{bands}"), title, SMALL + 1, MUTED)
        if results.cautions:
            height = min(ui.height_of(results.cautions, body.width, SMALL), 54)
            ui.paragraph(results.cautions, cut_bottom(body, height), SMALL, GOLD)
        results.draw_figure(ui, body)
        results.draw_table(ui, inset(table, PAD, 12), self._scroller)

    def _collect(self, ui: Controls) -> None:
        """Thousands of trials take longer than a frame to sum up, so it is done aside."""
        comparison, results = self.comparison, self.results
        if comparison is None or results is None:
            return
        if comparison.failure:
            self.comparison = self.results = None
            self._shell.complain(describe(comparison.failure), "The comparison stopped")
            return
        is_stale = (results.finished, results.measure) != (comparison.finished, self.measure)
        if is_stale or not comparison.is_done:
            ui.animate()
        if self._summing_up and self._summing_up.done():
            self.results, self._summing_up = self._summing_up.result(), None
        elif is_stale and not self._summing_up:
            self._summing_up = in_background(partial(Results, comparison, self.measure))

    def _draw_buttons(self, ui: Controls, area: FRect) -> None:
        comparison = self.comparison
        left, right = columns(cut_bottom(area, BUTTON), (2, 1))
        if comparison and not comparison.is_done and not comparison.is_cancelled:
            ui.button(left, "Cancel", "Stop, and keep the finished runs.", comparison.cancel)
        else:
            ui.button(left, "Run", "Train every value on every seed.", self._run, "main")
        export = self._export if comparison and comparison.is_done and comparison.finished else None
        tip = "Write the table and curves (CSV) and a figure (PNG, SVG) to the saves folder."
        ui.button(right, "Export", tip, export)
        bar, row = cut_bottom(area, 6, 4), cut_bottom(area, 18, 4)
        if comparison:
            ui.fill(bar, HOVER, 3)
            ui.fill(bar.move_to(width=bar.width * comparison.progress), ui.accent, 3)
            done = f"{comparison.finished:,} of {comparison.total:,} runs"
            ui.text(f"{done}, cancelled" if comparison.is_cancelled else done, row, SMALL, MUTED)

    def _run(self) -> None:
        form, variants = self.form, self.form.plan.variants()
        jobs = max(1, (os.cpu_count() or 1) - 1)  # one core is left for drawing

        def start(report: Report) -> tuple[ComparisonReport, Results]:
            for setup in variants.setups.values():
                warm_up(setup, report)
            comparison = ComparisonReport(variants, form.seeds, form.budget, jobs)
            return comparison, Results(comparison, self.measure)

        def show(started: tuple[ComparisonReport, Results]) -> None:
            self.comparison, self.results = started
            self._summing_up = None

        self._shell.work("Getting ready", start, show)

    def _export(self) -> None:
        shell, comparison = self._shell, self.comparison
        if comparison:
            shell.write(
                "the comparison",
                lambda report: comparison.export(shell.folder, self.measure),
                lambda paths: shell.notify(
                    f"Wrote {', '.join(path.name for path in paths)} to {shell.folder}"
                ),
            )
