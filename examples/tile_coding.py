"""Tile coding (Sutton & Barto, section 9.5.4) for the mountain car.

    python main.py train gym:MountainCar-v0 --agent linear --code examples/tile_coding.py

The linear agent gives each fact a table of its own. Here each fact is one coarse grid over position
and speed, and each grid is shifted a little. Together they tell states apart finely, while a lesson
still spreads over a whole tile.
"""

TILINGS = 8
TILES = 8  # along each side of a grid


def state(game):
    position, speed = game
    x = (position + 1.2) / 1.8 * TILES
    y = (speed + 0.07) / 0.14 * TILES
    return [(int(x + n / TILINGS), int(y + 3 * n % TILINGS / TILINGS)) for n in range(TILINGS)]
