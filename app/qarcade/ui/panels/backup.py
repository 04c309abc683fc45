"""One state's Bellman backup, outcome by outcome, with the numbers that are on the board."""

from collections.abc import Callable

from pygame import FRect

from qarcade.training.planning.mdp import Outcome, action_values, best_actions
from qarcade.training.planning.plan import Plan
from qarcade.ui.kit import sprites
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import cut_bottom, cut_left, cut_right, cut_top, inset
from qarcade.ui.kit.theme import BODY, MUTED, RAISED, SMALL, TEXT
from qarcade.ui.kit.words import minus
from qarcade.ui.panels.frame import heading

EQUATION = "Q(s, a) = sum of  p × (r + γ × V(s′))"
TERMS = (
    "Each line is one thing that a move can lead to: its chance p, its reward r, "
    "and the value V(s′) of the square where it lands. Click any square."
)


def draw_backup(
    ui: Controls, area: FRect, plan: Plan, state: int, name: str, where: Callable[[int], list[str]]
) -> None:
    """`where` gives words for each of an action's outcomes."""
    heading(ui, area, f"Bellman backup: {name}", "How this square's next value is worked out.")
    if state not in plan.mdp:
        words = "No move is ever made from here, so it has no value. Click another square."
        ui.paragraph(words, area, BODY, MUTED)
        return
    ui.text(EQUATION, cut_top(area, 26, 0), BODY, bold=True)
    cut_top(area, ui.paragraph(TERMS, area.move_to(height=54), 12, MUTED))
    q = action_values(plan.mdp, state, plan.now.values, plan.gamma)
    conclusion, lines = cut_bottom(area.copy(), 62), sum(map(len, plan.mdp[state]))
    line = min((area.height - conclusion.height - 14 * len(q)) / (lines + 1.25 * len(q)), 21)
    for action, outcomes in enumerate(plan.mdp[state]):
        card = cut_top(area, (len(outcomes) + 1.25) * line + 8, 6)
        is_best = action in best_actions(q) and len(best_actions(q)) < len(q)
        ui.fill(card, RAISED, 8)
        if is_best:
            ui.outline(card, ui.accent, 8, 1.5)
        card = inset(card, 10, 4)
        _draw_action(ui, cut_top(card, 1.25 * line, 0), plan, action, q[action], is_best)
        for outcome, words in zip(outcomes, where(action), strict=True):
            row, working = cut_top(card, line, 0), _working(plan, outcome)
            place = cut_right(row, min(ui.width_of(working, 12.5), row.width * 0.72), 6)
            ui.text(working, place, 12.5, align="midright")
            ui.text(words, row, 12, MUTED)
    conclusion.top = area.top + 2
    ui.paragraph(_conclusion(plan, state), conclusion, SMALL + 1)


def _draw_action(
    ui: Controls, row: FRect, plan: Plan, action: int, value: float, is_best: bool
) -> None:
    ink, name = ui.accent if is_best else TEXT, plan.setup.game.moves[action]
    ui.picture(sprites.arrow, cut_left(row, 14, 6).center, 14, ink, turn=-90 * action)
    ui.text(f"{name}, the best" if is_best else name, row, SMALL + 1, ink, True)
    ui.text(f"Q = {_number(value)}", row, SMALL + 1, ink, True, "midright")


def _working(plan: Plan, outcome: Outcome) -> str:
    chance, reward, next_state = outcome
    future = 0.0 if next_state is None else plan.now.values[next_state]
    total = chance * (reward + plan.gamma * future)
    inside = f"{_number(reward)} + {_number(plan.gamma)} × {_number(future)}"
    return f"{chance:.3g} × ({inside}) = {_number(total)}"


def _conclusion(plan: Plan, state: int) -> str:
    now, coming, names = _number(plan.now.values[state]), plan.next, plan.setup.game.moves
    if coming is None:
        return f"V = {now} is already the highest Q, as on every square. The plan is the best one."
    moves = [names[action] for action in coming.policy[state]]
    if coming.kind == "improvement":
        chosen = "any move" if len(moves) == len(names) else " or ".join(moves)
        return f"Next it improves the policy, which takes the highest Q: here, {chosen}."
    if coming.kind == "sweep":
        source = "the highest Q"
    elif len(moves) == 1:
        source = f"the Q of the policy's move, {moves[0]}"
    else:
        source = f"the mean Q of the policy's moves ({', '.join(moves)})"
    return f"V is {now} now. The next sweep makes it {source}: {_number(coming.values[state])}."


def _number(value: float) -> str:
    return minus(f"{value + 0.0:.4g}" if abs(value) < 1000 else f"{value:,.0f}")
