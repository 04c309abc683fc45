"""How the window looks and sounds."""

from functools import partial

from qarcade.ui.dialogs.basic import Dialog
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_top
from qarcade.ui.kit.theme import MUTED, SMALL
from qarcade.ui.preferences import Preferences

OPTIONS = {
    "light": ("Light theme", "Dark text on white, which suits a projector."),
    "larger_text": ("Larger text", "For the back of the room."),
    "full_screen": ("Full screen", "F11 does this too."),
    "mute": ("Mute", "M does this too."),
}


class Options(Dialog):
    title = "Display and sound"

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    def draw(self, ui: Controls) -> None:
        body, row = self.frame(ui, 460, 58 * len(OPTIONS))
        for option, (label, meaning) in OPTIONS.items():
            flip = partial(self._preferences.flip, option)
            ui.switch(cut_top(body, 28, 0), label, "", self._preferences.is_on(option), flip)
            ui.text(meaning, cut_top(body, 20, 10), SMALL, MUTED)
        ui.text("These are remembered.", row, SMALL + 1, MUTED)
        self.answers(ui, row, "Close", "")

    def accept(self) -> None:
        self.close()
