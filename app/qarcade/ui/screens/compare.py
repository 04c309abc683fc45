"""The Compare screen: run a comparison, and watch its curves and its table fill in."""

from pygame import FRect

from qarcade.core.errors import describe
from qarcade.core.settings import show
from qarcade.storage.results import export_comparison
from qarcade.training.comparison import Comparison, Row
from qarcade.training.warmup import Report, warm_up
from qarcade.ui.kit.chart import Chart, Series
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_left, cut_top, inset
from qarcade.ui.kit.theme import BUTTON, HOVER, MUTED, PAD, PANEL, RADIUS, SERIES, SMALL, TEXT
from qarcade.ui.kit.words import brief
from qarcade.ui.panels.compare_form import CompareForm
from qarcade.ui.panels.frame import draw_frame
from qarcade.ui.shell import Screen, Shell

ROW, COLUMNS = 26, (1.3, 1.1, 1.4, 0.8, 1.2, 0.6)


class CompareScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        self._shell, self._form = shell, CompareForm(shell)
        self.comparison: Comparison | None = None
        self._series: list[Series] = []
        self._rows: list[Row] = []
        self._counted, self._stopped = 0, False

    def hidden(self) -> None:
        self._cancel()

    def draw(self, ui: Controls) -> None:
        ui.accent_name = self.accent = self._form.base.game.name
        top, body = draw_frame(ui, self._shell, "Compare")
        why = "One run can be lucky. Many seeds show what a setting really does."
        ui.text(why, top, colour=MUTED)
        form = cut_left(body, 320, 12)
        table = cut_bottom(body, 56 + ROW * max(len(self._rows), 3), 12)
        for card in (form, table, body):
            ui.fill(card, PANEL, RADIUS)
        form = inset(form, PAD)
        self._form.draw(ui, form)
        self._draw_buttons(ui, form)
        if (comparison := self.comparison) is None:
            ui.text("Choose what to vary, and press Run.", body, colour=MUTED, align="center")
            ui.text("The frozen scores will stand here.", table, colour=MUTED, align="center")
            return
        self._collect(ui, comparison)
        body = inset(body, PAD, 12)
        title = f"{comparison.title}. Bands: 95% across seeds."
        ui.text(title, cut_top(body, 22), SMALL + 1, MUTED)
        name = f"Mean {comparison.first.game.score_name} while training"
        chart = Chart(self._series, comparison.unit, name, comparison.logarithmic)
        chart.draw(ui, body, "The first runs are training…")
        self._draw_table(ui, inset(table, PAD, 12), comparison)

    def _collect(self, ui: Controls, comparison: Comparison) -> None:
        if not comparison.is_done:
            ui.animate()
        if comparison.finished == self._counted:
            return
        self._counted, values = comparison.finished, list(comparison.setups)
        try:
            curves, self._rows = comparison.curves(), comparison.rows()
        except Exception as error:  # whatever a trial raised in its own thread
            self._cancel()
            self.comparison = None
            self._shell.complain(describe(error), "The comparison stopped")
            return
        self._series = [
            Series(
                comparison.label(value),
                comparison.grid,
                band.mean,
                SERIES[values.index(value) % len(SERIES)],
                band=band[1:],
            )
            for value, band in curves.items()
        ]

    def _draw_buttons(self, ui: Controls, area: FRect) -> None:
        comparison = self.comparison
        running = comparison is not None and not comparison.is_done
        export = self._export if self._rows and not running else None
        tip = "Write the table, the curves and a figure to the saves folder."
        ui.button(cut_bottom(area, BUTTON), "Export CSV, PNG and SVG", tip, export)
        place = cut_bottom(area, BUTTON + 4)
        if running:
            ui.button(place, "Cancel", "Stop, and keep the finished runs.", self._cancel)
        else:
            ui.button(place, "Run", "Train every value and seed, on all cores.", self._run, "main")
        if comparison:
            bar = cut_bottom(area, 6, 6)
            ui.fill(bar, HOVER, 3)
            ui.fill(bar.move_to(width=bar.width * comparison.progress), ui.accent, 3)
            done = f"{sum(row.seeds for row in self._rows)} of {len(comparison.trials)} runs"
            ui.text(done + ", cancelled" * self._stopped, cut_bottom(area, 20), SMALL, MUTED)

    def _draw_table(self, ui: Controls, area: FRect, comparison: Comparison) -> None:
        score = f"frozen {comparison.first.game.score_name}"
        headings = (comparison.key, score, "95% interval", "wins", "training return", "seeds")
        for place, words in zip(columns(cut_top(area, ROW, 0), COLUMNS), headings, strict=True):
            ui.text(words, place, SMALL + 1, MUTED)
        for row, series in zip(self._rows, self._series, strict=False):
            first, *places = columns(cut_top(area, ROW, 0), COLUMNS)
            ui.text(show(row.value), first, SMALL + 1, series.colour, bold=True)
            cells = (
                brief(row.mean_score),
                f"{brief(row.ci_low)} to {brief(row.ci_high)}",
                f"{row.win_rate:.1%}",
                brief(row.mean_training_return),
                str(row.seeds),
            )
            for place, words in zip(places, cells, strict=True):
                ui.text(words, place, SMALL + 1, TEXT)

    def _run(self) -> None:
        form, setups = self._form, self._form.setups

        def start(_: object) -> None:
            self.comparison = Comparison(form.key, setups, form.seeds, form.budget)
            self._series, self._rows, self._counted, self._stopped = [], [], 0, False

        def job(report: Report) -> None:
            for setup in setups.values():
                warm_up(setup, report)

        self._shell.work("Getting ready", job, start)

    def _cancel(self) -> None:
        if self.comparison and not self.comparison.is_done:
            self.comparison.cancel()
            self._stopped = True

    def _export(self) -> None:
        shell, comparison = self._shell, self.comparison
        if comparison:
            shell.write(
                "the comparison",
                lambda report: export_comparison(comparison, shell.folder),
                lambda paths: shell.notify(
                    f"Wrote {', '.join(path.name for path in paths)} to {shell.folder}"
                ),
            )
