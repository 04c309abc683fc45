"""A look inside the deep Q-network: its inputs, activations, outputs and loss."""

import math
from typing import cast

import numpy as np
from pygame import FRect

from qarcade.agents.network_q import Network
from qarcade.core.record import Floats
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.layout import columns, cut_right, cut_top, inset
from qarcade.ui.kit.theme import BACKGROUND, GOLD, MUTED, RAISED, SMALL, TEXT, heat
from qarcade.ui.kit.words import brief, minus, spaced
from qarcade.ui.renderers.facts import OFF
from qarcade.ui.renderers.look import Insight, Key, Overlay, square

LEAST_ROW, ROW = 14, 22
LARGEST_CELL = 20


def draw(canvas: Canvas, area: FRect, insight: Insight) -> str:
    network, space = cast(Network, insight.q), insight.setup.senses.space
    inputs, first, second = network.activations(insight.state)
    card = inset(area, 10)
    canvas.tint(card, BACKGROUND, 0.86, 10)
    parts = columns(inset(card, 16, 10), (1.35, 1, 1, 1.1), 18)
    titles = (f"{len(inputs)} inputs", f"{len(first)} units", f"{len(second)} units", "values")
    for part, title in zip(parts, titles, strict=True):
        canvas.text(title, cut_top(part, 20, 4), SMALL, bold=True)

    if len(space.facts) * LEAST_ROW <= parts[0].height:
        draw_facts(canvas, parts[0], space.read(insight.state))
    else:
        draw_units(canvas, parts[0], np.abs(inputs))
    draw_units(canvas, parts[1], first)
    draw_units(canvas, parts[2], second)
    draw_outputs(canvas, parts[3], insight)
    return "Facts flow left to right, through two layers. Loss: the mean squared TD error."


def draw_facts(canvas: Canvas, area: FRect, facts: dict[str, str]) -> None:
    height = min(ROW, area.height / len(facts))
    for name, value in facts.items():
        row, is_on = cut_top(area, height, 0), value not in OFF
        place = cut_right(row, min(canvas.width_of(value, 12), row.width / 2), 4)
        canvas.text(minus(value), place, 12, GOLD if is_on else MUTED, align="midright")
        canvas.text(spaced(name), row, 12, TEXT if is_on else MUTED)


def draw_units(canvas: Canvas, area: FRect, units: Floats) -> None:
    across = 4 * math.ceil(math.sqrt(len(units) * area.width / max(area.height, 1)) / 4)
    across = max(across, 4)
    down = math.ceil(len(units) / across)
    units = np.nan_to_num(units)
    colours = np.zeros((down * across, 4))
    colours[: len(units), :3] = np.where(
        units[:, None] > 0, heat(units / (units.max() or 1)), canvas.ink(RAISED)
    )
    colours[: len(units), 3] = 255
    cell = min(area.width / across, area.height / down, LARGEST_CELL)
    canvas.grid(FRect(area.topleft, (across * cell, down * cell)), colours.reshape(down, across, 4))


def draw_outputs(canvas: Canvas, area: FRect, insight: Insight) -> None:
    network, names = cast(Network, insight.q), insight.setup.senses.space.actions
    values, progress = network.look_up(insight.state), network.progress[0]
    room = max(int(area.height / ROW) - 3, 1)
    for action in sorted(np.argsort(-values)[:room]):
        row, is_best = cut_top(area, ROW, 0), values[action] == values.max()
        colour, number = GOLD if is_best else TEXT, brief(float(values[action]))
        place = cut_right(row, canvas.width_of(number, SMALL, is_best), 4)
        canvas.text(number, place, SMALL, colour, is_best, "midright")
        canvas.text(spaced(names[action]).lower(), row, SMALL, colour, is_best)
    cut_top(area, 8)
    canvas.paragraph(f"Loss {brief(progress.loss)}\n{progress.updates:,} updates", area, SMALL)


NETWORK_OVERLAY = Overlay(
    "Show the network's inputs, activations and loss.",
    draw,
    legend=(
        Key(square, tuple(heat(np.ones(1))[0].astype(int).tolist()), "very active"),
        Key(square, tuple(heat(np.full(1, 0.2))[0].astype(int).tolist()), "a little"),
        Key(square, RAISED, "silent"),
    ),
)
