"""Simple rules written by hand, to set beside what is learned from the same senses.

Each takes a state's facts, as digits in the order of its senses, and returns an action.
"""

from collections.abc import Callable
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks.linear import scout_by_hand, snake_by_hand
from qarcade.core.chance import Stream, first_seed
from qarcade.core.compiling import Kernel, compiled
from qarcade.core.record import Ints
from qarcade.games.game import GROWN_UP, WIN, start_clock, tick_clock
from qarcade.games.snake import far_senses
from qarcade.games.snake.rules import DOWN, LEFT, RIGHT, UP
from qarcade.games.trail.senses import FOOD
from qarcade.games.treasure import tracking
from qarcade.training.evaluation import Evaluation
from qarcade.training.setup import Setup

REST, HUNT, TRAVEL = range(3)
LEAST_FOOD = FOOD.low
GOAL, MILES_A_RATION = 500, 2  # by the trail's default rules


@compiled
def chase(blocked: tuple[int, ...], to_apple: tuple[int, ...]) -> int:
    """Toward the apple if that is free, and else any free way. Both go up, down, left, right."""
    choice = UP
    for way, move in enumerate((UP, DOWN, LEFT, RIGHT)):
        if not blocked[way]:
            if to_apple[way]:
                return move
            choice = move
    return choice


@compiled
def classic_snake(facts: Ints) -> int:
    return chase((facts[5], facts[4], facts[6], facts[7]), (facts[1], facts[0], facts[2], facts[3]))


@compiled
def wary_snake(facts: Ints) -> int:
    dangers = facts[0], facts[1], facts[2], facts[3]
    return chase(dangers, (facts[11], facts[10], facts[8], facts[9]))


@compiled
def best_of(facts: Ints, actions: tuple[int, ...], good_enough: int) -> int:
    """The first of these actions with a fate that is good enough, and a way to the apple."""
    best, choice = -1, 0
    for action in actions:
        fate, to_apple = facts[2 * action], facts[2 * action + 1]
        merit = 2 * min(fate, good_enough) + to_apple
        if merit > best:
            best, choice = merit, action
    return choice


@compiled
def space(facts: Ints) -> int:
    """Keep the tail in reach, follow the way to the apple, and otherwise go straight on."""
    return best_of(facts, (1, 0, 2), far_senses.SPLITS)


@compiled
def lanes(facts: Ints) -> int:
    """Don't die, avoid a lasting split, and follow the way to the apple."""
    return best_of(facts, (0, 1), far_senses.SPLITS_BRIEFLY)


@compiled
def search(facts: Ints, preferred: tuple[bool, ...]) -> int:
    """The chest, else a new square, else the way back."""
    for wanted in (tracking.CHEST, tracking.NEW, tracking.WAY_BACK, tracking.TRODDEN):
        for is_choosy in (True, False):
            for way in range(4):
                if facts[way] == wanted and (preferred[way] or not is_choosy):
                    return way
    return 0


@compiled
def explorer(facts: Ints) -> int:
    return search(facts, (False, False, False, False))


@compiled
def compass(facts: Ints) -> int:
    row, column = facts[8], facts[9]
    return search(facts, (row == 0, column == 2, row == 2, column == 0))


@compiled
def journey(food: int, health: int, food_will_last: bool) -> int:
    """Hunt when food is low, rest when hurt, and travel once the food will last."""
    if food <= 5:
        return HUNT
    if health < 5:
        return REST
    return TRAVEL if food_will_last else HUNT


@compiled
def pioneer(facts: Ints) -> int:
    return journey(facts[0], facts[1], facts[2] > 0)


@compiled
def classic_trail(facts: Ints) -> int:
    miles, food, health = facts[0], facts[1] + LEAST_FOOD, facts[2]
    return journey(food, health, food * MILES_A_RATION >= GOAL - miles)


BY_SENSES: dict[str, Callable[[Ints], int]] = {
    "byte": classic_snake,
    "thirteen": wary_snake,
    "space": space,
    "lanes": lanes,
    "bare": snake_by_hand,
    "tracks": explorer,
    "bearing": compass,
    "scout": scout_by_hand,
    "supplies": pioneer,
    "everything": classic_trail,
}


def by_hand(setup: Setup, games: int, seed: int) -> Evaluation | None:
    """Play the games that `evaluate` plays. None if these senses have no hand rule."""
    if (rule := BY_SENSES.get(setup.senses.name)) is None:
        return None
    reset, step, to_move = setup.rules.reset, setup.rules.step, setup.to_move
    sense, digit = setup.senses.sense, setup.senses.space.digit

    def play(world: Any, facts: Ints, seed: int) -> None:
        start_clock(world, seed, GROWN_UP)
        reset(world)
        while not world.over:
            state = sense(world)
            for i in range(len(facts)):
                facts[i] = digit(state, i)
            move = to_move(world, rule(facts))
            reward, terminated, truncated = step(world, move)
            tick_clock(world, move, reward, terminated or truncated)

    kernel, world, results = Kernel(play), setup.new_world(), []
    facts, first = np.zeros(len(setup.senses.space.facts), int), first_seed(seed, Stream.EVALUATION)
    for game in range(games):
        kernel(world, facts, first + game)
        results.append((world.score, world.earned, world.steps, world.outcome == WIN))
    scores, returns, steps, wins = zip(*results, strict=True)
    means = fmean(returns), fmean(steps), fmean(wins)
    return Evaluation(games, fmean(scores), max(scores), *means, outcomes={})
