"""The board while an agent trains: the very steps being learned or, if too fast, a copy's game."""

from pygame import FRect

from qarcade.core.record import Floats
from qarcade.training.worker import WATCHABLE
from qarcade.ui.kit.controls import Controls
from qarcade.ui.panels.board import Board, overlays_for
from qarcade.ui.panels.editor import Editor
from qarcade.ui.renderers.look import Insight
from qarcade.ui.session import Session
from qarcade.ui.showcase import Showcase

STEPPING_SPEED = 4  # how fast a single step slides


class LiveBoard(Board):
    def __init__(self, session: Session) -> None:
        super().__init__(session.setup.game)
        self.overlay = "Senses"
        self.shows_training = True
        self._session = session
        self._showcase: Showcase | None = None

    def start_over(self) -> None:
        self._showcase = None

    def draw_live(
        self, ui: Controls, area: FRect, paused: bool, editor: Editor | None
    ) -> tuple[Insight, Floats]:
        """Return what is on show, and the agent's values for it."""
        worker = self._session.worker
        now, copy = worker.snapshot, worker.copy
        world, state, values = now.world, now.state, now.values
        self.shows_training = paused or worker.speed <= WATCHABLE
        if paused:
            speed, status = float(STEPPING_SPEED), "Paused. Step makes one move."
        elif self.shows_training:
            speed, status = worker.speed, "Live: these are the very steps being learned."
        else:
            if self._showcase is None or self._showcase.setup is not copy.setup:
                self._showcase = Showcase(copy.setup, copy.q, copy.steps)
            show = self._showcase
            speed = self.look.watch_speed * self.look.hurry(show.world)
            show.q, show.tally.least_age = copy.q, copy.steps
            show.play(speed)
            world, state = show.world, int(show.tally.state)
            values = copy.q.look_up(state)
            status = "Too fast to watch, so the latest copy of the agent plays here, more slowly."
        insight = Insight(copy.setup, world, state, copy.q, self._session.optimum)
        overlay = overlays_for(now.setup).get(self.overlay)
        if editor and editor.draft:
            world, overlay = editor.draft, None
        self.draw(ui, area, world, speed, status, overlay and (overlay, insight))
        if aside := now.setup.preset.aside(world):
            self.tag(ui, aside)
        if editor:
            editor.attach(ui, self.area, world)
        return insight, values
