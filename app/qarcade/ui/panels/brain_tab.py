"""The Brain tab."""

from functools import partial

from pygame import FRect

from qarcade.ui.kit.controls import Action, Controls
from qarcade.ui.kit.layout import cut_bottom
from qarcade.ui.kit.theme import CHIP, MUTED, SMALL
from qarcade.ui.panels.frame import heading
from qarcade.ui.panels.live_board import LiveBoard
from qarcade.ui.panels.views import overlays_for, view_of

NO_OVERLAY = "None"


def draw_brain(ui: Controls, area: FRect, board: LiveBoard, step_to_change: Action) -> None:
    insight = board.insight
    tips = {name: overlay.tip for name, overlay in overlays_for(insight.setup).items()}
    tips[NO_OVERLAY] = "Show the board alone."
    chosen = board.overlay if board.overlay in tips else NO_OVERLAY
    ui.chips(cut_bottom(area, CHIP - 2, 0), tips, chosen, partial(setattr, board, "overlay"))
    heading(ui, cut_bottom(area, 19, 6), "Show on the board")
    tip = "Skip the moves that teach it nothing, and stop at one that changes a value (N)."
    ui.button(cut_bottom(area, CHIP - 2, 4), "Step to the next change", tip, step_to_change)
    view = view_of(insight.setup)
    with ui.clipped(area.inflate(8, 0)):
        view.draw_thoughts(ui, area, insight)
        if insight.last is not None:
            view.draw_update(ui, area, insight)
        else:
            heading(ui, area, "Why that move?")
            words = "Press Step to see one real update, in symbols and in numbers."
            ui.paragraph(words, area, SMALL + 1, MUTED)
