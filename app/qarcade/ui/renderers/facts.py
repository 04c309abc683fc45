"""The overlay for any senses: a card that lists the facts."""

from pygame import FRect

from qarcade.ui.kit import sprites
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.layout import cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.theme import BACKGROUND, GOLD, MUTED, TEXT
from qarcade.ui.kit.words import minus, spaced
from qarcade.ui.renderers.look import Insight, Key, Overlay

ROW, SIZE, WIDEST = 17, 12, 230
OFF = ("0", "False", "no", "")


def draw(canvas: Canvas, area: FRect, insight: Insight) -> str:
    facts = insight.setup.senses.space.read(insight.state)
    room = max(int((area.height - 36) / ROW), 2)
    lines = [(spaced(name), minus(value)) for name, value in facts.items()]
    if len(lines) > room:
        lines[room - 1 :] = [(f"and {len(lines) - room + 1} more", "")]
    widths = [canvas.width_of(f"{name} {value}", SIZE) for name, value in lines]
    width = min(max(widths, default=0) // 20 * 20 + 70, WIDEST)  # in steps, so it seldom jumps
    card = FRect(area.right - width - 8, area.y + 8, width, len(lines) * ROW + 12)
    canvas.tint(card, BACKGROUND, 0.72, 8)
    card = inset(card, 8, 6)
    for name, value in lines:
        row, is_on = cut_top(card, ROW, 0), value not in OFF
        bullet = cut_left(row, 8, 6).center
        if is_on:
            canvas.dot(bullet, 4, GOLD)
        place = cut_right(row, min(canvas.width_of(value, SIZE), row.width * 0.6), 4)
        canvas.text(value, place, SIZE, TEXT if is_on else MUTED, align="midright")
        canvas.text(name, row, SIZE, TEXT if is_on else MUTED)
    return "The card lists the facts that make up its state. It knows nothing else."


FACTS_OVERLAY = Overlay(
    "List the facts that the agent is given.",
    draw,
    legend=(Key(sprites.disc, GOLD, "a fact that is true, or not zero"),),
)
