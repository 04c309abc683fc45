"""The snake's quick survey, held against plain flood fills."""

import random
from collections import Counter, deque

import pytest

from qarcade.core.errors import UserError
from qarcade.games.snake.rules import OFFSET, STRIDE, segment
from qarcade.games.snake.survey import lane_move
from tests.helpers import episode

STEPS = (-STRIDE, STRIDE, -1, 1)


def everywhere(square):
    return [square + step for step in STEPS]


def distances(start, free, exits=everywhere):
    found, queue = {start: 0}, deque([start])
    while queue:
        square = queue.popleft()
        for near in exits(square):
            if near in free and near not in found:
                found[near] = found[square] + 1
                queue.append(near)
    return found


def true_facts(snake, targets, exits):
    body = [segment(snake, n) for n in range(snake.length)]
    board = {y * STRIDE + x for y in range(1, snake.height + 1) for x in range(1, snake.width + 1)}
    free = board - set(body[:-1])
    away = {t: distances(t, free, exits).get(snake.apple) for t in targets if t in free}
    nearest = min((d for d in away.values() if d is not None), default=-1)
    for target in targets:
        if target not in free:
            yield "dies", "0"
            continue
        after = [target, *(body if target == snake.apple else body[:-1])]
        sees_tail = after[-1] in distances(target, board - set(after[:-1]))
        beside = [near for near in everywhere(target) if near in free]
        splits = beside and not set(beside) <= distances(beside[0], free - {target}).keys()
        fate = "loses tail" if not sees_tail else "splits" if splits else "whole"
        yield fate, str(int(away[target] == nearest))


@pytest.mark.parametrize("preset", ["space", "lanes"])
@pytest.mark.parametrize(("cols", "rows"), [(6, 6), (10, 8)])
def test_every_fact_matches_a_full_search(preset, cols, rows):
    chance, met = random.Random(1), Counter()
    game = episode("snake", preset, cols=cols, rows=rows)
    snake, senses = game.world, game.setup.senses

    def on_lanes(square):
        return [square + int(OFFSET[lane_move(snake, square, upright)]) for upright in (0, 1)]

    for step in range(2500):
        if snake.over:
            game.restart(step)
        facts, names = senses.space.read(game.state), senses.space.actions
        sensed = [
            (facts[f"{n}_fate"].removesuffix(" briefly"), facts[f"{n}_to_apple"]) for n in names
        ]
        if snake.length > 2:
            targets = [
                int(snake.head + OFFSET[game.setup.to_move(snake, a)]) for a in range(len(names))
            ]
            assert sensed == list(
                true_facts(snake, targets, on_lanes if preset == "lanes" else everywhere)
            )
            met.update(fate for fate, _ in sensed)
        appeal = [
            {"dies": -9, "loses tail": -0.8}.get(fate, 0) + 0.6 * int(nearer) + chance.random()
            for fate, nearer in sensed
        ]
        game.act(appeal.index(max(appeal)))
    assert min(met["dies"], met["splits"], met["whole"]) > 50
    assert preset == "lanes" or met["loses tail"] > 20


def test_lanes_refuse_an_odd_side():
    with pytest.raises(UserError, match="even sides, but rows is 9"):
        episode("snake", "lanes", rows=9)


def test_only_young_agents_get_the_practice_board():
    game = episode("snake", "space", practice_steps=100)
    game.restart(0, age=99)
    assert (game.world.width, bool(game.setup.preset.aside(game.world))) == (12, True)
    game.restart(0, age=100)
    assert (game.world.width, game.setup.preset.aside(game.world)) == (32, "")
