"""The Senses tab: tick the facts that the agent gets, or write them yourself."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from qarcade.games.ticks import Tick
from qarcade.own.code import ticked
from qarcade.own.starter import count_states, first_ticks, offered
from qarcade.training.setup import Setup
from qarcade.ui.dialogs.browser import Browser
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_right, cut_top
from qarcade.ui.kit.theme import BAD, BUTTON, GOLD, MUTED, SMALL
from qarcade.ui.own_code import CodeFile, for_game_moves
from qarcade.ui.panels.frame import heading
from qarcade.ui.session import Session
from qarcade.ui.shell import Shell

ROW = 48
ROLES = {
    "state": "state: what it senses",
    "reward": "reward: what it is paid",
    "choose": "choose: how it explores",
    "update": "update: how it learns",
}


class SensesPanel:
    def __init__(
        self, shell: Shell, session: Session, file: CodeFile, restart: Callable[[Setup], object]
    ) -> None:
        self._shell, self._session, self._file, self._restart = shell, session, file, restart
        self._ticks = first_ticks(session.setup.game)
        self._code: object = None

    def draw(self, ui: Controls, area: FRect) -> None:
        code = self._session.setup.code
        if code is not self._code:
            self._code, self._ticks = code, dict(code.ticks) if code and code.ticks else self._ticks
        if self._file.path:
            self._draw_file(ui, area, self._file.path.name)
        else:
            self._draw_ticks(ui, area)

    def _draw_ticks(self, ui: Controls, area: FRect) -> None:
        setup, ticks = self._session.setup, self._ticks
        row = cut_bottom(area, BUTTON, 8)
        tip = "Make a starter file of plain Python, and open it in your editor."
        ui.button(cut_left(row, row.width / 2 - 4), "Write your own", tip, self._file.write)
        ui.button(row, "Open a file", "Run a file that you have written.", self._browse)
        if not offered(setup.game):
            heading(ui, area, "Your own senses")
            words = "Write a function that says what the agent knows of each observation."
            ui.paragraph(words, area, SMALL + 1, MUTED)
            return

        row, in_use = cut_bottom(area, BUTTON, 6), bool(setup.code and setup.code.ticks == ticks)
        tip = "Start a new agent that senses just these. Undo brings this one back."
        start = self._start if ticks and not in_use else None
        ui.button(cut_left(row, row.width / 2 - 4), "Learn with these", tip, start, "main")
        tip = "Write these facts as a starter file, and open it in your editor."
        ui.button(row, "Show as code", tip, partial(self._file.write, ticks) if ticks else None)
        words = "Tick at least one fact."
        if ticks:
            words = f"That makes up to {count_states(setup.game, ticks, setup.values):,} states."
            words += " In use." if in_use else ""
        ui.text(words, cut_bottom(area, 22, 4), SMALL + 1, ui.accent)

        heading(
            ui,
            area,
            "Choose what it senses",
            "Together, the facts are its state. More take longer to learn.",
        )
        height = min(ROW, area.height / len(offered(setup.game)))
        for tick in offered(setup.game):
            self._draw_tick(ui, cut_top(area, height, 0), tick)

    def _draw_tick(self, ui: Controls, area: FRect, tick: Tick) -> None:
        top, step = cut_top(area, 24, 0), self._ticks.get(tick.name)
        usual = tick.first or (tick.steps[len(tick.steps) // 2] if tick.steps else 1)
        flip = partial(self._set, tick, None if step else usual)
        ui.switch(cut_left(top, 150, 16), tick.label, tick.meaning, bool(step), flip)
        if step and tick.steps:
            steps = {f"by {each}": f"Count in steps of {each}." for each in tick.steps}
            place = cut_right(top, 52 * len(steps))
            ui.chips(place, steps, f"by {step}", lambda name: self._set(tick, int(name[3:])))
        if area.height >= 16:
            ui.text(tick.meaning, cut_top(area, 16), 12, MUTED)

    def _draw_file(self, ui: Controls, area: FRect, name: str) -> None:
        setup, row = self._session.setup, cut_bottom(area, BUTTON, 8)
        ui.button(
            cut_left(row, row.width / 2 - 4), "Edit", "Open it in your editor.", self._file.edit
        )
        ui.button(row, "Stop using it", "Start a new agent with the preset alone.", self._stop)
        heading(ui, area, "Your own code")
        lines = [(f"Save {name}, and the agent starts again on it.", ui.accent)]
        if self._file.mistake:
            lines.append((self._file.mistake, BAD))
        elif setup.code and setup.binding:
            given = [ROLES[role] for role in setup.code.functions]
            lines.append(("\n".join(given) or "It has none of the four functions yet.", MUTED))
            if setup.binding.slow_note:
                lines.append((setup.binding.slow_note, GOLD))
            elif setup.binding.is_compiled:
                lines.append(("It runs as machine code.", MUTED))
        for words, colour in lines:
            cut_top(area, ui.paragraph(words, area, SMALL + 1, colour), 12)

    def _set(self, tick: Tick, step: int | None) -> None:
        others = {name: each for name, each in self._ticks.items() if name != tick.name}
        self._ticks = others | ({tick.name: step} if step else {})

    def _start(self) -> None:
        setup = for_game_moves(self._session.setup)
        self._restart(setup.with_code(ticked(setup.game, self._ticks)))

    def _stop(self) -> None:
        self._file.path = None
        if self._session.setup.code:
            self._restart(self._session.setup.with_code(None))

    def _browse(self) -> None:
        self._shell.show(Browser(self._shell, "Run a file of yours", (".py",), self._file.offer))
