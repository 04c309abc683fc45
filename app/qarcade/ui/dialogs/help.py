"""The help page."""

from qarcade.ui.dialogs.basic import Dialog
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_left, cut_top
from qarcade.ui.kit.theme import MUTED, SMALL

IDEAS = {
    "State": "What the agent senses. It knows nothing else about the game.",
    "Value": "Its guess at the reward that will follow a move. "
    "The Q-table has one for each state and move.",
    "Learning": "After each step, it nudges one value toward the reward it got "
    "plus the best value that comes next.",
    "α, γ and ε": "How large that nudge is, how much later rewards count, "
    "and how often it moves at random.",
    "Frozen check": "A copy of the agent plays new games with no learning and no random moves. "
    "That is its true skill.",
}
KEYS = {
    "Space": "pause or go on",
    ".": "one step",
    "N": "step to the next change",
    "+  −": "faster, slower",
    "H": "play it yourself",
    "Arrows, WASD": "steer",
    "1  2  3": "rest, hunt, travel",
    "Tab, Enter": "go to a control, press it",
    "Ctrl/Cmd+S": "save",
    "Ctrl/Cmd+O": "load",
    "M": "mute",
    "F2": "theme and text size",
    "F11": "full screen",
    "Esc": "back",
    "F1": "this help",
}


class Help(Dialog):
    title = "How it works"

    def draw(self, ui: Controls) -> None:
        body, row = self.frame(ui, 880, 420)
        ideas, keys = columns(body, (1.55, 1), 36)
        for name, meaning in IDEAS.items():
            ui.text(name, cut_top(ideas, 20, 0), colour=ui.accent, bold=True)
            cut_top(ideas, ui.paragraph(meaning, ideas, SMALL + 1), 10)
        for name, meaning in KEYS.items():
            line = cut_top(keys, 24, 4)
            ui.text(name, cut_left(line, 124), SMALL + 1, bold=True)
            ui.text(meaning, line, SMALL + 1, MUTED)
        ui.text("Rest the mouse on any control to see what it does.", row, SMALL + 1, MUTED)
        self.answers(ui, row, "Close", "")

    def accept(self) -> None:
        self.close()
