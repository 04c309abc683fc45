"""Keeps track of the free space around a snake, for the senses that look further than one square.

Three questions are answered for each square that the head could move to, each in a file of its own:
would the move cut the free squares in two (`splits`), could the tail be reached from there
(`tail`), and is it on a shortest free path to the apple (`apple`)?
"""

from qarcade.core.compiling import compiled, compiled_with
from qarcade.games.game import Result
from qarcade.games.snake import rules
from qarcade.games.snake.rules import OFFSET, STRIDE
from qarcade.games.snake.survey.apple import find_way_to_apple
from qarcade.games.snake.survey.board import Surveyor, is_open, lay_out, note_move
from qarcade.games.snake.survey.lanes import lane_move, lay_lanes
from qarcade.games.snake.survey.splits import splits, splits_for_long
from qarcade.games.snake.survey.tail import mark_reach_of_tail

__all__ = ["lane_move", "reset_lanes", "reset_open", "step"]


@compiled
def reset_open(snake: Surveyor) -> None:
    begin(snake, False)


@compiled
def reset_lanes(snake: Surveyor) -> None:
    begin(snake, True)


@compiled
def begin(snake: Surveyor, one_way: bool) -> None:
    snake.practice = snake.age < snake.practice_steps
    if snake.practice:
        rules.start(snake, snake.practice_side, snake.practice_side)
    else:
        rules.start(snake, snake.cols, snake.rows)
    lay_out(snake)
    lay_lanes(snake, one_way)
    snake.is_mapped, snake.steps_on_course = False, 0
    take_stock(snake, True, True)


@compiled
def step(snake: Surveyor, move: int) -> Result:
    """The rules' step, followed by the survey."""
    ahead = snake.head + OFFSET[rules.heading_after(snake, move)]
    cut = is_open(snake, ahead) and splits(snake, ahead)
    extra = snake.split_reward if cut and splits_for_long(snake, ahead) else 0.0
    earned, terminated, truncated = rules.step(snake, move)
    if not terminated:
        take_stock(snake, snake.hunger == 0 or snake.length < 3, cut)
    return earned + extra, terminated, truncated


@compiled_with(forceinline=False)  # large, so one copy compiles much sooner than two
def take_stock(snake: Surveyor, afresh: bool, cut: bool) -> None:
    note_move(snake)
    find_way_to_apple(snake, afresh)
    if not snake.one_way:  # on the lanes the tail is always in reach
        gap = abs(snake.head - rules.tail(snake))
        mark_reach_of_tail(snake, afresh or cut or gap == 1 or gap == STRIDE)
