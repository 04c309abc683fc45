"""Time the real window: `python -m benchmarks.window [short | PART...]`.

The parts are starts, frames, lightning, resting, loads and memory. `short` takes about two minutes:
fewer and briefer frames, at one size, and then `loads`. It needs a display. A frame's time runs
from the start of one frame to the start of the next.
"""

import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pygame

from benchmarks.common import rate, steps_per_second, table
from benchmarks.wide import large_run
from qarcade.core.record import Floats
from qarcade.games.game import Budget
from qarcade.storage import saves
from qarcade.storage.catalog import champions_of
from qarcade.training.setup import Setup
from qarcade.training.warmup import warm_up
from qarcade.ui.head_start import settle_heap
from qarcade.ui.kit.display import SIZE
from tests.driver import Driver

LARGE = (2560, 1440)
VIEWS = (
    ("snake", "classic", ("Reach", "Table", "Results", "Settings", "Endings")),
    ("snake", "bare", ("Brain",)),
    ("treasure", "mapper", ("Values", "Optimum", "Map")),
    ("trail", "pioneer", ("Policy", "Optimum", "Results", "Senses")),
    ("snake", "lanes", ("Lanes",)),
    ("snake", "dqn", ("Network", "Table")),
    ("treasure", "compass", ("Policy", "Table")),
)
SHORT_VIEWS = tuple((game, preset, views[:2]) for game, preset, views in VIEWS[:4])
Views = Sequence[tuple[str, str, Sequence[str]]]


@contextmanager
def opened(size: tuple[int, int] = SIZE) -> Iterator[Driver]:
    with tempfile.TemporaryDirectory() as folder:
        app = Driver(Path(folder), size)
        app.window.window.position = (0, 0)
        try:
            yield app
        finally:
            app.window.close()


def frame_times(app: Driver, seconds: float, while_busy: bool = False) -> Floats:
    starts = [time.perf_counter()]
    for _ in app.window.frames():
        starts.append(time.perf_counter())
        if starts[-1] - starts[0] > seconds or (while_busy and len(starts) > 3 and not app.dialog):
            break
    return 1000 * np.diff(starts[1:])


def slowest(
    size: tuple[int, int], every: Views, each_seconds: float
) -> Iterator[tuple[str, float]]:
    def measure(seconds: float = each_seconds, while_busy: bool = False) -> float:
        return float(np.percentile(frame_times(app, seconds, while_busy), 99))

    for game, preset, views in every:
        warm_up(Setup.choose(game, preset))
        settle_heap()
        with opened(size) as app:
            app.start(game, preset)
            app.click("speed", across=1)
            for view in views:
                app.click(view)
                frame_times(app, 0.5)
                yield f"{game} `{preset}`, {view}", measure()
    with opened(size) as app:
        file = app.shell.folder / "large.qtable"
        run = large_run(1_000_000)
        saves.save(run, file)
        warm_up(run.setup)
        app.post(pygame.DROPFILE, file=str(file))
        yield "loading a million rows", measure(60, while_busy=True)
        app.click("speed", across=1)
        app.click("Table")
        yield "a million rows, Table", measure()
        app.click("Save")
        app.type("copy")
        app.post(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0, unicode="", scancode=0)
        yield "saving a million rows", measure(60, while_busy=True)
    with opened(size) as app:
        app.start("snake", button="Watch a champion")
        warm_up(app.screen.show.setup)
        app.click("speed", across=0.9)
        yield "the snake champion", measure()
        app.key(pygame.K_ESCAPE)
        app.click("Compare")
        app.click("Train for")
        app.type("4e6")
        app.key(pygame.K_RETURN)
        app.click("Run")
        yield "Compare, running", measure()


def start_up(game: str, launched: float) -> list[str]:
    """In a new process: the seconds to the menu, and from a click to the first step."""
    with opened() as app:
        shown = time.time()
        app.window.get_ahead()
        frame_times(app, 1)  # a person looks before clicking
        clicked = time.time()
        app.start(game)
        app.until(lambda: app.worker.snapshot.steps)
        return [f"{shown - launched:.2f}", f"{time.time() - clicked:.2f}"]


