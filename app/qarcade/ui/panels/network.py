"""Step's view of a deep Q-network, which learns from a batch and not from the step just taken."""

from typing import cast

from pygame import FRect

from qarcade.agents.network_q import Network
from qarcade.ui.explanation import Sum, digits_to_show, update_lines, with_digits
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_top
from qarcade.ui.kit.theme import MUTED
from qarcade.ui.kit.words import brief
from qarcade.ui.panels.brain import View, draw_equation, draw_move, draw_sums
from qarcade.ui.renderers.look import Insight
from qarcade.ui.renderers.network import NETWORK_OVERLAY


def draw_update(ui: Controls, area: FRect, insight: Insight) -> None:
    setup, last = insight.setup, insight.last
    if last is None:
        return
    digits = digits_to_show(last.old_value, last.new_value)
    old, new = (with_digits(value, digits) for value in (last.old_value, last.new_value))
    error = next(line for line in update_lines(setup, last) if line.name == "TD error")
    draw_move(ui, area, setup, last)
    draw_equation(ui, area, setup.agent.equation)
    draw_sums(ui, area, [error, *memory_lines(insight), Sum("Q(s,a)", f"was {old}, and is", new)])
    if area.height > 16:
        ui.region(area, setup.agent.remark)
        cut_top(area, ui.paragraph(setup.agent.remark, area, 12, MUTED), 2)


def memory_lines(insight: Insight) -> list[Sum]:
    network = cast(Network, insight.q)
    progress = network.progress[0]
    batch, every, warm_up = (
        int(insight.setup.values[name]) for name in ("batch", "learn_every", "warm_up")
    )
    steps = int(progress.remembered)
    kept = Sum("remembered", "steps in its replay memory", f"{min(steps, len(network.replay)):,}")
    if insight.last is not None and insight.last.alpha == 0:
        return [kept, Sum("no update", "learning has ended, as α is", "0")]
    due = max(steps, batch, warm_up)
    due += -due % every
    if due > steps:
        return [kept, Sum("no update now", "steps until the next", f"{due - steps:,}")]
    drawn = f"{batch} drawn at random; recent loss"
    return [kept, Sum(f"update {progress.updates:,}", drawn, brief(progress.loss))]


NETWORK_VIEW = View(
    {"Network": NETWORK_OVERLAY}, draw_update=draw_update, rows="states in its replay memory"
)
