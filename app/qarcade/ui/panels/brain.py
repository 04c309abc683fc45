"""The pieces of the Brain tab: what the agent sees, what it thinks, and how it just learned."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from pygame import FRect

from qarcade.core.record import Floats
from qarcade.core.space import State, plain
from qarcade.training.loop import LastStep
from qarcade.training.setup import Setup
from qarcade.ui.explanation import Sum, distinct, remark_on, update_lines
from qarcade.ui.kit import sprites
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.theme import FAINT, GOLD, GOOD, MUTED, RAISED, SMALL, TEXT
from qarcade.ui.kit.words import spaced
from qarcade.ui.panels.frame import heading
from qarcade.ui.renderers.look import Insight, Overlay

ROW = 21
MOST_BARS = 12  # with more actions than this, only the best get a bar
SHORTEST_BAR = 0.06


def draw_state(ui: Controls, area: FRect, setup: Setup, state: State, lines: int = 2) -> None:
    """Like the other pieces, it uses up the top of `area`."""
    heading(ui, area, "It sees", "The state: all that the agent knows of this moment.")
    words, place = setup.senses.describe(state), cut_top(area, lines * 19.1 * ui.text_zoom, 4)
    ui.paragraph(words[:1].upper() + words[1:], place, SMALL + 1)
    ui.region(place, words)


def bar_lengths(values: Floats) -> Floats:
    """From the worst move's stub to the best move's full bar, so longer is always better."""
    span = values.max() - values.min()
    shares = (values - values.min()) / span if span else np.zeros(len(values))
    return SHORTEST_BAR + (1 - SHORTEST_BAR) * shares


def draw_values(ui: Controls, area: FRect, setup: Setup, values: Floats) -> None:
    tip = "The Q-values: the reward that it expects after each move. A longer bar is a better move."
    title, values = heading(ui, area, "It values each move", tip), np.nan_to_num(values)
    shown = sorted(np.argsort(-values, kind="stable")[:MOST_BARS].tolist())
    note = (
        "longer is better" if len(values) <= MOST_BARS else f"the best {MOST_BARS} of {len(values)}"
    )
    ui.text(note, title, 12, MUTED, align="midright")
    names = [spaced(setup.senses.space.actions[action]).lower() for action in shown]
    numbers, lengths = distinct(values[shown].tolist()), bar_lengths(values).tolist()

    across = 1 if len(shown) <= 6 else 2
    down = -(-len(shown) // across)
    parts = columns(cut_top(area, down * ROW, 8), across, 14)
    name_width = min(max(ui.width_of(name, SMALL + 1, True) for name in names), parts[0].width / 3)
    for place, (action, name, number) in enumerate(zip(shown, names, numbers, strict=True)):
        row = cut_top(parts[place // down], ROW, 0)
        is_best = bool(values[action] == values.max() != values.min())
        ui.text(name, cut_left(row, name_width), SMALL + 1, ui.accent if is_best else TEXT, is_best)
        label = cut_right(row, 74 if across == 1 else 56, 4)
        ui.text(number, label, SMALL + 1, TEXT if is_best else MUTED, is_best, "midright")
        track = inset(row, 0, 5)
        ui.fill(track, RAISED, 4)
        ui.fill(track.move_to(width=track.width * lengths[action]), GOOD if is_best else FAINT, 4)


def draw_thoughts(ui: Controls, area: FRect, setup: Setup, state: State, values: Floats) -> None:
    draw_state(ui, area, setup, state, 3 if len(values) < 4 else 2)
    draw_values(ui, area, setup, values)


def draw_move(ui: Controls, area: FRect, setup: Setup, last: LastStep) -> None:
    title = heading(ui, area, "Its last move", f"{setup.learner.title}. {setup.learner.summary}")
    how = "at random" if last.explored else "chosen"
    move = spaced(setup.senses.space.actions[last.action]).lower()
    ui.text(f"{move}, {how}", title, SMALL + 1, GOLD if last.explored else TEXT, True, "midright")
    before = f"from s: {setup.senses.describe(plain(last.state))}"
    row = cut_top(area, 18, 2)
    ui.text(before, row, SMALL, MUTED)
    ui.region(row, before)


def draw_equation(ui: Controls, area: FRect, equation: str, size: float = SMALL) -> None:
    for line in equation.splitlines():
        row = cut_top(area, size + 7, 1)
        left, arrow, right = line.partition("←")
        ui.text(left, cut_left(row, min(ui.width_of(left, size), row.width), 0), size, ui.accent)
        if arrow:  # the font has none
            ui.picture(sprites.arrow, cut_left(row, size, 0).center, size - 2, ui.accent, turn=90)
            ui.text(right, row, size, ui.accent)


def draw_sums(ui: Controls, area: FRect, sums: Sequence[Sum]) -> None:
    """The last is the result."""
    for number, (name, working, result) in enumerate(sums, start=1):
        row, is_last = cut_top(area, 19, 0), number == len(sums)
        ui.region(row, working)
        ui.text(name, cut_left(row, ui.width_of(name, SMALL)), SMALL)
        place = cut_right(row, ui.width_of(result, SMALL, is_last), 4)
        ui.text(result, place, SMALL, ui.accent if is_last else TEXT, is_last, "midright")
        ui.text(working, row, 12, MUTED, align="midright")


def draw_update(ui: Controls, area: FRect, setup: Setup, last: LastStep) -> None:
    draw_move(ui, area, setup, last)
    draw_equation(ui, area, setup.learner.equation)
    draw_sums(ui, area, update_lines(setup, last))
    if area.height > 16 and (remark := remark_on(setup, last)):
        ui.region(area, remark)
        cut_top(area, ui.paragraph(remark, area, 12, MUTED), 2)


def plain_thoughts(ui: Controls, area: FRect, insight: Insight) -> None:
    draw_thoughts(ui, area, insight.setup, insight.state, insight.q.look_up(insight.state))


def plain_update(ui: Controls, area: FRect, insight: Insight) -> None:
    if insight.last is not None:
        draw_update(ui, area, insight.setup, insight.last)


@dataclass(frozen=True)
class View:
    """How the window looks inside one kind of Q-function."""

    overlays: Mapping[str, Overlay] = field(default_factory=dict)
    draw_thoughts: Callable[[Controls, FRect, Insight], None] = plain_thoughts
    draw_update: Callable[[Controls, FRect, Insight], None] = plain_update
    rows: str = "states so far"  # what the Table tab lists
