"""The Brain tab for a sum of small tables: what each adds, and how a change is shared out."""

from typing import NamedTuple, cast

import numpy as np
from pygame import FRect

from qarcade.agents.linear import work_out_returns
from qarcade.agents.linear_tables import HORIZON, SumOfTables
from qarcade.core.record import Floats, Rows, copy_of_rows
from qarcade.ui.explanation import Sum, bracketed, distinct, with_digits
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_left, cut_right, cut_top
from qarcade.ui.kit.theme import BAD, GOLD, GOOD, LINE, MUTED, RAISED, SMALL, TEXT
from qarcade.ui.kit.words import spaced
from qarcade.ui.panels.brain import View, draw_state, draw_sums, draw_values
from qarcade.ui.panels.frame import heading
from qarcade.ui.renderers.linear import TABLES_OVERLAY, signed, terms_of, verdict
from qarcade.ui.renderers.look import Insight

ROW = 22
MOST_ROWS = 6  # with more actions than this, the tables are left to the overlay
LOOK_BACK = 3  # the move on show, unless the mouse picks another: far enough back for λ to matter


class Lesson(NamedTuple):
    """The moves that have just been learned from, or those that wait, as they stand so far."""

    moves: Rows
    changes: Floats  # [move, small table]
    is_learned: bool


def lesson_of(insight: Insight) -> Lesson:
    q, settings = cast(SumOfTables, insight.q), insight.setup.values
    waiting, learned = int(q.progress[0].waiting), int(q.progress[0].learned)
    if not waiting:
        return Lesson(q.moves[:learned], q.changes[:learned], True)
    moves = copy_of_rows(q.moves[:waiting])
    work_out_returns(moves, waiting, float(settings["gamma"]), float(settings["trace_decay"]))
    cells = q.rows_moved[:waiting], moves["action"][:, None]
    moves["old"] = q.table.values[cells].sum(axis=1)
    alphas = np.full(cells[0].shape, float(settings["alpha"]))
    if halflife := int(settings["alpha_halflife"]):
        alphas *= halflife / (halflife + q.table.visits[cells])
    shares = (moves["target"] - moves["old"]) / len(q.tables)
    return Lesson(moves, alphas * shares[:, None], False)


def draw_bars(ui: Controls, strip: FRect, slots: list[FRect], amounts: Floats, most: float) -> None:
    """Up from the strip's middle for a gain, and down for a loss."""
    ui.fill(FRect(strip.x, strip.centery - 0.5, strip.width, 1), LINE)
    for slot, amount in zip(slots, np.nan_to_num(amounts).tolist(), strict=False):
        if amount and most > 0:
            height = max(1, min(abs(amount) / most, 1) * (strip.height / 2 - 1))
            top = strip.centery - height if amount > 0 else strip.centery
            bar = FRect(slot.x + slot.width * 0.15, top, max(1, slot.width * 0.7), height)
            ui.fill(bar, GOOD if amount > 0 else BAD)


def draw_thoughts(ui: Controls, area: FRect, insight: Insight) -> None:
    setup, terms = insight.setup, terms_of(insight)
    draw_state(ui, area, setup, insight.state)
    if len(terms.total) > MOST_ROWS:
        draw_values(ui, area, setup, terms.total)
        return
    tip = (
        "A move's value is a sum. Each column is one small table: a bar points up if the table "
        "adds more to that move than to the others, and down if less. Point at one for its numbers."
    )
    title = heading(ui, area, f"It adds up {len(terms.names)} small tables", tip)
    ui.text("value", title, 12, MUTED, align="midright")
    block = cut_top(area, len(terms.total) * ROW, 3)
    labels, totals = cut_left(block, 62, 4), cut_right(block, 56, 4)
    slots, actions = columns(block, len(terms.names), 0), setup.senses.space.actions
    leanings = terms.added - terms.added.mean(axis=1, keepdims=True)
    ui.fill(block, RAISED, 4)
    for action, number in enumerate(distinct(terms.total.tolist())):
        is_best = action == terms.best and terms.decider is not None
        name, colour = spaced(actions[action]).lower(), ui.accent if is_best else TEXT
        ui.text(name, cut_top(labels, ROW, 0), SMALL + 1, colour, is_best)
        ui.text(number, cut_top(totals, ROW, 0), SMALL + 1, colour, is_best, "midright")
        strip = FRect(block.x, block.y + action * ROW, block.width, ROW)
        draw_bars(ui, strip, slots, leanings[:, action], float(np.abs(leanings).max()))

    words = verdict(terms, setup, terms.decider)
    for table, slot in enumerate(slots):
        if table == terms.decider:
            ui.outline(slot, GOLD, 3, 1.5)
        if ui.hovering(slot):
            ui.outline(slot, TEXT, 3, 1)
            added = zip(actions, terms.added[table].tolist(), strict=True)
            numbers = ", ".join(f"{spaced(name).lower()} {signed(value)}" for name, value in added)
            words = f"“{terms.names[table]}” adds: {numbers}"
    line = cut_top(area, 18, 8)
    ui.text(words, line, 12, MUTED)
    ui.region(line, words)


