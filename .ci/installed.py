"""Opens the installed package's window, with a champion, a lesson and the run just trained."""

import pygame
from driver import Driver

from qarcade.core import paths

if __name__ == "__main__":
    assert paths.INSTALLED
    app = Driver(paths.default_saves())
    app.until(lambda: "Continue" in app.names())
    app.click("Continue")
    app.until(lambda: app.worker.snapshot.steps > 100_000)
    app.key(pygame.K_ESCAPE)
    app.start("trail", button="Watch a champion")
    app.until(lambda: app.screen.show.steps > 0)
    app.key(pygame.K_ESCAPE)
    app.click("Lessons")
    assert "Glossary" in app.names()
    assert len(list((paths.ASSETS / "lessons").glob("*.toml"))) >= 12
    app.window.close()
    print("The installed window works.")
