"""The board while an agent trains: the very steps being learned or, if too fast, a recent game."""

import time
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple, Protocol

from pygame import FRect

from qarcade.agents.agent import QFunction
from qarcade.core.space import State
from qarcade.games.game import World
from qarcade.training.run import Run
from qarcade.training.worker import WATCHABLE
from qarcade.ui.kit.controls import NOWHERE, Controls
from qarcade.ui.kit.layout import inset
from qarcade.ui.panels.board import Board
from qarcade.ui.panels.views import opening_overlay, overlays_for
from qarcade.ui.renderers.look import Insight
from qarcade.ui.session import Session
from qarcade.ui.showcase import Playback, Showcase

STEPPING_SPEED = 4  # how fast a single step slides
ENDING_SECONDS, FRESH_SECONDS = 1, 2
SOURCES = {
    "Training": "Replay its latest training games, random moves included.",
    "Greedy": "Let a frozen copy play, with no random moves.",
}


class Painter(Protocol):
    """Something that draws on the board with the mouse."""

    @property
    def draft(self) -> World | None: ...

    def attach(self, ui: Controls, board: FRect, world: World) -> None: ...


class Scene(NamedTuple):
    world: Any
    state: State
    speed: float
    status: str
    explored: bool = False


class LiveBoard(Board):
    def __init__(self, session: Session) -> None:
        super().__init__(session.setup.game)
        self.overlay, self.source = opening_overlay(session.setup), "Training"
        self.shows_training = True  # the very step that has just been learned from
        self.playback: Playback | None = None
        self._session, now = session, session.worker.snapshot
        self.insight = Insight(now.setup, now.world, now.state, session.worker.copy.q)  # on show
        self._showcase: Showcase | None = None
        self._fresh_q: Future[QFunction] | None = None
        self._worker = session.worker
        self._playing_at = self._fresh_q_due = 0.0

    def draw_live(
        self, ui: Controls, area: FRect, paused: bool, editor: Painter | None = None
    ) -> None:
        worker = self._session.worker
        now, copy = worker.snapshot, worker.copy
        self.shows_training = paused or worker.speed <= WATCHABLE
        explored = now.last is not None and now.world.steps > 0 and bool(now.last.explored)
        scene = Scene(
            now.world, now.state, worker.speed, "Live: it learns from each step.", explored
        )
        self.audible = self.shows_training
        if self.shows_training or worker is not self._worker:
            self._worker, self._showcase, self._fresh_q, self.playback = worker, None, None, None
        elif self.source == "Greedy":
            scene = self._greedy_game(copy) or scene
        else:
            scene = self._recent_game(copy) or scene
        if paused:
            scene = scene._replace(speed=STEPPING_SPEED, status="Paused. Step makes one move.")

        insight = Insight(copy.setup, scene.world, scene.state, copy.q, self._session.optimum)
        if self.shows_training:
            insight = insight._replace(last=now.last, changed=now.changed)
        self.insight = insight
        world, overlay = scene.world, overlays_for(copy.setup).get(self.overlay)
        if editor and editor.draft is not None:
            world = editor.draft
            overlay = overlay and overlay._replace(draw=lambda *_: "")  # the legend keeps its room
        self.footer_room = 0 if self.shows_training else 150
        shown = overlay and (overlay, insight)
        mouse = ui.mouse
        if editor:  # the mouse paints, so no overlay should answer it
            ui.mouse = NOWHERE
        room = self.draw(ui, area, world, scene.speed, scene.status, shown, None, scene.explored)
        ui.mouse = mouse
        if not self.shows_training:
            ui.chips(inset(room, 0, 4), SOURCES, self.source, partial(setattr, self, "source"))
        if aside := now.setup.preset.aside(world):
            self.tag(ui, aside)
        if editor:
            editor.attach(ui, self.area, world)

    def _recent_game(self, copy: Run) -> Scene | None:
        """None until a game has ended."""
        now, playback = time.monotonic(), self.playback
        if playback and playback.episode.setup is not copy.setup:
            playback = None
        if playback is None or now - self._playing_at > ENDING_SECONDS:
            tape = copy.history.latest_game()
            is_new = tape and (playback is None or tape.game != playback.tape.game)
            playback = Playback(copy.setup, tape) if tape and is_new else None
        self.playback = playback
        if playback is None:
            return None
        speed = playback.brisk_speed(self.look.watch_speed)
        if not playback.is_finished:
            playback.play(speed)
            self._playing_at = now
        game, episode = playback.tape.game, playback.episode
        status = f"Training game {game:,}, replayed." if game else "A training game, replayed."
        return Scene(episode.world, episode.state, speed, status, playback.explored)

    def _greedy_game(self, copy: Run) -> Scene | None:
        """None until it has a Q-function of its own: two players cannot share a network."""
        show = self._showcase
        if show is not None and show.setup is not copy.setup:
            show = None
        if self._fresh_q is None and (show is None or time.monotonic() > self._fresh_q_due):
            self._fresh_q = self._worker.submit(lambda run: run.q.duplicate(), wants_copy=False)
        if self._fresh_q and self._fresh_q.done():
            q, self._fresh_q = self._fresh_q.result(), None
            show = show or Showcase(copy.setup, q, copy.steps)
            show.q, self._fresh_q_due = q, time.monotonic() + FRESH_SECONDS
        self._showcase = show
        if show is None:
            return None
        speed = self.look.watch_speed * self.look.hurry(show.world)
        show.tally.least_age = copy.steps
        show.play(speed)
        return Scene(show.world, show.state, speed, "A frozen copy, always on its best move.")
