"""A look inside the deep Q-network: its inputs, activations, outputs and loss."""

from typing import cast

import numpy as np
from pygame import FRect

from qarcade.agents.network_brain import NETWORK, Network, input_names
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.layout import centred, columns, cut_left, cut_top, inset
from qarcade.ui.kit.theme import BACKGROUND, GOLD, MUTED, RAISED, SMALL, TEXT, heat
from qarcade.ui.kit.words import brief, spaced
from qarcade.ui.renderers.look import Insight, Overlay


def draw(canvas: Canvas, area: FRect, insight: Insight) -> str:
    network, space = cast(Network, insight.q), insight.setup.senses.space
    inputs, *hidden = network.activations(insight.state)
    values, progress = network.look_up(insight.state), network.progress[0]
    card = inset(area, 10)
    canvas.tint(card, BACKGROUND, 0.86, 10)
    parts = columns(inset(card, 16, 10), (1.25, 1, 1, 1), 20)
    titles = (f"{len(inputs)} inputs", "first 120 units", "second 120 units", "values")
    for part, title in zip(parts, titles, strict=True):
        canvas.text(title, cut_top(part, 20, 4), SMALL, bold=True)

    height = min(24, parts[0].height / len(inputs))
    for name, value in zip(input_names(space), inputs.tolist(), strict=True):
        row = cut_top(parts[0], height, 0)
        canvas.dot(cut_left(row, 12).center, 5, GOLD if value else RAISED)
        canvas.text(spaced(name) + f" {value:g}" * (value > 1), row, 12, TEXT if value else MUTED)
    for part, units in zip(parts[1:3], hidden, strict=True):
        colours = np.where(units[:, None] > 0, heat(units / (units.max() or 1)), RAISED)
        cell = min(part.width / 8, part.height / 15)
        place = centred(part, 8 * cell, 15 * cell).move_to(topleft=part.topleft)
        canvas.grid(place, np.column_stack([colours, np.full(len(units), 255)]).reshape(15, 8, 4))
    for name, value in zip(space.actions, values.tolist(), strict=True):
        row, colour = cut_top(parts[3], 24, 0), GOLD if value == values.max() else TEXT
        canvas.text(name, row, SMALL + 1, colour)
        canvas.text(brief(value), row, SMALL + 1, colour, align="midright")
    cut_top(parts[3], 12)
    canvas.paragraph(
        f"Loss {brief(progress.loss)}\n{progress.updates:,} updates", parts[3], SMALL + 1
    )
    return (
        "Brighter units are more active, and grey ones are silent. Loss: the mean squared TD error."
    )


NETWORK_OVERLAY = Overlay(
    "Show the network's inputs, activations and loss.",
    draw,
    lambda setup: setup.agent.representation is NETWORK,
)
