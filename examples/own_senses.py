"""A snake that sees as a snake would: ahead, to its left and to its right.

    python main.py watch snake --code examples/own_senses.py

Every heading then shares the same rows. It also senses which of those ways are dead ends, which the
classic snake cannot.
"""

ACTIONS = "turns"  # left, straight and right
REACH = 12


def state(game):
    x, y = game.head
    dx, dy = game.heading
    apple_x, apple_y = game.apple[0] - x, game.apple[1] - y
    return {
        "left_way": look(game, x + dy, y - dx),
        "straight_way": look(game, x + dx, y + dy),
        "right_way": look(game, x - dy, y + dx),
        "apple_ahead": sign(apple_x * dx + apple_y * dy),
        "apple_right": sign(apple_y * dx - apple_x * dy),
    }


def look(game, x, y):
    """0 if this square is blocked, 1 if it leads into a small pocket, and 2 if there is room."""
    if game.is_blocked(x, y):
        return 0
    found = [(x, y)]
    searched = 0
    while searched < len(found) < REACH:
        x, y = found[searched]
        searched += 1
        for square in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]:
            if not game.is_blocked(square[0], square[1]) and square not in found:
                found.append(square)
    return 2 if len(found) >= REACH else 1


def sign(number):
    return (number > 0) - (number < 0)
