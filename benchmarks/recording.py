"""Record the README's pictures from the real window: `python -m benchmarks.recording`."""

import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from benchmarks.window import opened
from qarcade.training.run import Run
from qarcade.training.warmup import warm_up
from qarcade.training.worker import LIGHTNING
from qarcade.ui.pictures import ENDING_MS, image_of, with_one_palette
from qarcade.ui.renderers import look_of
from tests.driver import Driver

DOCS = Path(__file__).resolve().parents[1] / "docs"
SIZE, FRAME_MS = (1024, 640), 100

Scene = list[Image.Image]


def film(app: Driver, seconds: float, until: Callable[[], object] | None = None) -> Scene:
    frames: Scene = []
    app.move((0, 0))
    began = time.monotonic()
    for _ in app.window.frames():
        if (time.monotonic() - began) * 1000 > len(frames) * FRAME_MS:
            frames.append(image_of(app.window.window.get_surface()))
            if len(frames) * FRAME_MS >= seconds * 1000 or (until and until()):
                break
    return frames


def start(app: Driver, game: str, preset: str) -> None:
    """From the first step, with the machine code ready."""
    app.shell.go_home()
    app.settle()
    app.start(game, preset)
    app.screen.set_paused(True)
    warm_up(app.screen.session.setup)
    app.click("Reset")
    app.screen.session.previous = None
    app.screen.set_paused(False)


def skip_to(app: Driver, steps: int, speed: float) -> None:
    """A cut in the film: it trains on, and then shows its latest game."""
    app.screen.set_speed(speed)
    app.until(lambda: app.worker.snapshot.steps >= steps)
    app.screen.board.playback = None


def hunter(app: Driver) -> list[Scene]:
    start(app, "treasure", "mapper")
    scenes = [film(app, 2.5)]
    skip_to(app, 500, 1000)
    scenes.append(film(app, 2.5))
    skip_to(app, 20_000, 5000)
    return [*scenes, film(app, 2.5)]


def snake(app: Driver) -> list[Scene]:
    start(app, "snake", "bare")
    board, setup = app.screen.board, app.screen.session.setup
    scenes = [film(app, 2.5)]
    skip_to(app, 40_000, 20_000)
    scenes.append(film(app, 2))
    skip_to(app, setup.budget.steps, LIGHTNING)
    app.click("None")
    while True:  # it does not fill the board in every game
        app.until(lambda: board.playback and not board.playback.is_finished)
        scene = film(app, 20, until=lambda: board.insight.world.over)
        world = board.insight.world
        if world.over and world.length == world.cols * world.rows:
            return [*scenes, scene + film(app, 0.7)]


def is_telling(run: Run) -> bool:
    """An ordinary step, with an error that is large enough to read."""
    is_ordinary = not run.world.over and look_of(run.setup.game).moment(run.world) is None
    return is_ordinary and abs(run.last.error) > 0.5


def screenshot(app: Driver) -> Image.Image:
    start(app, "treasure", "mapper")
    skip_to(app, 3000, 500)
    app.pause()
    app.click("Step")
    while not is_telling(app.worker.copy):
        app.click("Step to the next change")
    return film(app, 0.6)[-1]


def main() -> None:
    with opened(SIZE) as app:
        scenes = [*hunter(app), *snake(app)]
    first, *rest = (frame for scene in scenes for frame in with_one_palette(scene))
    durations = [FRAME_MS] * len(rest) + [2 * ENDING_MS]
    first.save(DOCS / "demo.gif", save_all=True, append_images=rest, duration=durations, loop=0)
    with opened() as app:
        screenshot(app).save(DOCS / "screenshot.png", optimize=True)


if __name__ == "__main__":
    main()
