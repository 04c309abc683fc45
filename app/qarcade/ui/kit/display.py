"""The window on the desktop. Its size and the mouse are in points, and drawing is in pixels."""

import os

import pygame
from pygame import Event, Surface

from qarcade.core.errors import UserError

SIZE, SMALLEST = (1280, 800), (1024, 640)
AROUND = (32, 112)  # what a desktop needs for a centred window's frame, title bar and task bar
INVISIBLE_DRIVERS = ("offscreen", "dummy")
NO_DISPLAY = "there is no display to open a window on: use `train` to learn without one"
MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


def open_display(title: str, size: tuple[int, int] | None) -> pygame.Window:
    # With this, Windows counts in points as macOS does, and no longer stretches the picture.
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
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
    return min(SIZE[0], desktop[0] - AROUND[0]), min(SIZE[1], desktop[1] - AROUND[1])


def scale_for(surface: Surface) -> float:
    """Pixels to a layout unit, in steps of a twentieth so that resizing reuses pictures."""
    return max(0.4, int(20.001 * min(surface.width / SIZE[0], surface.height / SIZE[1])) / 20)


def in_pixels(event: Event, window: pygame.Window) -> Event:
    if event.type not in MOUSE_EVENTS:
        return event
    density = window.get_surface().width / window.size[0]
    return Event(event.type, event.dict | {"pos": (event.pos[0] * density, event.pos[1] * density)})
