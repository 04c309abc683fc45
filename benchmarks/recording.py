"""Record the README's pictures from the real window: `python -m benchmarks.recording`."""

import time
from pathlib import Path

import pygame
from PIL import Image

from benchmarks.window import opened
from tests.driver import Driver

DOCS = Path(__file__).resolve().parents[1] / "docs"
SIZE, FRAME_MS = (1024, 640), 125


def film(app: Driver, seconds: float) -> list[Image.Image]:
    frames: list[Image.Image] = []
    app.move((0, 0))
    began = time.monotonic()
    for _ in app.window.frames():
        if (time.monotonic() - began) * 1000 > len(frames) * FRAME_MS:
            surface = app.window.window.get_surface()
            frames.append(
                Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
            )
        if len(frames) * FRAME_MS >= seconds * 1000:
            break
    return frames


def main() -> None:
    with opened(SIZE) as app:
        scenes = [film(app, 1.5)]
        app.start("treasure")
        app.click("Values")
        app.click("speed", across=0.45)
        scenes.append(film(app, 5))
        app.key(pygame.K_ESCAPE)
        app.start("trail")
        app.click("speed", across=0.7)
        film(app, 3)
        scenes.append(film(app, 3))
        app.key(pygame.K_ESCAPE)
        app.start("snake", button="Watch a champion")
        app.click("speed", across=0.85)
        scenes.append(film(app, 6))
    frames = []
    for scene in scenes:  # one palette for a whole scene lets the file skip what stands still
        both_ends = Image.new("RGB", (SIZE[0], 2 * SIZE[1]))
        both_ends.paste(scene[len(scene) // 3])
        both_ends.paste(scene[-1], (0, SIZE[1]))
        palette = both_ends.quantize(200, Image.Quantize.MAXCOVERAGE, kmeans=3)
        frames += [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in scene]
    frames[0].save(
        DOCS / "demo.gif", save_all=True, append_images=frames[1:], duration=FRAME_MS, loop=0
    )

    with opened() as app:
        app.start("snake")
        app.click("speed", across=0.65)
        film(app, 4)
        app.pause()
        while not 30 < app.worker.snapshot.world.length < 45 or app.worker.snapshot.world.over:
            app.worker.submit(lambda run: run.advance(50)).result()
        app.click("Step")
        film(app, 0.6)[-1].save(DOCS / "screenshot.png", optimize=True)


if __name__ == "__main__":
    main()
