"""The form of the Compare screen: what to vary, over which values, and for how long."""

from collections.abc import Callable

from pygame import FRect

from qarcade.core.settings import Setting, Value, show
from qarcade.games import GAMES
from qarcade.games.game import MAX_BUDGET, Budget, Game
from qarcade.training.comparison import SEEDS, variants
from qarcade.training.setup import Setup, agents_for
from qarcade.ui.dialogs.basic import Picker, Prompt
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_left, cut_top, inset
from qarcade.ui.kit.theme import BUTTON, CHIP, HOVER, MUTED, RAISED, SMALL
from qarcade.ui.panels.frame import heading
from qarcade.ui.panels.settings import stops_of
from qarcade.ui.shell import Shell

USUAL_VALUES = {"gamma": "0.5, 0.9, 0.99", "alpha": "0.01, 0.1, 0.5", "epsilon": "0.01, 0.1, 0.3"}
UNITS = {
    "steps": "Train each run for a number of moves.",
    "episodes": "Train each run for a number of games.",
}
QUICK_STEPS = 1_000_000
LENGTH = Setting(1, "", 1, MAX_BUDGET, name="the length")


class CompareForm:
    def __init__(self, shell: Shell) -> None:
        self._shell, self.seeds = shell, 30
        self._choose(GAMES["snake"])

    @property
    def setups(self) -> dict[Value, Setup]:
        return self._setups_for(self._values)

    @property
    def budget(self) -> Budget:
        return Budget(**{self._unit: self._length})

    def draw(self, ui: Controls, area: FRect) -> None:
        """Uses up the top of `area`."""
        game, preset = self.base.game, self.base.preset
        heading(ui, area, "Game and preset")
        named = {each.title: each for each in GAMES.values()}
        tips = {title: each.challenge for title, each in named.items()}
        ui.chips(cut_top(area, CHIP + 2), tips, game.title, lambda it: self._choose(named[it]))
        ui.picker(cut_top(area, BUTTON, 20), preset.name, preset.summary, self._pick_preset)

        heading(ui, area, "Vary")
        tip = "The one thing that differs between the runs."
        ui.picker(cut_top(area, BUTTON), self.key, tip, self._pick_key)
        tip = "The values to try, with commas between."
        self._field(ui, cut_top(area, BUTTON, 20), "Values", self._values, tip, self._set_values)

        heading(ui, area, "How much")
        tip = "Runs for each value."
        self._field(ui, cut_top(area, BUTTON), "Seeds", str(self.seeds), tip, self._set_seeds)
        tip = f"The {self._unit} in each run."
        self._field(
            ui, cut_top(area, BUTTON), "Train for", str(self._length), tip, self._set_length
        )
        ui.chips(cut_top(area, CHIP), UNITS, self._unit, self._set_unit)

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

    def _choose(self, game: Game, preset: str | None = None) -> None:
        self.base = Setup.choose(game, preset)
        budget = self.base.budget
        self._unit = "steps" if budget.steps else "episodes"
        self._length = min(budget.steps or budget.episodes or QUICK_STEPS, QUICK_STEPS)
        self._set_key("gamma")

    def _pick_preset(self) -> None:
        game, chosen = self.base.game, self.base.preset.name
        choices = {preset.name: preset.summary for preset in game.presets}
        self._shell.show(Picker("Preset", choices, chosen, lambda name: self._choose(game, name)))

    def _pick_key(self) -> None:
        choices = {"agent": "The learning rule.", "preset": "The senses and settings."}
        choices |= {name: item.meaning for name, item in self.base.declared.items()}
        self._shell.show(Picker("What to vary", choices, self.key, self._set_key))

    def _set_key(self, key: str) -> None:
        self.key, self._values = key, suggested_values(self.base, key)

    def _set_values(self, text: str) -> None:
        self._setups_for(text)  # refuses what cannot be run
        self._values = text

    def _set_seeds(self, text: str) -> None:
        self.seeds = int(SEEDS.parse(text))

    def _set_length(self, text: str) -> None:
        self._length = int(LENGTH.parse(text.replace(",", "")))

    def _set_unit(self, unit: str) -> None:
        if unit != self._unit:
            self._unit, self._length = unit, QUICK_STEPS if unit == "steps" else 500

    def _setups_for(self, text: str) -> dict[Value, Setup]:
        values = [value for value in text.split(",") if value.strip()]
        return variants(self.base.game, self.key, values, self.base.preset.name)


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
