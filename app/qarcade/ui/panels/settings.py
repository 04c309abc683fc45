"""The Settings tab: a row for each declared setting."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from pygame import FRect

from qarcade.agents import AGENTS
from qarcade.agents.agent import Agent
from qarcade.core.errors import UserError
from qarcade.core.settings import Setting, Value, show
from qarcade.training.setup import SEED, Setup
from qarcade.ui.dialogs.basic import Message, Picker, Prompt
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_right, cut_top
from qarcade.ui.kit.scroller import Scroller
from qarcade.ui.kit.theme import CHIP, GOLD, MUTED, SMALL
from qarcade.ui.kit.words import minus, spaced
from qarcade.ui.panels.editor import keeping_drawing
from qarcade.ui.session import Session
from qarcade.ui.shell import Shell

GROUPS = {
    "Learning": "How the agent learns.",
    "Rewards": "What it is paid for.",
    "World": "The game itself.",
}
ROW = 86
HARDLY_EVER = 0.005  # an ε below this will not find out what a new reward pays
ROUND_NUMBERS = [digit * 10**power for power in range(-1, 13) for digit in (1, 2, 5)]


class SettingsPanel:
    def __init__(
        self,
        shell: Shell,
        session: Session,
        restart: Callable[[Setup], object],
        switch_rule: Callable[[str], object],
    ) -> None:
        self._shell, self._session = shell, session
        self._restart, self._switch_rule = restart, switch_rule
        self._group, self._scroller = "Learning", Scroller(1)
        self._sliding: tuple[str, Value] | None = None  # applied when the knob is let go
        self._offers_exploring = False

    def draw(self, ui: Controls, area: FRect) -> None:
        setup = self._session.setup
        ui.chips(cut_top(area, CHIP), GROUPS, self._group, self._open_group)
        items = [item for item in setup.declared.values() if group_of(setup, item) == self._group]
        if self._group == "Learning":
            items.sort(key=lambda item: hasattr(setup.agent.mind, item.name))  # the user's first
            row = cut_top(area, CHIP)
            ui.picker(cut_right(row, 170), setup.agent.title, setup.agent.summary, self._pick_rule)
            ui.text("learning rule", row, bold=True)
        elif self._group == "World":
            items.append(SEED)
        if self._offers_exploring and self._session.worker.snapshot.epsilon < HARDLY_EVER:
            self._draw_offer(ui, cut_bottom(area, 38))
        for number, place in self._scroller.rows(ui, area, len(items), ROW):
            item = items[number]
            self._draw_row(ui, place, item, setup.seed if item is SEED else setup.values[item.name])

    def _draw_offer(self, ui: Controls, row: FRect) -> None:
        tip = "Raise ε again, so that it tries other moves."
        ui.button(cut_right(row, 124), "Explore again", tip, self._explore_again, "main")
        ui.paragraph(
            "It has stopped exploring, so it may never find what pays now.", row, SMALL, GOLD
        )

    def _explore_again(self) -> None:
        self._offers_exploring = False
        self._session.explore_again()

    def _draw_row(self, ui: Controls, area: FRect, item: Setting, value: Value) -> None:
        top, shown = cut_top(area, 24, 0), value
        if self._sliding and self._sliding[0] == item.name:
            shown = self._sliding[1]
        apply = partial(self._apply, item)
        ui.text(spaced(item.name), top, SMALL + 1, bold=True)
        place, tip = cut_right(top, 96, 4), f"Type a value: {item.allowed}."
        if isinstance(value, bool):
            ui.switch(place, "", item.meaning, value, partial(apply, not value))
        elif shown != value:
            ui.text(minus(show(shown)), place, SMALL + 1, ui.accent, True, "center")
        else:
            ui.button(place, minus(show(value)), tip, partial(self._ask, item, value))
        if value != item.default:
            tip = f"Go back to {show(item.default)}."
            ui.button(cut_right(top, 62), "default", tip, partial(apply, item.default), "quiet")
        if item.choices:
            ui.chips(
                cut_top(area, 22, 0), dict.fromkeys(item.choices, item.meaning), str(value), apply
            )
        elif not isinstance(value, bool) and item is not SEED:
            stops = stops_of(item, float(value))

            def slide(share: float) -> None:
                self._sliding = item.name, item.parse(stops[round(share * (len(stops) - 1))])

            share = float(np.interp(float(shown), stops, np.linspace(0, 1, len(stops))))
            ui.slider(
                cut_top(area, 18, 0),
                item.name,
                item.meaning,
                share,
                slide,
                partial(self._let_go, item),
                steps=len(stops) - 1,
            )
        ui.paragraph(spaced(item.meaning), area, 12, MUTED)

    def _open_group(self, name: str) -> None:
        self._group, self._scroller.first = name, 0

    def _pick_rule(self) -> None:
        setup = self._session.setup
        choices = {agent.name: agent.summary for agent in rules_for(setup)}
        self._shell.show(
            Picker("Go on with another rule", choices, setup.agent.name, self._switch_rule)
        )

    def _ask(self, item: Setting, value: Value) -> None:
        words = f"{item.meaning} It can be {item.allowed}."
        self._shell.show(Prompt(spaced(item.name), words, show(value), partial(self._apply, item)))

    def _let_go(self, item: Setting) -> None:
        sliding, self._sliding = self._sliding, None
        if sliding:
            self._apply(item, sliding[1])

    def _apply(self, item: Setting, value: Value) -> None:
        old = self._session.setup
        try:
            if item is SEED:
                new = replace(old, seed=int(SEED.parse(value)))
            else:
                new = keeping_drawing(old, old.changed({item.name: value}))
        except UserError as error:  # it names settings as the command line does
            raise UserError(spaced(str(error))) from error
        if new.seed != old.seed or old.needs_fresh_agent(new):
            words = f"A new {spaced(item.name)} needs a fresh agent. Undo will bring this one back."
            self._shell.show(
                Message(
                    "Start afresh?", words, "Start afresh", partial(self._restart, new.afresh())
                )
            )
        elif new != old:
            self._session.change(new)
            self._offers_exploring |= item.is_reward


def rules_for(setup: Setup) -> list[Agent]:
    """Those that can learn from these senses. A user's or a task's are cut to fit any rule."""
    is_cut_to_fit = setup.game.fit_senses or (setup.code and "state" in setup.code.functions)
    space = setup.senses.space
    return [
        rule
        for rule in AGENTS.values()
        if is_cut_to_fit or not rule.representation.objection(space)
    ]


def group_of(setup: Setup, item: Setting) -> str:
    if not hasattr(setup.world_kind, item.name):  # the agent's, or the user's own
        return "Learning"
    return "Rewards" if item.is_reward else "World"


def stops_of(item: Setting, value: float) -> list[float]:
    """Where a slider stops. Its default and its present value are always among them."""
    span = item.high - item.low
    if item.stops:
        stops = list(item.stops)
    elif span <= 1:
        stops = np.linspace(item.low, item.high, 21).round(3).tolist()
    elif span <= 64:
        stops = list(range(int(item.low), int(item.high) + 1))
    else:
        reach = min(item.high, max(1000, 10 * abs(float(item.default))))
        signed = [0, *ROUND_NUMBERS, *(-number for number in ROUND_NUMBERS)]
        stops = [n for n in signed if item.low <= n and abs(n) <= reach]
    whole = isinstance(item.default, int)
    return sorted(
        {n for n in (*stops, float(item.default), value) if not whole or n == math.floor(n)}
    )