def return_lines(lesson: Lesson, at: int, gamma: float, trace_decay: float) -> list[Sum]:
    def brief(value: float) -> str:
        return with_digits(value, 4)

    def term(value: float) -> str:
        return bracketed(brief(value))

    move = lesson.moves[at]
    onward, working = move.future, "the best next value alone"
    if at + 1 < len(lesson.moves) and not move.is_cut:
        later = lesson.moves[at + 1].target
        onward = (1 - trace_decay) * move.future + trace_decay * later
        working = f"{brief(1 - trace_decay)} × {term(move.future)} + "
        working += f"{brief(trace_decay)} × {term(later)} ="
    target, old = brief(move.target), term(move.old)
    return [
        Sum("what follows", working, brief(onward)),
        Sum("λ-return G", f"{brief(move.reward)} + {brief(gamma)} × {term(onward)} =", target),
        Sum("error G − Q(s,a)", f"{target} − {old} =", brief(move.target - move.old)),
    ]


def draw_update(ui: Controls, area: FRect, insight: Insight) -> None:
    setup, lesson, last = insight.setup, lesson_of(insight), insight.last
    count = len(lesson.moves)
    if last is None or count == 0:
        return
    tip = f"{setup.agent.title}. {setup.agent.summary} {setup.agent.remark}"
    title = heading(ui, area, "Just learned" if lesson.is_learned else "Waiting to learn", tip)
    move = spaced(setup.senses.space.actions[last.action]).lower()
    how = f"last move: {move}, {'at random' if last.explored else 'chosen'}"
    ui.text(how, title, SMALL, GOLD if last.explored else TEXT, align="midright")

    strip = cut_top(area, 30, 2)
    slots, errors = columns(strip, HORIZON, 0)[:count], lesson.moves["target"] - lesson.moves["old"]
    at = next(
        (t for t, slot in enumerate(slots) if ui.hovering(slot)), max(count - 1 - LOOK_BACK, 0)
    )
    ui.region(strip, "λ-return − Q(s,a), from the first move to the latest. Point at one.")
    ui.fill(strip, RAISED, 4)
    draw_bars(ui, strip, slots, errors, float(np.abs(errors).max()))
    ui.outline(slots[at].inflate(2, 0), TEXT, 2, 1)
    chosen = spaced(setup.senses.space.actions[lesson.moves[at].action]).lower()
    words = f"Each move's error. Marked: move {at + 1} of {count}, {chosen}."
    ui.text(words, cut_top(area, 17, 2), 12, MUTED)

    ui.text(setup.agent.equation.splitlines()[0], cut_top(area, 20, 0), SMALL, ui.accent)
    gamma, trace_decay = float(setup.values["gamma"]), float(setup.values["trace_decay"])
    draw_sums(ui, area, return_lines(lesson, at, gamma, trace_decay))
    draw_shares(ui, area, terms_of(insight).names, lesson.changes[at], lesson.is_learned)


def draw_shares(
    ui: Controls, area: FRect, names: list[str], changes: Floats, is_learned: bool
) -> None:
    cut_top(area, 3, 0)
    row = cut_top(area, ROW, 2)
    label, total = cut_left(row, 62, 4), cut_right(row, 56, 4)
    ui.text("shared" if is_learned else "to share", label, SMALL)
    ui.text(with_digits(float(changes.sum()), 2), total, SMALL, ui.accent, True, "midright")
    slots = columns(row, len(names), 0)
    ui.fill(row, RAISED, 4)
    draw_bars(ui, row, slots, changes, float(np.abs(changes).max()))
    words = f"Each table's row moves by its own α × error ÷ {len(names)}."
    for name, change, slot in zip(names, changes.tolist(), slots, strict=True):
        if ui.hovering(slot):
            ui.outline(slot, TEXT, 3, 1)
            words = f"The row of “{name}” moves by {with_digits(change, 3)}."
    ui.text(words, cut_top(area, 18, 0), 12, MUTED)


LINEAR_VIEW = View({"Tables": TABLES_OVERLAY}, draw_thoughts, draw_update, "of its latest states")
