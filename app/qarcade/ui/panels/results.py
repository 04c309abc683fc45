"""The Results tab: how close the agent is to the optimum, replays, and the chart's axis."""

from functools import partial

from pygame import FRect

from qarcade.storage.results import ResultsFile
from qarcade.training.history import BEST, LAST_LOSS, RECENT
from qarcade.training.run import Run
from qarcade.training.solver import Solution
from qarcade.training.warmup import Report
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_top
from qarcade.ui.kit.theme import BUTTON, CHIP, SMALL
from qarcade.ui.kit.words import brief, count
from qarcade.ui.panels.curve import Curve
from qarcade.ui.panels.frame import heading
from qarcade.ui.screens.replay import Replay
from qarcade.ui.session import Session
from qarcade.ui.shell import Shell

REPLAYS = {"Best game": BEST, "Last death": LAST_LOSS}
UNITS = {"Episodes": "Measure time in games played.", "Steps": "Measure time in moves made."}
SCALES = {"Log": "Stretch the first moments of learning.", "Linear": "Give all time equal room."}


def draw_results(ui: Controls, area: FRect, shell: Shell, session: Session, curve: Curve) -> None:
    run = session.worker.copy
    heading(ui, area, "How good is it?")
    ui.paragraph(verdict(session), cut_top(area, 172, 6), SMALL + 1)

    heading(ui, area, "Replay")
    for place, (title, which) in zip(
        columns(cut_top(area, BUTTON, 16), 2), REPLAYS.items(), strict=True
    ):
        tip = f"Watch its {title.lower()} again, step by step."
        action = (
            partial(_replay, shell, session, title) if run.history.labels[which].length else None
        )
        ui.button(place, title, tip, action)

    heading(ui, area, "The chart's axis")
    units, scales = columns(cut_top(area, CHIP, 16), 2, 24)
    ui.chips(
        units,
        UNITS,
        [*UNITS][curve.by_steps],
        lambda name: setattr(curve, "by_steps", name == "Steps"),
    )
    ui.chips(
        scales,
        SCALES,
        [*SCALES][not curve.logarithmic],
        lambda name: setattr(curve, "logarithmic", name == "Log"),
    )
    tip = f"Write a CSV file with a row for each of the latest {RECENT:,} games."
    ui.button(cut_top(area, BUTTON), "Export results", tip, partial(_export, shell, session))


def verdict(session: Session) -> str:
    now, best = session.worker.snapshot, session.optimum()
    check, score = now.checks[-1] if now.checks else None, now.setup.game.score_name
    words = "No frozen check has been played yet."
    if check:
        words = (
            f"Frozen after {count(check.step)} steps, it had a mean {score} of "
            f"{brief(check.score)} and a return of {brief(check.earned)}, "
            f"and won {check.win_rate:.0%}."
        )
    if not isinstance(best, Solution):
        return f"{words}\n\n{best}"
    words += (
        f"\n\nThe exact optimum returns {brief(best.expected_return)} and wins {best.win_rate:.1%}."
    )
    if check:
        gap = best.expected_return - check.earned
        words += (
            f" The agent was {brief(gap)} short of it." if gap > 1e-6 else " The agent matched it."
        )
    return words


def _replay(shell: Shell, session: Session, title: str) -> None:
    run = session.worker.copy
    if tape := run.history.tape(REPLAYS[title]):
        shell.push(Replay(shell, run.setup, run.q, tape, title))


def _export(shell: Shell, session: Session) -> None:
    def job(report: Report) -> str:
        games_before, games = session.worker.submit(Run.recent_games).result()
        file = ResultsFile(shell.folder, session.setup.game)
        file.append(games_before, games)
        return f"Wrote {len(games):,} games to {file.path}"

    shell.write("the results", job, shell.notify)