def starts() -> None:
    def rows() -> Iterator[list[str]]:
        for game in ("snake", "trail", "treasure"):
            with (
                tempfile.TemporaryDirectory() as cache,
                patch.dict(os.environ, QARCADE_CACHE=cache),
            ):
                for which in ("first ever", "later"):
                    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                        yield [
                            f"{game}, {which}",
                            *pool.submit(start_up, game, time.time()).result(),
                        ]

    table(("Start", "To the menu, s", "From click to learning, s"), rows())


def frames() -> None:
    small, large = (dict(slowest(size, VIEWS, 5)) for size in (SIZE, LARGE))
    rows = ([name, f"{small[name]:.1f}", f"{large[name]:.1f}"] for name in small)
    table(("99th percentile of frames, ms", "1280×800", "2560×1440"), rows)


def short() -> None:
    rows = ([name, f"{ms:.1f}"] for name, ms in slowest(SIZE, SHORT_VIEWS, 4))
    table(("99th percentile of frames, ms", "1280×800"), rows)
    loads()


def lightning() -> None:
    def rows() -> Iterator[list[str]]:
        for game in ("snake", "trail", "treasure"):
            headless = steps_per_second(Setup.choose(game), Budget(seconds=8))
            with opened() as app:
                app.start(game)
                app.click("speed", across=1)
                steps, seconds = app.worker.snapshot.steps, frame_times(app, 8).sum() / 1000
                shown = (app.worker.snapshot.steps - steps) / seconds
            yield [game, rate(headless), rate(shown), f"{shown / headless:.0%}"]

    table(("Steps a second", "Headless", "In the window", "Kept"), rows())


def resting() -> None:
    def load() -> str:
        frame_times(app, 1)
        used = time.process_time()
        frame_times(app, 5)
        return f"{(time.process_time() - used) / 5:.1%}"

    with opened() as app:
        rows = [["the menu", load()]]
        app.start("trail")
        app.pause()
        table(("Resting", "Of one core"), [*rows, ["a paused game", load()]])


def megabytes(kind: str) -> str:
    """Linux only."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(f"{int(line.split()[1]) / 1024:.0f}" for line in lines if line.startswith(kind))


def megabytes_by_load() -> list[str]:
    readings, champion = [], champions_of("snake")["lanes"]
    warm_up(saves.load(champion).run.setup)
    settle_heap()
    with opened() as app:
        for _ in range(40):
            app.start("trail", button="Watch a champion")
            app.drop(champion)
            app.key(pygame.K_ESCAPE)
            readings.append(megabytes("VmRSS"))
    return ["a champion and a load", *(readings[count - 1] for count in (5, 10, 20, 40))]


def loads() -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        table(("MB after", "5 times", "10", "20", "40"), [pool.submit(megabytes_by_load).result()])


def megabytes_by_minute(title: str) -> list[str]:
    readings = []
    with opened() as app:
        app.window.get_ahead()
        app.start(*title.split())
        app.click("speed", across=1)
        for _ in range(10):
            frame_times(app, 60)
            readings.append([megabytes("VmRSS"), megabytes("VmHWM")])
    return [title, *(readings[minute - 1][0] for minute in (1, 2, 5, 10)), readings[-1][1]]


def memory() -> None:
    """Linux only. Trail `classic` has by far the largest table."""
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        rows = pool.map(megabytes_by_minute, ("snake classic", "trail classic"))
        table(("MB at lightning", "1 min", "2 min", "5 min", "10 min", "Peak"), rows)


if __name__ == "__main__":
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"  # or each new process prints into the table
    for part in (short, starts, frames, lightning, resting, loads, memory):
        if part.__name__ in sys.argv or (len(sys.argv) == 1 and part is not short):
            part()
