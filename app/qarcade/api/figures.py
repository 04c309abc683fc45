"""An agent's learning curve and values, as matplotlib figures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarcade.core.errors import UserError
from qarcade.storage.figure import COLOURS, Picture, write_on_cell
from qarcade.storage.numbering import numbering_of
from qarcade.training.run import Run
from qarcade.training.setup import Setup

MEASURES = ("return", "score", "win_rate", "epsilon")
ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
LOG_AXIS_FROM = 5000  # games: past this, a linear axis would hide the first learning
MOST_LABELLED_SIDE, MOST_STATES = 16, 20


def curve(setup: Setup, history: Mapping[str, NDArray[Any]], measure: str) -> Picture:
    if measure not in MEASURES:
        raise UserError(f"there is no curve of {measure!r}: choose from {', '.join(MEASURES)}")
    episodes, games, means = history["episode"], history["games"], history[measure]
    if not len(episodes):
        raise UserError("there is no curve yet, as no game has ended")
    figure = Picture(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(episodes, means, color=COLOURS[0], alpha=0.25, lw=1, label="as played")
    axes.plot(episodes, _trailing_mean(means, games), color=COLOURS[0], label="smoothed")
    name = setup.game.score_name if measure == "score" else measure.replace("_", " ")
    axes.set(xlabel="games", ylabel=name)
    axes.set_title(f"{setup.title}, while training", parse_math=False)
    if episodes[-1] > LOG_AXIS_FROM:
        axes.set(xscale="log", xlabel="games, log scale")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.2)
    axes.legend(frameon=False)
    return figure


def value_map(run: Run) -> Picture:
    numbering = numbering_of(run.setup)
    if numbering and numbering.grid:
        return _board(run, numbering.states.reshape(numbering.grid))
    return _commonest_states(run)


def _trailing_mean(means: NDArray[Any], games: NDArray[Any], width: int = 15) -> NDArray[Any]:
    sums, counts = (
        np.convolve(each, np.ones(width))[: len(games)] for each in (means * games, games)
    )
    return np.asarray(sums / counts)


def _board(run: Run, states: NDArray[np.int64]) -> Picture:
    """Each square's best value and move. Squares where it never acted are left empty."""
    rows, columns = states.shape
    values, actions = run.q.look_up(states), run.setup.senses.space.actions
    met, visits = run.q.experience()
    is_known = np.isin(states, met[visits > 0]) | (np.ptp(values, axis=-1) > 0)
    side = min(0.75, 8 / max(rows, columns))
    figure = Picture(figsize=(columns * side + 2, rows * side + 1.2), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(np.where(is_known, values.max(axis=-1), np.nan), cmap="viridis")
    for row, column in np.argwhere(is_known):
        best = values[row, column]
        move = actions[best.argmax()]
        text = ARROWS.get(move, move[-2:])
        if max(rows, columns) <= MOST_LABELLED_SIDE:
            text += f"\n{best.max():.3g}"
        write_on_cell(axes, row, column, text, min(10, 40 * side))
    axes.set(xlabel="column", ylabel="row", facecolor="0.92")
    axes.locator_params(integer=True)
    axes.set_title(f"{run.setup.title}: values and best moves", parse_math=False)
    figure.colorbar(image, label="value", shrink=0.8)
    return figure


def _commonest_states(run: Run) -> Picture:
    senses = run.setup.senses
    met, visits = run.q.experience()
    if not len(met):
        raise UserError("there are no values to draw yet, as it has met no state")
    states = met[np.argsort(-visits, kind="stable")[:MOST_STATES]]
    values = run.q.look_up(states)
    figure = Picture(
        figsize=(6 + 0.7 * values.shape[1], 1.2 + 0.3 * len(states)), layout="constrained"
    )
    axes = figure.subplots()
    image = axes.imshow(values, cmap="viridis", aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        star = " ★" if column == values[row].argmax() else ""
        write_on_cell(axes, row, column, f"{value:.4g}{star}", 8)
    labels = [senses.describe(state)[:70] for state in states]
    axes.set_yticks(range(len(states)), labels, size=8, parse_math=False)
    axes.set_xticks(range(values.shape[1]), senses.space.actions, parse_math=False)
    axes.set_title(f"{run.setup.title}: the states met most often", parse_math=False)
    figure.colorbar(image, label="value")
    return figure
