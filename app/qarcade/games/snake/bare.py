"""The bare board: what is on the squares near the head, with no search, path or lanes.

The view turns with the head. A place is (squares ahead, squares to the right).
"""

from collections.abc import Mapping

import numpy as np

from qarcade.core.compiling import compiled, compiled_with, natural
from qarcade.core.record import Ints, array
from qarcade.core.settings import reward
from qarcade.core.space import Fact, WideSpace
from qarcade.games.game import Budget, Preset, Result, Rules, Senses
from qarcade.games.nearby import block, name_of, named_groups
from qarcade.games.snake import practice, rules
from qarcade.games.snake.rules import DOWN, FILLED, LEFT, OFFSET, RIGHT, SQUARES, STRIDE, UP
from qarcade.games.snake.turns import AFTER_TURN, TURNING, TURNS

PATCHES = {  # each is the 3 × 3 squares around this place
    "around": (0, 0),
    "near ahead": (1, 0),
    "far ahead": (2, 0),
    "near left": (0, -1),
    "far left": (0, -2),
    "near right": (0, 1),
    "far right": (0, 2),
    "ahead left": (1, -1),
    "ahead right": (1, 1),
}
PLACES = sorted({place for centre in PATCHES.values() for place in block(*centre)})
PLACE_COUNT = len(PLACES)

# A square is empty, wall, or body with the way that it runs, from the tail toward the head.
SIGHTS = ("empty", "wall", "forward", "rightward", "backward", "leftward")
EMPTY, WALL, BODY = range(3)
FAR, NEAR, MOST_ROOM = 8, 2, 30  # further or more than these all look alike
FACTS = (
    *(Fact.among(name_of(place), *SIGHTS) for place in PLACES),
    Fact.among("gap_ahead", "even", "odd"),  # the count of squares between the head and that wall
    Fact.among("gap_right", "even", "odd"),
    Fact("apple_ahead", 2 * FAR + 1, -FAR),
    Fact("apple_right", 2 * FAR + 1, -FAR),
    Fact("near_apple_ahead", 2 * NEAR + 1, -NEAR),
    Fact("near_apple_right", 2 * NEAR + 1, -NEAR),
    Fact.among("apple_depth", "behind", "level", "ahead"),
    Fact.among("apple_side", "left", "level", "right"),
    Fact("tail_ahead", 2 * NEAR + 1, -NEAR),
    Fact("tail_right", 2 * NEAR + 1, -NEAR),
    Fact("quarters_filled", 4),
    Fact("room_left", MOST_ROOM + 1),
    Fact("hunger", 8),  # steps since the last apple, in quarters of the board's area
)

GAPS = ("gap_ahead", "gap_right")
NEXT = ("ahead_1", "left_1", "right_1")
TABLES = {
    **{name: (*map(name_of, block(*centre)), *GAPS) for name, centre in PATCHES.items()},
    "apple": ("apple_ahead", "apple_right", "quarters_filled"),
    "near apple": ("near_apple_ahead", "near_apple_right", *NEXT, *GAPS),
    "tail": ("tail_ahead", "tail_right", *NEXT, "quarters_filled"),
    "place": GAPS,
    "next squares": (*NEXT, *GAPS, "quarters_filled"),
    "room": ("room_left",),
    "hunger": ("hunger", "apple_depth", "apple_side", *GAPS),
}

MARGIN = 3 * STRIDE  # `ground` reaches this far past the walls, so a look needs no bounds check
OUTSIDE = 5  # in `ground`; the body's squares hold the move that left them, and empty ones 0
OFFSETS = np.array(  # [heading, place]
    [
        [ahead * OFFSET[heading] + right * OFFSET[rightward] for ahead, right in PLACES]
        for heading, (_, _, rightward) in enumerate(AFTER_TURN)
    ]
)
QUARTER_TURNS = {UP: 0, RIGHT: 1, DOWN: 2, LEFT: 3}
SIGHT_OF = np.array(  # [heading, what `ground` holds]
    [
        [EMPTY, *(BODY + (QUARTER_TURNS[move] - facing) % 4 for move in range(1, 5)), WALL]
        for facing in (QUARTER_TURNS.get(heading, 0) for heading in range(5))
    ],
    np.int32,
)


class BareSnake(practice.Pupil):
    win_reward: float = reward(0, "What is added for filling the board.")

    ground: Ints = array(np.uint8, SQUARES + 2 * MARGIN)
    facts: Ints = array(np.int32, len(FACTS))


