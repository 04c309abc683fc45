"""Keys as screens expect them, whatever the keyboard's layout.

A key code follows the layout, and a scancode names the key's place.
"""

import string

import pygame
from pygame import Event

ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
COMMAND = pygame.KMOD_CTRL | pygame.KMOD_META
SIGNS = {"+": pygame.K_PLUS, "-": pygame.K_MINUS, ".": pygame.K_PERIOD}
US_KEYS = {
    getattr(pygame, f"KSCAN_{letter.upper()}"): ord(letter)
    for letter in string.ascii_lowercase + string.digits
}
STEERING = (pygame.KSCAN_W, pygame.KSCAN_A, pygame.KSCAN_S, pygame.KSCAN_D)


def meant_key(event: Event, steering: bool) -> int:
    """Signs go by their text, Latin letters by their label, and the rest by their place."""
    by_place = US_KEYS.get(event.scancode)
    is_letter = pygame.K_a <= event.key <= pygame.K_z
    if steering and event.scancode in STEERING and not event.mod & COMMAND:
        return US_KEYS[event.scancode]
    if event.unicode in SIGNS:
        return SIGNS[event.unicode]
    return int(event.key) if is_letter or by_place is None else by_place
