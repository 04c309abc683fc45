"""Senses that look beyond the next square. They state facts about each move, and pick none."""

from collections.abc import Mapping

from qarcade.core.compiling import compiled
from qarcade.core.space import Fact, Space
from qarcade.games.game import Actions, Rules, Senses
from qarcade.games.snake import survey
from qarcade.games.snake.rules import OFFSET
from qarcade.games.snake.survey import Surveyor
from qarcade.games.snake.turns import TURNS, turn

FATES = ("dies", "loses tail", "splits", "splits briefly", "whole")
DIES, LOSES_TAIL, SPLITS, SPLITS_BRIEFLY, WHOLE = range(5)
FATE_IN_WORDS = {"loses tail": "loses its tail", "splits": "splits the space", "whole": "safe"}

EXITS = ("row", "column")


@compiled
def judge(snake: Surveyor, move: int) -> int:
    """One move's two facts, as a number below 10."""
    square = snake.head + OFFSET[move]
    if not survey.is_open(snake, square):
        return DIES
    if not survey.sees_tail(snake, square):
        fate = LOSES_TAIL
    elif not survey.splits(snake, square, 0):
        fate = WHOLE
    else:
        fate = SPLITS if survey.splits(snake, square, survey.soon(snake)) else SPLITS_BRIEFLY
    return fate + 5 * survey.leads_to_apple(snake, square)


@compiled
def sense_space(snake: Surveyor) -> int:
    state = min(2 * snake.hunger // (snake.width * snake.height), 2)
    for action in (2, 1, 0):
        state = state * 10 + judge(snake, turn(snake, action))
    return state


@compiled
def take_exit(snake: Surveyor, action: int) -> int:
    return survey.lane_move(snake, snake.head, action == 1)


@compiled
def sense_lanes(snake: Surveyor) -> int:
    row, column = take_exit(snake, 0), take_exit(snake, 1)
    row_square, column_square = snake.head + OFFSET[row], snake.head + OFFSET[column]
    snugger = 0
    if survey.is_open(snake, row_square) and survey.is_open(snake, column_square):
        lead = survey.snugness(snake, row_square) - survey.snugness(snake, column_square)
        snugger = 0 if lead == 0 else 1 if lead > 0 else 2
    return judge(snake, row) + 10 * judge(snake, column) + 100 * snugger


def facts_of(moves: tuple[str, ...]) -> tuple[Fact, ...]:
    pairs = [(Fact.among(f"{move}_fate", *FATES), Fact(f"{move}_to_apple")) for move in moves]
    return tuple(fact for pair in pairs for fact in pair)


def in_words(facts: Mapping[str, str]) -> str:
    phrases = []
    for move in EXITS if "row_fate" in facts else TURNS:
        fate = FATE_IN_WORDS.get(facts[f"{move}_fate"], facts[f"{move}_fate"])
        nearer, snug = facts[f"{move}_to_apple"] == "1", facts.get("snugger") == move
        phrases.append(f"{move}: {fate}" + ", to the apple" * nearer + ", snugger" * snug)
    return "; ".join(phrases + ([facts["hunger"]] if facts.get("hunger", "fed") != "fed" else []))


def practice_notice(snake: Surveyor) -> str:
    if not survey.is_practising(snake):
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
