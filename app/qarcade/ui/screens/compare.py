"""The Compare screen: vary one thing over many seeds, and watch the curves fill in."""

from collections.abc import Callable

from pygame import FRect

from qarcade.core.errors import describe
from qarcade.core.settings import Setting, Value, show
from qarcade.games import GAMES
from qarcade.games.game import MAX_BUDGET, Budget
from qarcade.storage.results import export_comparison
from qarcade.training.comparison import SEEDS, Comparison, Row, variants
from qarcade.training.setup import Setup, agents_for
from qarcade.training.warmup import Report, warm_up
from qarcade.ui.dialogs.basic import Picker, Prompt
from qarcade.ui.kit.chart import Chart, Series
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_bottom, cut_left, cut_top, inset
from qarcade.ui.kit.theme import (
    BUTTON,
    CHIP,
    HOVER,
    MUTED,
    PAD,
    PANEL,
    RADIUS,
    RAISED,
    SERIES,
    SMALL,
    TEXT,
)
from qarcade.ui.kit.words import brief
from qarcade.ui.panels.brain import heading
from qarcade.ui.panels.frame import draw_frame
from qarcade.ui.panels.settings import stops_of
from qarcade.ui.shell import Screen, Shell

USUAL_VALUES = {"gamma": "0.5, 0.9, 0.99", "alpha": "0.01, 0.1, 0.5", "epsilon": "0.01, 0.1, 0.3"}
UNITS = {
    "steps": "Train each run for a number of moves.",
    "episodes": "Train each run for a number of games.",
}
QUICK_STEPS = 1_000_000
LENGTH = Setting(1, "", 1, MAX_BUDGET, name="the length")


class CompareScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        self._shell, self._seeds = shell, 30
        self.comparison: Comparison | None = None
        self._series: list[Series] = []
        self._rows: list[Row] = []
        self._counted, self._stopped = 0, False
        self._choose(Setup.choose("snake"))

    def hidden(self) -> None:
        self._cancel()

    def draw(self, ui: Controls) -> None:
        top, body = draw_frame(ui, self._shell, "Compare")
        ui.text(
            "One run can be lucky. Many seeds show what a setting really does.", top, colour=MUTED
        )
        form, table = (
            cut_left(body, 320, 12),
            cut_bottom(body, 56 + 26 * max(len(self._rows), 3), 12),
        )
        for card in (form, table, body):
            ui.fill(card, PANEL, RADIUS)
        self._draw_form(ui, inset(form, PAD))
        if (comparison := self.comparison) is None:
            ui.text("Choose what to vary, and press Run.", body, colour=MUTED, align="center")
            ui.text("The frozen scores will stand here.", table, colour=MUTED, align="center")
            return
        self._collect(ui, comparison)
        body = inset(body, PAD, 12)
        ui.text(
            f"{comparison.title}. Bands: 95% across seeds.", cut_top(body, 22), SMALL + 1, MUTED
        )
        name = f"Mean {comparison.first.game.score_name} while training"
        Chart(self._series, comparison.unit, name, comparison.logarithmic).draw(
            ui, body, "The first runs are training…"
        )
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

    def _draw_form(self, ui: Controls, area: FRect) -> None:
        base, comparison = self._base, self.comparison
        heading(ui, area, "Game and preset")
        games = {game.title: game.challenge for game in GAMES.values()}
        named = {game.title: game for game in GAMES.values()}
        ui.chips(
            cut_top(area, CHIP + 2),
            games,
            base.game.title,
            lambda title: self._choose(Setup.choose(named[title])),
        )
        ui.picker(
            cut_top(area, BUTTON, 20), base.preset.name, base.preset.summary, self._pick_preset
        )
        heading(ui, area, "Vary")
        ui.picker(
            cut_top(area, BUTTON),
            self._key,
            "The one thing that differs between the runs.",
            self._pick_key,
        )
        self._field(
            ui,
            cut_top(area, BUTTON, 20),
            "Values",
            self._values,
            "The values to try, with commas between.",
            self._set_values,
        )
        heading(ui, area, "How much")
        self._field(
            ui,
            cut_top(area, BUTTON),
            "Seeds",
            str(self._seeds),
            "Runs for each value.",
            self._set_seeds,
        )
        self._field(
            ui,
            cut_top(area, BUTTON),
            "Length",
            str(self._length),
            f"The {self._unit} in each run.",
            self._set_length,
        )
        ui.chips(cut_top(area, CHIP), UNITS, self._unit, self._set_unit)

        running = comparison is not None and not comparison.is_done
        export = self._export if self._rows and not running else None
        ui.button(
            cut_bottom(area, BUTTON),
            "Export CSV, PNG and SVG",
            "Write the table, the curves and a figure to the saves folder.",
            export,
        )
        if running:
            ui.button(
                cut_bottom(area, BUTTON + 4),
                "Cancel",
                "Stop, and keep the finished runs.",
                self._cancel,
            )
        else:
            ui.button(
                cut_bottom(area, BUTTON + 4),
                "Run",
                "Train every value on every seed, on all cores.",
                self._run,
                "main",
            )
        if comparison:
            bar = cut_bottom(area, 6, 6)
            ui.fill(bar, HOVER, 3)
            ui.fill(bar.move_to(width=bar.width * comparison.progress), ui.accent, 3)
            done = f"{sum(row.seeds for row in self._rows)} of {len(comparison.trials)} runs"
            ui.text(done + ", cancelled" * self._stopped, cut_bottom(area, 20), SMALL, MUTED)

    def _field(
        self, ui: Controls, row: FRect, name: str, text: str, tip: str, use: Callable[[str], object]
    ) -> None:
        ui.fill(row, HOVER if ui.hovering(row) else RAISED, 8)
        ui.region(
            row, tip, name=name, on_press=lambda _: self._shell.show(Prompt(name, tip, text, use))
        )
        row = inset(row, 12, 0)
        ui.text(name, cut_left(row, 56), SMALL + 1, MUTED)
        ui.text(text, row, align="midright")

    def _draw_table(self, ui: Controls, area: FRect, comparison: Comparison) -> None:
        score = comparison.first.game.score_name
        lines = [
            (
                (
                    comparison.key,
                    f"frozen {score}",
                    "95% interval",
                    "wins",
                    "training return",
                    "seeds",
                ),
                MUTED,
            )
        ]
        for row, series in zip(self._rows, self._series, strict=False):
            interval = f"{brief(row.ci_low)} to {brief(row.ci_high)}"
            cells = (
                show(row.value),
                brief(row.mean_score),
                interval,
                f"{row.win_rate:.1%}",
                brief(row.mean_training_return),
                str(row.seeds),
            )
            lines.append((cells, series.colour))
        for cells, colour in lines:
            places = columns(cut_top(area, 26, 0), (1.3, 1.1, 1.4, 0.8, 1.2, 0.6))
            for number, (place, words) in enumerate(zip(places, cells, strict=True)):
                ui.text(
                    words,
                    place,
                    SMALL + 1,
                    TEXT if number and colour != MUTED else colour,
                    number == 0,
                )

    def _choose(self, base: Setup) -> None:
        self._base, self.accent, budget = base, base.game.name, base.preset.budget
        self._unit = "steps" if budget.steps else "episodes"
        self._length = min(budget.steps or budget.episodes or QUICK_STEPS, QUICK_STEPS)
        self._set_key("gamma")

    def _pick_preset(self) -> None:
        base = self._base
        choices = {preset.name: preset.summary for preset in base.game.presets}
        self._shell.show(
            Picker(
                "Preset",
                choices,
                base.preset.name,
                lambda name: self._choose(Setup.choose(base.game, name)),
            )
        )

    def _pick_key(self) -> None:
        choices = {"agent": "The learning rule.", "preset": "The senses and settings."}
        choices |= {name: item.meaning for name, item in self._base.declared.items()}
        self._shell.show(Picker("What to vary", choices, self._key, self._set_key))

    def _set_key(self, key: str) -> None:
        self._key, self._values = key, suggested_values(self._base, key)

    def _set_values(self, text: str) -> None:
        self._setups(text)
        self._values = text

    def _set_seeds(self, text: str) -> None:
        self._seeds = int(SEEDS.parse(text))

    def _set_length(self, text: str) -> None:
        self._length = int(LENGTH.parse(text.replace(",", "")))

    def _set_unit(self, unit: str) -> None:
        if unit != self._unit:
            self._unit, self._length = unit, QUICK_STEPS if unit == "steps" else 500

    def _setups(self, text: str) -> dict[Value, Setup]:
        values = [value for value in text.split(",") if value.strip()]
        return variants(self._base.game, self._key, values, self._base.preset.name)

    def _run(self) -> None:
        setups, budget = self._setups(self._values), Budget(**{self._unit: self._length})

        def start(_: object) -> None:
            self.comparison = Comparison(self._key, setups, self._seeds, budget)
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
            shell.work(
                "Saving the comparison",
                lambda report: export_comparison(comparison, shell.folder),
                lambda paths: shell.notify(
                    f"Wrote {', '.join(path.name for path in paths)} to {shell.folder}"
                ),
            )


def suggested_values(base: Setup, key: str) -> str:
    if key in ("agent", "preset"):
        named = agents_for(base.preset) if key == "agent" else base.game.presets[:3]
        return ", ".join(each.name for each in named)
    item = base.declared[key]
    if item.choices or isinstance(item.default, bool):
        return ", ".join(item.choices or ("off", "on"))
    if key in USUAL_VALUES and (key != "alpha" or base.agent.name != "dqn"):
        return USUAL_VALUES[key]
    stops = stops_of(item, float(item.default))
    at = stops.index(float(item.default))
    return ", ".join(map(show, stops[max(at - 2, 0) :: 2][:3]))
