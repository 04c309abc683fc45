"""Senses that look beyond the next square. They state facts about each move, and pick none."""

from collections.abc import Mapping

from qarcade.core.compiling import compiled
from qarcade.core.space import Fact, Space
from qarcade.games.game import Actions, Rules, Senses
from qarcade.games.snake import survey
from qarcade.games.snake.rules import OFFSET
from qarcade.games.snake.survey.apple import leads_to_apple
from qarcade.games.snake.survey.board import Surveyor, is_open
from qarcade.games.snake.survey.lanes import lane_move
from qarcade.games.snake.survey.splits import snugness, splits, splits_for_long
from qarcade.games.snake.survey.tail import sees_tail
from qarcade.games.snake.turns import TURNS, turn

FATES = ("dies", "loses tail", "splits", "splits briefly", "whole")
DIES, LOSES_TAIL, SPLITS, SPLITS_BRIEFLY, WHOLE = range(5)
FATE_IN_WORDS = {"loses tail": "loses its tail", "splits": "splits the space", "whole": "safe"}

EXITS = ("row", "column")


@compiled
def fate_of(snake: Surveyor, square: int) -> int:
    if not is_open(snake, square):
        return DIES
    if not sees_tail(snake, square):
        return LOSES_TAIL
    if not splits(snake, square):
        return WHOLE
    return SPLITS if splits_for_long(snake, square) else SPLITS_BRIEFLY


@compiled
def with_facts_of(snake: Surveyor, move: int, state: int) -> int:
    """Append a move's two facts to a state, as its lowest digits."""
    square = snake.head + OFFSET[move]
    state = state * 2 + leads_to_apple(snake, square)
    return state * len(FATES) + fate_of(snake, square)


@compiled
def sense_space(snake: Surveyor) -> int:
    state = min(2 * snake.hunger // (snake.width * snake.height), 2)
    for action in (2, 1, 0):
        state = with_facts_of(snake, turn(snake, action), state)
    return state


@compiled
def take_exit(snake: Surveyor, action: int) -> int:
    return lane_move(snake, snake.head, action == 1)


@compiled
def sense_lanes(snake: Surveyor) -> int:
    row, column = take_exit(snake, 0), take_exit(snake, 1)
    row_square, column_square = snake.head + OFFSET[row], snake.head + OFFSET[column]
    snugger = 0
    if is_open(snake, row_square) and is_open(snake, column_square):
        lead = snugness(snake, row_square) - snugness(snake, column_square)
        snugger = 0 if lead == 0 else 1 if lead > 0 else 2
    return with_facts_of(snake, row, with_facts_of(snake, column, snugger))


def facts_of(moves: tuple[str, ...]) -> tuple[Fact, ...]:
    pairs = [(Fact.among(f"{move}_fate", *FATES), Fact(f"{move}_to_apple")) for move in moves]
    return tuple(fact for pair in pairs for fact in pair)


def in_words(facts: Mapping[str, str]) -> str:
    phrases = []
    for move in EXITS if "row_fate" in facts else TURNS:
        fate = FATE_IN_WORDS.get(facts[f"{move}_fate"], facts[f"{move}_fate"])
        phrase = f"{move}: {fate}"
        if facts[f"{move}_to_apple"] == "1":
            phrase += ", to the apple"
        if facts.get("snugger") == move:
            phrase += ", snugger"
        phrases.append(phrase)
    if facts.get("hunger", "fed") != "fed":
        phrases.append(facts["hunger"])
    return "; ".join(phrases)


def practice_notice(snake: Surveyor) -> str:
    if not snake.practice:
        return ""
    real = f"{snake.cols} × {snake.rows}"
    return f"Practice board. It moves to {real} after {snake.practice_steps:,} steps."


SPACE = Senses(
    "space",
    Space((*facts_of(TURNS), Fact.among("hunger", "fed", "hungry", "starving")), TURNS),
    sense_space,
    in_words,
)
LANES = Senses(
    "lanes",
    Space((*facts_of(EXITS), Fact.among("snugger", "neither", *EXITS)), EXITS),
    sense_lanes,
    in_words,
)
LANE_EXITS = Actions(EXITS, take_exit)
OPEN_RULES = Rules(Surveyor, survey.reset_open, survey.step)
LANE_RULES = Rules(Surveyor, survey.reset_lanes, survey.step)
