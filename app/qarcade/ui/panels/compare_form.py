"""The form of the Compare screen: what to vary, what to hold, and for how long to train."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from pygame import FRect

from qarcade.core.settings import Setting, Value, show
from qarcade.games import GAMES
from qarcade.games.game import MAX_BUDGET, Budget
from qarcade.training.comparison import SEEDS
from qarcade.training.pairing import agents_for
from qarcade.training.setup import Setup
from qarcade.training.variants import NAMES, Variants, split_values, vary
from qarcade.ui.dialogs.basic import Picker, Prompt
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import CHIP, HOVER, MUTED, RAISED, SMALL
from qarcade.ui.kit.words import minus, spaced
from qarcade.ui.panels.frame import heading
from qarcade.ui.panels.settings import stops_of
from qarcade.ui.shell import Shell

USUAL_VALUES = {"gamma": "0.5, 0.9, 0.99", "alpha": "0.01, 0.1, 0.5", "epsilon": "0.01, 0.1, 0.3"}
UNITS = {
    "steps": "Train each run for a number of moves.",
    "episodes": "Train each run for a number of games.",
}
STEADY_EPSILON: dict[str, Value] = {"epsilon_decay": 1.0, "epsilon_episodes": 0}
GYMNASIUM = "A Gymnasium task…"
QUICK_STEPS = 1_000_000
LENGTH = Setting(1, "", 1, MAX_BUDGET, name="the length")
ROW = 34


@dataclass(frozen=True)
class Plan:
    """What the form holds. `base` brings the game, preset, rule and map."""

    base: Setup
    varied: Mapping[str, str]  # key → its values, as typed
    held: Mapping[str, Value] = field(default_factory=dict)

    def variants(self) -> Variants:
        base, varied = self.base, self.varied
        own_rule = base.agent.name != base.preset.agent and "agent" not in varied
        own_map = base.layout != base.preset.layout
        return vary(
            base.game,
            {key: split_values(text) for key, text in varied.items()},
            None if "preset" in varied else base.preset.name,
            base.agent.name if own_rule else None,
            {name: value for name, value in self.held.items() if name not in varied},
            layout=base.layout if own_map else None,
            seed=base.seed,
            code=base.code,
        )


class CompareForm:
    def __init__(self, shell: Shell) -> None:
        self._shell, self.seeds, self._scroller = shell, 30, Scroller(1)
        self._start_from(Setup.choose("snake"))

    @property
    def budget(self) -> Budget:
        return Budget(**{self._unit: self._length})

    def draw(self, ui: Controls, area: FRect) -> None:
        base = self.plan.base
        heading(ui, area, "Game, preset and rule")
        tip = "A game, one of your open agents, or a Gymnasium task."
        ui.picker(cut_top(area, ROW, 6), base.game.title, tip, self._pick_game)
        left, right = columns(cut_top(area, ROW, 12), 2, 6)
        if "preset" not in self.plan.varied:
            ui.picker(left, base.preset.name, base.preset.summary, self._pick_preset)
        if "agent" not in self.plan.varied:
            ui.picker(right, base.agent.name, base.agent.summary, self._pick_agent)

        self._draw_varied(ui, area)
        heading(ui, area, "How much")
        tip = "Runs for each value."
        self._field(ui, cut_top(area, ROW, 6), "Seeds", str(self.seeds), tip, self._set_seeds)
        tip, length = f"The {self._unit} in each run.", f"{self._length:,}"
        self._field(ui, cut_top(area, ROW, 6), "Train for", length, tip, self._set_length)
        ui.chips(cut_top(area, CHIP, 12), UNITS, self._unit, self._set_unit)
        self._draw_held(ui, area)

    def _draw_varied(self, ui: Controls, area: FRect) -> None:
        title, varied = heading(ui, area, "Vary"), self.plan.varied
        if len(varied) == 1:
            tip, add = "Try every pair of values, for a heat map.", partial(self._pick_key, None)
            ui.button(cut_right(title, 120).inflate(0, 4), "+ a second thing", tip, add, "quiet")
        for key, text in varied.items():
            row = cut_top(area, ROW, 6)
            if len(varied) > 1:
                drop = partial(self._vary, key, None)
                ui.button(cut_right(row, ROW, 4), "×", f"Stop varying {spaced(key)}.", drop)
            ui.picker(row, spaced(key), "What differs.", partial(self._pick_key, key))
            tip, use = "The values to try, with commas between.", partial(self._set_values, key)
            self._field(ui, cut_top(area, ROW, 6), "Values", text, tip, use)
        cut_top(area, 6, 0)

    def _draw_held(self, ui: Controls, area: FRect) -> None:
        title = heading(ui, area, "Hold", "Settings that are the same in every run.")
        tip = "Give a setting another value than its default, in every run."
        ui.button(cut_right(title, 120).inflate(0, 4), "+ a setting", tip, self._pick_held, "quiet")
        names = [name for name in self.plan.held if name not in self.plan.varied]
        if not names:
            ui.text("All else is at its default.", cut_top(area, 24), SMALL, MUTED)
        for number, row in self._scroller.rows(ui, area, len(names), CHIP + 4):
            name, row = names[number], inset(row, 0, 2)
            release = partial(self._hold, name, None)
            ui.button(cut_right(row, CHIP, 4), "×", "Go back to its default.", release)
            text, tip = show(self.plan.held[name]), self._meaning(name)
            self._field(ui, row, spaced(name), text, tip, partial(self._hold, name))

    def _field(
        self, ui: Controls, row: FRect, name: str, text: str, tip: str, use: Callable[[str], object]
    ) -> None:
        ui.fill(row, HOVER if ui.hovering(row) else RAISED, 8)
        ui.region(
            row, tip, name=name, on_press=lambda _: self._shell.show(Prompt(name, tip, text, use))
        )
        row = inset(row, 12, 0)
        ui.text(name, cut_left(row, ui.width_of(name, SMALL + 1)), SMALL + 1, MUTED)
        ui.text(minus(text), row, align="midright")

    def _meaning(self, name: str) -> str:
        item = self.plan.base.declared[name]
        return f"{item.meaning} It can be {item.allowed}."

    def _use(self, plan: Plan) -> None:
        plan.variants()  # refuses what cannot be run
        self.plan = plan

    def _start_from(self, setup: Setup) -> None:
        held = {
            name: value for name, value in setup.values.items() if value != setup.defaults[name]
        }
        self._use(Plan(setup, {"gamma": USUAL_VALUES["gamma"]}, held))
        budget = setup.budget
        self._unit = "episodes" if budget.episodes else "steps"
        self._length = min(budget.steps or budget.episodes or QUICK_STEPS, QUICK_STEPS)

    def _pick_game(self) -> None:
        shell = self._shell
        starts = {game.title: Setup.choose(game) for game in GAMES.values()}
        choices = {title: setup.game.challenge for title, setup in starts.items()}
        for session in shell.sessions.values():
            name = f"My {session.setup.title}"
            starts[name] = session.setup
            choices[name] = "New agents with the code, senses, settings and map of the open one."
        choices[GYMNASIUM] = "Any task with discrete actions, by its id."

        def use(name: str) -> None:
            if name == GYMNASIUM:
                shell.show(Prompt("A Gymnasium task", "Its id:", "FrozenLake-v1", self._open_task))
            else:
                self._start_from(starts[name])

        shell.show(Picker("What to compare on", choices, self.plan.base.game.title, use))

    def _open_task(self, task: str) -> None:
        name = "gym:" + task.strip().removeprefix("gym:")
        self._shell.work(f"Opening {task}", lambda _: Setup.choose(name), self._start_from)

    def _pick_preset(self) -> None:
        base = self.plan.base
        choices = {preset.name: preset.summary for preset in base.game.presets}

        def use(name: str) -> None:
            self._start_from(Setup.choose(base.game, name, code=base.code))

        self._shell.show(Picker("Preset", choices, base.preset.name, use))

    def _pick_agent(self) -> None:
        plan = self.plan
        choices = {agent.name: agent.summary for agent in agents_for(plan.base.preset)}

        def use(name: str) -> None:
            base = plan.base.under(name)
            kept = (*base.declared, "preset")
            varied = {key: text for key, text in plan.varied.items() if key in kept}
            held = {key: value for key, value in plan.held.items() if key in kept}
            self._use(Plan(base, varied or {"gamma": USUAL_VALUES["gamma"]}, held))

        self._shell.show(Picker("Learning rule", choices, plan.base.agent.name, use))

    def _settings(self) -> dict[str, str]:
        """Those not varied, by the name that the window gives them."""
        declared = self.plan.base.declared
        return {spaced(name): name for name in declared if name not in self.plan.varied}

    def _pick_key(self, old: str | None) -> None:
        choices = {"agent": "The learning rule.", "preset": "The senses and settings."}
        choices = {name: words for name, words in choices.items() if name not in self.plan.varied}
        keys = self._settings()
        choices |= {label: self.plan.base.declared[name].meaning for label, name in keys.items()}

        def use(label: str) -> None:
            self._vary(old, keys.get(label, label))

        self._shell.show(Picker("What to vary", choices, "", use))

    def _vary(self, old: str | None, new: str | None) -> None:
        plan = self.plan
        varied, held = {key: text for key, text in plan.varied.items() if key != old}, plan.held
        if new:
            varied[new] = suggested_values(plan.base, new)
        if new == "epsilon":  # if ε fell, only the first moments would differ
            falling = [n for n, value in STEADY_EPSILON.items() if plan.base.values[n] != value]
            held = {**{name: STEADY_EPSILON[name] for name in falling}, **held}
        self._use(replace(plan, varied=varied, held=held))

    def _set_values(self, key: str, text: str) -> None:
        self._use(replace(self.plan, varied={**self.plan.varied, key: text}))

    def _pick_held(self) -> None:
        base, keys = self.plan.base, self._settings()

        def ask(label: str) -> None:
            name = keys[label]
            value = show(self.plan.held.get(name, base.defaults[name]))
            self._shell.show(Prompt(label, self._meaning(name), value, partial(self._hold, name)))

        choices = {label: base.declared[name].meaning for label, name in keys.items()}
        self._shell.show(Picker("What to hold", choices, "", ask))

    def _hold(self, name: str, text: str | None) -> None:
        held = dict(self.plan.held)
        if text is None:
            del held[name]
        else:
            held[name] = self.plan.base.declared[name].parse(text)
        self._use(replace(self.plan, held=held))

    def _set_seeds(self, text: str) -> None:
        self.seeds = int(SEEDS.parse(text))

    def _set_length(self, text: str) -> None:
        self._length = int(LENGTH.parse(text.replace(",", "")))

    def _set_unit(self, unit: str) -> None:
        if unit != self._unit:
            self._unit, self._length = unit, QUICK_STEPS if unit == "steps" else 500


def suggested_values(base: Setup, key: str) -> str:
    if key in NAMES:
        named = agents_for(base.preset) if key == "agent" else base.game.presets
        return ", ".join(each.name for each in named[:3])
    item = base.declared[key]
    if item.choices or isinstance(item.default, bool):
        return ", ".join(item.choices or ("off", "on"))
    if key in USUAL_VALUES and (key != "alpha" or float(item.default) >= 0.01):
        return USUAL_VALUES[key]
    stops = stops_of(item, float(item.default))
    at = stops.index(float(item.default))
    return ", ".join(map(show, stops[max(at - 2, 0) :: 2][:3]))
