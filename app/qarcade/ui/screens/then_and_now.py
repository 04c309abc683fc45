"""Games 1, 10, 100… and the latest, side by side."""

import math
from functools import partial

from pygame import FRect

from qarcade.training.history import Tape
from qarcade.training.run import Run
from qarcade.ui.kit.controls import Controls
from qarcade.ui.kit.layout import columns, cut_right, cut_top
from qarcade.ui.kit.theme import MUTED, SMALL
from qarcade.ui.kit.words import count
from qarcade.ui.panels.board import Board
from qarcade.ui.panels.frame import draw_frame
from qarcade.ui.screens.replay import Replay
from qarcade.ui.shell import Screen, Shell
from qarcade.ui.showcase import Playback

NONE_KEPT = "No game is kept yet. They are forgotten when the world changes, so let it play some."


class ThenAndNow(Screen):
    def __init__(self, shell: Shell, run: Run) -> None:
        self.accent, self._shell, self._run = run.setup.game.name, shell, run
        self.playbacks = [Playback(run.setup, tape) for tape in run.history.then_and_now()]
        self._boards = [Board(run.setup.game) for _ in self.playbacks]
        for board in self._boards:
            board.audible = False

    def play_again(self) -> None:
        for playback in self.playbacks:
            playback.seek(0)

    def draw(self, ui: Controls) -> None:
        top, body = draw_frame(ui, self._shell, "Then and now")
        ui.button(cut_right(top, 110), "Play again", "Start them all again.", self.play_again)
        words = "Real training games, with long ones played faster. Click one to study it."
        ui.text(words, top, SMALL, MUTED)
        if not self.playbacks:
            ui.text(NONE_KEPT, body, colour=MUTED, align="center")
            return
        places = tiles(body, len(self.playbacks))
        for place, playback, board in zip(places, self.playbacks, self._boards, strict=False):
            tape, speed = playback.tape, playback.brisk_speed(board.look.watch_speed)
            if not playback.is_finished:
                playback.play(speed)
                ui.animate()
            title, row = self._title_of(tape), cut_top(place, 24, 2)
            ui.text(title, row, bold=True)
            when = "on a practice board" if tape.practice else f"after {count(tape.age)} steps"
            ui.text(when, row, SMALL, MUTED, align="midright")
            world = playback.episode.world
            board.draw(ui, place, world, speed, f"step {world.steps:,}", explored=playback.explored)
            study = partial(self._study, tape)
            ui.region(place, "Replay this game step by step.", name=title, on_press=study)

    def _title_of(self, tape: Tape) -> str:
        if tape is not self.playbacks[-1].tape:
            return f"Game {tape.game:,}"
        return f"Latest: game {tape.game:,}" if tape.game else "A late game"

    def _study(self, tape: Tape, _: object) -> None:
        run = self._run
        self._shell.push(Replay(self._shell, run.setup, run.q, tape, self._title_of(tape)))


def tiles(area: FRect, wanted: int) -> list[FRect]:
    """Equal places in a grid that is about as wide as it is tall."""
    across = math.ceil(math.sqrt(wanted))
    down, rest = math.ceil(wanted / across), area.copy()
    height = min((area.height - 10 * (down - 1)) / down, area.width / across)
    return [place for _ in range(down) for place in columns(cut_top(rest, height, 10), across, 12)]
