"""Pay the snake a little for each step toward the apple, and it gets good much sooner.

    python main.py compare snake --code examples/shaped_reward.py --vary closer=0,1 --steps 20000

A step away costs as much as a step nearer pays, so going back and forth earns nothing.
"""

SETTINGS = {"closer": 1.0}


def reward(before, action, after, default, settings):
    if after.length > before.length:  # the next apple is far away, but that is not its fault
        return default
    return default + settings.closer * (distance(before) - distance(after))


def distance(game):
    return abs(game.head[0] - game.apple[0]) + abs(game.head[1] - game.apple[1])
