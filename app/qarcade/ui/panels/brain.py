"""The Brain tab: what the agent sees, what it thinks of each move, and how it just learned."""

from functools import partial

import numpy as np
from pygame import FRect

from qarcade.agents.table import TABLE
from qarcade.core.record import Floats
from qarcade.training.loop import LastStep
from qarcade.training.setup import Setup
from qarcade.training.worker import Snapshot
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.theme import BAD, CHIP, GOLD, GOOD, MUTED, RAISED, SMALL, TEXT, mix
from qarcade.ui.kit.words import brief, exact
from qarcade.ui.panels.board import NO_OVERLAY, overlays_for
from qarcade.ui.panels.frame import heading
from qarcade.ui.panels.live_board import LiveBoard


def draw_brain(
    ui: Controls, area: FRect, board: LiveBoard, now: Snapshot, state: int, values: Floats
) -> None:
    tips = {name: overlay.tip for name, overlay in overlays_for(now.setup).items()}
    tips[NO_OVERLAY] = "Show the board alone."
    ui.paragraph(board.caption, cut_bottom(area, 34, 3), 12, MUTED)
    chosen = board.overlay if board.overlay in tips else NO_OVERLAY
    ui.chips(cut_bottom(area, CHIP - 2, 4), tips, chosen, partial(setattr, board, "overlay"))
    draw_thoughts(ui, area, now.setup, state, values)
    if board.shows_training and now.last:
        draw_update(ui, area, now.setup, now.last)
        return
    heading(ui, area, "Why that move?")
    words = "Press Step to see one real update, with its numbers."
    if not board.shows_training:
        words = f"The copy on the board is greedy: it takes the highest value. {words}"
    ui.paragraph(words, area, SMALL + 1, MUTED)


def draw_thoughts(ui: Controls, area: FRect, setup: Setup, state: int, values: Floats) -> None:
    """Uses up the top of `area`."""
    heading(ui, area, "It sees", "The state: all that the agent knows of this moment.")
    words = setup.senses.describe(state)
    lines = 3 if len(values) < 5 else 2
    ui.paragraph(words[:1].upper() + words[1:], cut_top(area, lines * 19.1, 6), SMALL + 1)
    tip = "The Q-values: the reward that it expects after each move."
    title, numbers = heading(ui, area, "It values each move", tip), np.nan_to_num(values).tolist()
    least, most = min(numbers), max(numbers)
    low, high, base = min(least, 0), max(most, 0), 0.0
    zoomed = 0 < most - least < 0.1 * abs(most)  # bars from zero would all look the same
    show = exact if zoomed else brief
    if zoomed:
        low, high = least - (most - least) / 4, most
        base = low
        ui.text("bars zoomed in", title, 12, MUTED, align="midright")
    for name, value in zip(setup.senses.space.actions, numbers, strict=True):
        row, is_best = cut_top(area, 22, 0), value == most != least
        ui.text(name.lower(), cut_left(row, 64), SMALL + 1, ui.accent if is_best else TEXT, is_best)
        number = cut_right(row, 70, 4)
        ui.text(show(value), number, SMALL + 1, TEXT if is_best else MUTED, is_best, "midright")
        track = inset(row, 0, 5)
        ui.fill(track, RAISED, 4)
        start, end = sorted(track.width * (at - low) / (high - low or 1) for at in (base, value))
        colour = mix(RAISED, GOOD if value > 0 else BAD, 1 if is_best else 0.55)
        ui.fill(FRect(track.x + start, track.y, end - start, track.height), colour, 4)
    cut_top(area, 10, 0)


def update_lines(setup: Setup, last: LastStep) -> list[tuple[str, str, str]]:
    """Each number of the update, with its name and the sum that it comes from."""
    old, future, error = exact(last.old_value), exact(last.future), exact(last.error)
    reward, gamma = exact(last.reward), exact(float(setup.values["gamma"]))

    def term(number: str) -> str:
        return f"({number})" if number.startswith("−") else number

    is_table = setup.agent.representation is TABLE
    return [
        ("old value", "", old),
        ("reward", "", reward),
        (setup.agent.future_name, "none follows the end" if last.terminated else "", future),
        ("TD error", f"{reward} + {gamma} × {term(future)} − {term(old)}", error),
        (
            "new value",
            f"{old} + {exact(last.alpha)} × {term(error)}" * is_table,
            exact(last.new_value),
        ),
    ]


def draw_update(ui: Controls, area: FRect, setup: Setup, last: LastStep) -> None:
    title = heading(ui, area, "Its last move", f"{setup.agent.title}. {setup.agent.summary}")
    how = "a random exploration" if last.explored else "greedy"
    move = setup.senses.space.actions[last.action].lower()
    ui.text(f"{move}: {how}", title, SMALL + 1, GOLD if last.explored else TEXT, True, "midright")
    before = f"from: {setup.senses.describe(last.state)}"
    row = cut_top(area, 18, 2)
    ui.text(before, row, SMALL, MUTED)
    ui.region(row, before)
    for name, working, result in update_lines(setup, last):
        row, is_new = cut_top(area, 20, 0), name == "new value"
        ui.region(row, working)
        ui.text(name, cut_left(row, ui.width_of(name, SMALL)), SMALL)
        place = cut_right(row, ui.width_of(result, SMALL, is_new), 4)
        ui.text(result, place, SMALL, ui.accent if is_new else TEXT, is_new, "midright")
        ui.text(working + " =" * ("×" in working), row, 12, MUTED, align="midright")
    if area.height > 14:
        ui.paragraph(setup.agent.remark, area, 12, MUTED)
