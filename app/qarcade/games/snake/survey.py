"""Keeps track of the free space around a snake, for the senses that look further than one square.

Three questions are answered for each square that the head could move to, each without a full flood
fill on most steps:

- Would it cut the free squares in two? The body is one connected line, so a look at the eight
  squares around is enough.
- Could the tail be reached from there? The squares in reach of the tail are marked, and are
  marked afresh only when a move may have cut some off.
- Is it on a shortest free path to the apple? The apple gives off a scent that drops by one a
  square. It is spread afresh only when the snake leaves a shortest path.

The tail's square counts as free throughout, since the tail leaves before the head arrives.
"""

import numpy as np

from qarcade.core.compiling import compiled
from qarcade.core.record import Ints, array
from qarcade.core.settings import reward, setting
from qarcade.games.game import Result
from qarcade.games.snake import rules
from qarcade.games.snake.rules import DOWN, LEFT, OFFSET, RIGHT, RING, SQUARES, STRIDE, UP, Snake

CLOCKWISE = np.array([-STRIDE, 1 - STRIDE, 1, STRIDE + 1, STRIDE, STRIDE - 1, -1, -STRIDE - 1])
FOREVER = 2**31 - 1
SCENT_RANGE = 2 * RING  # each new scent starts this much higher, so old ones need no wiping


class Surveyor(Snake):
    split_reward: float = reward(0, "What is added for cutting the free squares in two for long.")
    practice_side: int = setting(12, "The side of the board that it practises on first.", 4, 64)
    practice_steps: int = setting(
        0,
        "Steps of training on the practice board, before the real one.",
        0,
        10**12,
        stops=(0, 10**5, 10**6, 3 * 10**6, 10**7, 3 * 10**7, 10**8),
    )

    one_way: bool
    last_at_wall: int  # the value of `newest` when the head last touched a wall
    apple_scent: int
    head_scent: int
    clock: int  # counts up for ever
    marked_since: int
    entered: Ints = array(np.int32, SQUARES)  # the value of `newest` when the head came here
    scent: Ints = array(np.int64, SQUARES)
    marked: Ints = array(np.int64, SQUARES)  # the clock when it was found in reach of the tail
    queue: Ints = array(np.uint16, RING + 1)


@compiled
def is_practising(snake: Surveyor) -> bool:
    return snake.age < snake.practice_steps


@compiled
def reset_open(snake: Surveyor) -> None:
    begin(snake, False)


@compiled
def reset_lanes(snake: Surveyor) -> None:
    begin(snake, True)


@compiled
def begin(snake: Surveyor, one_way: bool) -> None:
    snake.practice = is_practising(snake)
    if snake.practice:
        rules.start(snake, snake.practice_side, snake.practice_side)
    else:
        rules.start(snake, snake.cols, snake.rows)
    for y in range(snake.height + 2):
        for square in range(y * STRIDE, y * STRIDE + snake.width + 2):
            snake.entered[square] = FOREVER if snake.blocked[square] else 0
    snake.one_way, snake.last_at_wall = one_way, 0
    take_stock(snake, True, True)


@compiled
def step(snake: Surveyor, move: int) -> Result:
    """The rules' step, followed by the survey."""
    ahead = snake.head + OFFSET[rules.heading_after(snake, move)]
    cut = is_open(snake, ahead) and splits(snake, ahead, 0)
    cut_for_long = cut and splits(snake, ahead, soon(snake))
    earned, terminated, truncated = rules.step(snake, move)
    if not terminated:
        take_stock(snake, snake.hunger == 0 or snake.length < 3, cut)
    return earned + cut_for_long * snake.split_reward, terminated, truncated


@compiled
def take_stock(snake: Surveyor, afresh: bool, cut: bool) -> None:
    head, tail = snake.head, rules.tail(snake)
    snake.entered[head] = snake.newest
    if touches_wall(snake, head):
        snake.last_at_wall = snake.newest
    follow_scent(snake, afresh)
    if not snake.one_way:  # on the lanes the tail is always in reach
        beside_tail = abs(head - tail) == 1 or abs(head - tail) == STRIDE
        mark_reach_of_tail(snake, afresh or cut or beside_tail)


@compiled
def gone_by(snake: Surveyor, wait: int) -> int:
    """Squares entered up to this time are free after the next move and `wait` more."""
    return min(snake.newest - snake.length + 1 + wait, snake.newest - 1)


@compiled
def is_open(snake: Surveyor, square: int) -> bool:
    return bool(snake.entered[square] <= gone_by(snake, 0))


@compiled
def soon(snake: Surveyor) -> int:
    """A wait that is short beside the time it takes to cross the free squares."""
    return (snake.width * snake.height - snake.length) // 2


@compiled
def touches_wall(snake: Surveyor, square: int) -> bool:
    x, y = square % STRIDE, square // STRIDE
    return x == 1 or y == 1 or x == snake.width or y == snake.height


