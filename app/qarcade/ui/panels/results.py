"""The Results tab: how close the agent is to the optimum, replays, and exports."""

from functools import partial

from pygame import FRect

from qarcade.training.history import BEST, LAST_LOSS, RECENT
from qarcade.training.solver import Solution
from qarcade.ui import exports
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_bottom
from qarcade.ui.kit.theme import BUTTON, SMALL
from qarcade.ui.kit.words import brief, count
from qarcade.ui.panels.board import Board
from qarcade.ui.panels.curve import Curve
from qarcade.ui.panels.frame import heading
from qarcade.ui.panels.live_board import LiveBoard
from qarcade.ui.panels.views import overlays_for
from qarcade.ui.screens.replay import Replay
from qarcade.ui.session import Session
from qarcade.ui.shell import Shell


class ResultsPanel:
    def __init__(self, shell: Shell, session: Session, board: LiveBoard, curve: Curve) -> None:
        self._shell, self._session, self._board, self._curve = shell, session, board, curve

    def draw(self, ui: Controls, area: FRect) -> None:
        shell, session = self._shell, self._session
        run = session.worker.copy
        tip = f"Write the whole learning curve, and each of the latest {RECENT:,} games, as CSV."
        results = partial(exports.results, shell, session)
        ui.button(cut_bottom(area, BUTTON), "Export results", tip, results)
        board, chart, game = columns(cut_bottom(area, BUTTON, 0), 3)
        tip = "Save the board and its overlay as a picture."
        ui.button(board, "Board PNG", tip, partial(self._export_board, ui))
        ui.button(
            chart, "Chart PNG", "Save the chart as a picture.", partial(self._export_chart, ui)
        )
        tip = "Save its latest game as an animation. Any replay can be saved too."
        ui.button(game, "Game GIF", tip, self._export_game if run.episodes else None)
        heading(ui, cut_bottom(area, 20, 14), "Export to the saves folder")

        replays = {"Best game": BEST, "Last death": LAST_LOSS}
        for place, (title, which) in zip(
            columns(cut_bottom(area, BUTTON, 0), 2), replays.items(), strict=True
        ):
            is_kept = run.history.labels[which].length > 0
            tip = f"Watch its {title.lower()} again, step by step."
            ui.button(place, title, tip, partial(self._replay, title, which) if is_kept else None)
        heading(ui, cut_bottom(area, 20), "Replay")

        heading(ui, area, "How good is it?")
        ui.paragraph(how_good(session), area, SMALL + 1)

    def _replay(self, title: str, which: int) -> None:
        run = self._session.worker.copy
        if tape := run.history.tape(which):
            replay = Replay(self._shell, run.setup, run.q, tape, title)
            if which == LAST_LOSS:
                replay.skip_to_the_end()
            self._shell.push(replay)

    def _export_board(self, ui: Controls) -> None:
        insight = self._board.insight
        setup, overlay = insight.setup, overlays_for(insight.setup).get(self._board.overlay)
        status = f"{setup.title}, after {count(self._session.worker.copy.steps)} steps."
        page = exports.blank_page(ui, (820, 520))
        Board(setup.game).draw(
            page, page.area, insight.world, 1, status, overlay and (overlay, insight)
        )
        exports.picture(self._shell, "board", page)

    def _export_chart(self, ui: Controls) -> None:
        page = exports.blank_page(ui, (820, 420))
        chart = self._curve.chart_of(page, self._session)
        chart.draw(page, page.area.inflate(-40, -28), "No game has ended yet.")
        exports.picture(self._shell, "chart", page)

    def _export_game(self) -> None:
        run = self._session.worker.copy
        if tape := run.history.latest_game():
            exports.game(self._shell, run.setup, tape)
        else:
            self._shell.notify("No game has ended under these rules yet.")


def how_good(session: Session) -> str:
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
