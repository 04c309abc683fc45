"""Is a square on a shortest free path to the apple?

Two breadth-first searches from the apple give the same answer, at different costs. A wave over
bitboards is quick, but serves for one step. A map of distances is slow to make, but lasts for as
long as the snake keeps to a shortest path. So a snake gets a map once it is on course.
"""

import numpy as np

from qarcade.core.compiling import compiled, natural
from qarcade.games.snake import rules
from qarcade.games.snake.rules import OFFSET, RIGHT, RING, UP
from qarcade.games.snake.survey.board import Surveyor, bit_of, gone_by, is_open, row_of
from qarcade.games.snake.survey.lanes import is_allowed, lane_move

STEPS_TO_EARN_A_MAP = 5
FAR = 2 * RING - 1  # beyond any path


@compiled
def leads_to_apple(snake: Surveyor, square: int) -> bool:
    return is_open(snake, square) and is_nearer(snake, square)


@compiled
def find_way_to_apple(snake: Surveyor, afresh: bool) -> None:
    """Called after each move. `afresh` is for a new apple."""
    if snake.is_mapped and not afresh and is_on_course(snake):
        update_map(snake)
        return
    on_course = snake.steps > 0 and (is_nearer(snake, snake.head) or not snake.has_way)
    snake.steps_on_course = snake.steps_on_course + 1 if on_course else 0
    snake.is_mapped = snake.steps_on_course >= STEPS_TO_EARN_A_MAP and snake.length >= 3
    if snake.is_mapped:
        make_map(snake)
    else:
        send_wave(snake)


@compiled
def is_nearer(snake: Surveyor, square: int) -> bool:
    if snake.is_mapped:
        return bool(snake.distance[square] == snake.distance_at_head - 1)
    return is_in_wave(snake, square)


@compiled
def is_in_wave(snake: Surveyor, square: int) -> bool:
    return bool(snake.wave[snake.latest_wave & 1, row_of(square)] & bit_of(square))


@compiled
def send_wave(snake: Surveyor) -> None:
    """Widen the set of squares around the apple, a step at a time, until the head can enter it."""
    above, beside, below = exits_of_head(snake)
    for y in range(snake.height + 2):
        snake.wave[0, y] = snake.wave[1, y] = 0
    snake.wave[0, row_of(snake.apple)] = bit_of(snake.apple)
    snake.latest_wave, y = 0, row_of(snake.head)
    while True:
        wave = snake.wave[snake.latest_wave & 1]
        snake.has_way = (wave[y - 1] & above | wave[y] & beside | wave[y + 1] & below) != 0
        if snake.has_way or not widen(snake):
            return


@compiled
def exits_of_head(snake: Surveyor) -> tuple[int, int, int]:
    """The bits that it may move to in the row above, its own row, and the row below."""
    above = beside = below = 0
    for move in range(UP, RIGHT + 1):
        if is_allowed(snake, snake.head, move) and move != rules.OPPOSITE[snake.heading]:
            bit = bit_of(snake.head + OFFSET[move])
            if move == UP:
                above = bit
            elif move == rules.DOWN:
                below = bit
            else:
                beside |= bit
    return above, beside, below


@compiled
def widen(snake: Surveyor) -> bool:
    """Add the open squares that are one move from the wave. False if there are none."""
    old, new = snake.wave[snake.latest_wave & 1], snake.wave[~snake.latest_wave & 1]
    up, down, grew = snake.goes_up, snake.goes_down, 0
    for above in range(snake.height):
        y = above + 1
        sideways = old[y] << 1 & snake.goes_left[y] | old[y] >> 1 & snake.goes_right[y]
        upright = old[above] & up | old[y + 1] & down
        added = (sideways | upright) & snake.open_squares[y] & ~old[y]
        new[y] = old[y] | added
        grew |= added
    snake.latest_wave += 1
    return grew != 0


@compiled
def make_map(snake: Surveyor) -> None:
    # Each map counts from far below the last, so old distances read as far, and need no wiping.
    snake.distance_at_apple -= FAR + 1
    snake.distance_at_head, snake.has_way = snake.distance_at_apple + FAR, False
    search_from(snake, snake.apple, snake.distance_at_apple)


@compiled
def is_on_course(snake: Surveyor) -> bool:
    """It has moved along a shortest path, or there was none and it has not come upon one."""
    if snake.has_way:
        return is_nearer(snake, snake.head)
    return bool(snake.distance[snake.head] >= snake.distance_at_apple + FAR)


@compiled
def update_map(snake: Surveyor) -> None:
    """The head is a step nearer, and the square that the tail frees may open a shorter path."""
    if snake.has_way:
        snake.distance_at_head -= 1
    tail = rules.tail(snake)
    nearest = snake.distance[tail] = 0  # no map counts up as far as 0
    for move in range(UP, RIGHT + 1):
        if is_open(snake, tail + OFFSET[move]) and is_allowed(snake, tail, move):
            nearest = min(nearest, snake.distance[tail + OFFSET[move]])
    if nearest + 1 < snake.distance_at_head:
        search_from(snake, tail, nearest + 1)


@compiled
def search_from(snake: Surveyor, source: int, at_source: int) -> None:
    """Lower the distances, breadth first, as far out as the head."""
    distance, queue, entered = snake.distance, snake.queue, snake.entered
    gone, head, behind = gone_by(snake, 0), snake.head, snake.head - OFFSET[snake.heading]
    distance[source], queue[0] = at_source, source
    taken, queued = 0, 1
    while taken < queued:
        square = int(np.int64(queue[natural(taken)]))
        taken += 1
        further = distance[square] + 1
        if further >= snake.distance_at_head:
            return
        for way in range(2 if snake.one_way else 4):
            move = lane_move(snake, square, way == 1) if snake.one_way else way + 1
            near = natural(square - OFFSET[move])
            if near == head and square != behind:
                snake.distance_at_head, snake.has_way = further, True
            # Sums in place of an `if`, which the processor could not predict.
            reached = (entered[near] <= gone) & (distance[near] > further)
            distance[near] += reached * (further - distance[near])
            queue[natural(queued)] = near
            queued += reached