@compiled
def splits(snake: Surveyor, square: int, wait: int) -> bool:
    """Whether a move here cuts the free squares in two, and they stay so for `wait` steps."""
    gone = gone_by(snake, wait)
    free = 0
    for i in range(8):
        free |= int(snake.entered[square + CLOCKWISE[i]] <= gone) << i
    free |= free << 8
    ends = free & ~(free >> 1 & free >> 2) & 0b01010101  # where a run of free neighbours ends
    if ends & (ends - 1) and touches_wall(snake, square) and snake.last_at_wall <= gone:
        ends &= ends - 1  # a first touch of the wall closes no loop
    return ends & (ends - 1) != 0


@compiled
def lane_move(snake: Surveyor, square: int, vertical: bool) -> int:
    """Rows and columns alternate. The starting row runs left, and the rim is one loop."""
    start_row = snake.height // 2 + 1
    if vertical:
        return UP if (square + start_row) & 1 else DOWN
    return RIGHT if (square // STRIDE + start_row) & 1 else LEFT


@compiled
def follow_scent(snake: Surveyor, afresh: bool) -> None:
    faintest = snake.apple_scent - SCENT_RANGE + 1
    here = snake.scent[snake.head]
    if not afresh and here == snake.head_scent + 1:
        snake.head_scent = here
    elif afresh or here > faintest or snake.head_scent > faintest:
        snake.apple_scent += SCENT_RANGE
        snake.head_scent = faintest + SCENT_RANGE
        spread_scent(snake, snake.apple, snake.apple_scent)
        return

    tail = rules.tail(snake)  # the square that it frees may open a shorter path
    strongest = snake.scent[tail] = 0
    for move in range(UP, RIGHT + 1):
        if is_open(snake, tail + OFFSET[move]) and is_allowed(snake, tail, move):
            strongest = max(strongest, snake.scent[tail + OFFSET[move]])
    if strongest - 1 > snake.head_scent:
        spread_scent(snake, tail, strongest - 1)


@compiled
def is_allowed(snake: Surveyor, square: int, move: int) -> bool:
    return not snake.one_way or move == lane_move(snake, square, move <= DOWN)


@compiled
def spread_scent(snake: Surveyor, source: int, strength: int) -> None:
    """A breadth-first search that stops once the scent has reached the head."""
    scent, queue, entered = snake.scent, snake.queue, snake.entered
    gone, head, behind = gone_by(snake, 0), snake.head, snake.head - OFFSET[snake.heading]
    scent[source], queue[0] = strength, source
    taken, queued = 0, 1
    while taken < queued:
        square = int(np.int64(queue[taken]))
        taken += 1
        fainter = scent[square] - 1
        if fainter <= snake.head_scent:
            return
        for way in range(2 if snake.one_way else 4):
            move = lane_move(snake, square, way == 1) if snake.one_way else way + 1
            near = square - OFFSET[move]
            if near == head and square != behind:
                snake.head_scent = fainter
            # Sums in place of an `if`, which the processor could not predict.
            reached = (entered[near] <= gone) & (scent[near] < fainter)
            scent[near] += reached * (fainter - scent[near])
            queue[queued] = near
            queued += reached


@compiled
def leads_to_apple(snake: Surveyor, square: int) -> bool:
    return is_open(snake, square) and snake.scent[square] == snake.head_scent + 1


@compiled
def mark_reach_of_tail(snake: Surveyor, afresh: bool) -> None:
    """Mark from the tail, and one tick later from where the tail will be after the move."""
    snake.clock += 1
    if afresh:
        snake.marked_since = snake.clock
    for behind_head in (snake.length - 1, max(snake.length - 2, 0)):
        snake.queue[0] = rules.segment(snake, behind_head)
        snake.marked[snake.queue[0]] = snake.clock
        gone, taken, queued = gone_by(snake, 0), 0, 1
        while taken < queued:
            square = int(np.int64(snake.queue[taken]))
            taken += 1
            for move in range(UP, RIGHT + 1):
                near, marked = square + OFFSET[move], snake.marked
                reached = (snake.entered[near] <= gone) & (marked[near] < snake.marked_since)
                marked[near] += reached * (snake.clock - marked[near])
                snake.queue[queued] = near
                queued += reached
        snake.clock += 1


@compiled
def sees_tail(snake: Surveyor, square: int) -> bool:
    """Whether the head, moved to this open square, has a free way to the tail."""
    if snake.one_way:
        return True
    latest = snake.clock - (2 if square == snake.apple else 1)  # the tail stays put for an apple
    return bool(snake.marked_since <= snake.marked[square] <= latest)


@compiled
def snugness(snake: Surveyor, square: int) -> int:
    """How many of the eight squares around are wall or body."""
    taken = 0
    for i in range(8):
        taken += not is_open(snake, square + CLOCKWISE[i])
    return taken