@compiled
def start_afresh(snake: BareSnake) -> None:
    practice.choose_board(snake)
    snake.ground[: (snake.height + 2) * STRIDE + 2 * MARGIN] = OUTSIDE
    for y in range(1, snake.height + 1):
        first = MARGIN + y * STRIDE + 1
        snake.ground[first : first + snake.width] = 0


@compiled
def step_and_note(snake: BareSnake, move: int) -> Result:
    """The rules' step, with a note of the way that the body runs."""
    neck, old_tail = snake.head, rules.tail(snake)
    earned, terminated, truncated = rules.step(snake, move)
    snake.ground[natural(MARGIN + neck)] = snake.heading
    if not snake.blocked[natural(old_tail)]:
        snake.ground[natural(MARGIN + old_tail)] = 0
    if terminated and snake.outcome == FILLED:
        earned += snake.win_reward
    return earned, terminated, truncated


@compiled
def from_head(snake: BareSnake, square: int) -> tuple[int, int]:
    """A square's place."""
    down = natural(square) // STRIDE - natural(snake.head) // STRIDE
    across = natural(square) % STRIDE - natural(snake.head) % STRIDE
    if snake.heading == UP:
        return -down, across
    if snake.heading == DOWN:
        return down, -across
    return (across, down) if snake.heading == RIGHT else (-across, -down)


@compiled
def within(reach: int, distance: int) -> int:
    """The digit of a fact that runs from −reach to reach."""
    return min(max(distance, -reach), reach) + reach


@compiled_with(_nrt=True)  # which numba asks of a function that returns an array
def sense(snake: BareSnake) -> Ints:
    facts, heading, area = snake.facts, natural(snake.heading), snake.width * snake.height
    head, offsets, sight_of = MARGIN + snake.head, OFFSETS[heading], SIGHT_OF[heading]
    for i in range(PLACE_COUNT):
        facts[i] = sight_of[snake.ground[natural(head + offsets[i])]]

    first_ahead, first_right = from_head(snake, STRIDE + 1)  # two opposite corners
    last_ahead, last_right = from_head(snake, snake.height * STRIDE + snake.width)
    apple_ahead, apple_right = from_head(snake, snake.apple)
    tail_ahead, tail_right = from_head(snake, rules.tail(snake))
    others = (
        max(first_ahead, last_ahead) % 2,
        max(first_right, last_right) % 2,
        within(FAR, apple_ahead),
        within(FAR, apple_right),
        within(NEAR, apple_ahead),
        within(NEAR, apple_right),
        within(1, apple_ahead),
        within(1, apple_right),
        within(NEAR, tail_ahead),
        within(NEAR, tail_right),
        min(4 * snake.length // area, 3),
        min(area - snake.length, MOST_ROOM),
        min(4 * snake.hunger // area, 7),
    )
    for i, digit in enumerate(others):
        facts[PLACE_COUNT + i] = digit
    return facts


def in_words(facts: Mapping[str, str]) -> str:
    touching = [
        f"{sight if sight in SIGHTS[:BODY] else 'body'} {name.removesuffix('_1')}"
        for name in NEXT
        if (sight := facts[name]) != "empty"
    ]
    ways = [facts[name] for name in ("apple_depth", "apple_side") if facts[name] != "level"]
    bodies = sum(facts[name_of(place)] in SIGHTS[BODY:] for place in PLACES)
    return (
        f"{', '.join(touching) or 'nothing in the way'}; apple {' and '.join(ways) or 'here'}; "
        f"body on {bodies} of the {PLACE_COUNT} squares in view"
    )


BARE_SENSES = Senses("bare", WideSpace(FACTS, TURNS, named_groups(FACTS, TABLES)), sense, in_words)
BARE_RULES = Rules(BareSnake, start_afresh, step_and_note)

BARE = Preset(
    "bare",
    "Sees only the squares near its head. A sum of small tables learns to fill the board.",
    BARE_SENSES,
    Budget(steps=80_000_000),
    opening_speed=300_000,
    settings={
        **{"cols": 10, "rows": 10, "practice_steps": 20_000_000, "starving_kills": True},
        # A death outweighs many apples, so that it gives up a short cut for safety.
        **{"apple_reward": 1, "death_reward": -50, "win_reward": 20},
        **{"alpha": 0.8, "alpha_halflife": 30_000, "gamma": 0.98, "trace_decay": 0.95},
        **{"epsilon": 0.002, "epsilon_decay": 0.9999999},
    },
    agent="linear",
    test_episodes=200,
    actions=TURNING,
    rules=BARE_RULES,
    aside=practice.notice,
)
