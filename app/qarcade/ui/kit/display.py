"""The window on the desktop. Drawing is in pixels, though macOS gives the mouse in points."""

import os

import pygame
from pygame import Event, Surface

from qarcade.core.errors import UserError

SIZE, SMALLEST = (1280, 800), (1024, 640)
# Shares of the desktop, which leave a centred window room for its title bar and for a task bar.
MOST_ACROSS, MOST_DOWN = 0.96, 0.84
TALLEST = 1440  # since all drawing is in software
INVISIBLE_DRIVERS = ("offscreen", "dummy")
NO_DISPLAY = "there is no display to open a window on: use `train` to learn without one"
MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


def open_display(title: str, size: tuple[int, int] | None) -> pygame.Window:
    # Windows then counts in real pixels, as it does for the desktop's size, and stretches nothing.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    try:
        pygame.display.init()
    except pygame.error as error:
        raise UserError(NO_DISPLAY) from error
    if pygame.display.get_driver() in INVISIBLE_DRIVERS and "SDL_VIDEODRIVER" not in os.environ:
        raise UserError(NO_DISPLAY)
    if pygame.display.get_driver() == "x11":
        # We draw in software. Shared memory shows that far sooner than OpenGL without a GPU.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.font.init()
    # SDL centres a window only when it is made, so the size comes first.
    width, height = size or size_for(pygame.display.get_desktop_sizes()[0])
    window = pygame.Window(title, (width, height), resizable=True, allow_high_dpi=True)
    window.minimum_size = min(width, SMALLEST[0]), min(height, SMALLEST[1])
    return window


def size_for(desktop: tuple[int, int]) -> tuple[int, int]:
    height = min(desktop[1] * MOST_DOWN, TALLEST)
    width = min(desktop[0] * MOST_ACROSS, max(SIZE[0], height * SIZE[0] / SIZE[1]))
    return int(width), int(height)


def scale_for(surface: Surface) -> float:
    """Pixels to a layout unit, in steps of a twentieth so that resizing reuses pictures."""
    return max(0.4, int(20.001 * min(surface.width / SIZE[0], surface.height / SIZE[1])) / 20)


def in_pixels(event: Event, window: pygame.Window) -> Event:
    if event.type not in MOUSE_EVENTS:
        return event
    density = window.get_surface().width / window.size[0]
    return Event(event.type, event.dict | {"pos": (event.pos[0] * density, event.pos[1] * density)})
