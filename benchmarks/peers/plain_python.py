"""Q-learning in plain Python with a dictionary, each game fused into its loop."""

import random
import time
from collections import defaultdict, deque

import gymnasium
import numpy as np

Table = defaultdict[object, list[float]]


def snake(steps: int) -> float:
    q: Table = defaultdict(lambda: [0.0] * 5)
    cols, rows, stride, epsilon, left = 32, 18, 34, 1.0, steps
    squares = [y * stride + x for y in range(1, rows + 1) for x in range(1, cols + 1)]
    walls = set(range(stride * (rows + 2))) - set(squares)
    offsets = (0, -stride, stride, -1, 1)
    began = time.perf_counter()

    def sense() -> list[float]:
        (y, x), (apple_y, apple_x) = divmod(head, stride), divmod(apple, stride)
        way = (apple_y > y, apple_y < y, apple_x < x, apple_x > x)
        return q[
            way,
            head + stride in taken,
            head - stride in taken,
            head - 1 in taken,
            head + 1 in taken,
        ]

    while left > 0:
        head, heading, hunger, apple = 10 * stride + 17, -1, 0, random.choice(squares)
        body, taken = deque([head]), walls | {head}
        values = sense()
        while hunger < 2 * cols * rows:
            left, hunger, epsilon, reward = left - 1, hunger + 1, epsilon * 0.9999, 0
            a = random.randrange(5) if random.random() < epsilon else values.index(max(values))
            if a and offsets[a] != -heading:
                heading = offsets[a]
            head += heading
            if head != apple:
                taken.remove(body.popleft())
            if head in taken:
                values[a] += 0.1 * (-10 - values[a])
                break
            body.append(head)
            taken.add(head)
            while apple in taken:
                apple, reward, hunger = random.choice(squares), 10, 0
            following = sense()
            values[a] += 0.1 * (reward + 0.9 * max(following) - values[a])
            values = following
    return (steps - left) / (time.perf_counter() - began)


def trail(steps: int) -> float:
    q: Table = defaultdict(lambda: [5000.0] * 3)
    chance, left, began = random.random, steps, time.perf_counter()
    while left > 0:
        miles, food, health, values = 0, 10, 5, q[10, 5, 0]
        for _ in range(2000):
            left -= 1
            a = int(chance() * 3) if chance() < 0.1 else values.index(max(values))
            if food <= 0:
                health -= 1
            else:
                food -= 5
            if a == 0:
                health += health < 5 and chance() < 0.5
            elif a == 1:
                food, health = food + 5 + int(chance() * 11), health - (chance() < 0.3)
            else:
                miles, health = miles + 5 + int(chance() * 11), health - (chance() < 0.1)
            if health <= 0 or miles >= 500:
                values[a] += 0.1 * (5000 * (miles >= 500) - 1000 * (health <= 0) - 1 - values[a])
                break
            following = q[min(food, 80), health, 2 * food >= 500 - miles]
            values[a] += 0.1 * (-1 + 0.999 * max(following) - values[a])
            values = following
    return (steps - left) / (time.perf_counter() - began)


def treasure(layout: str, steps: int) -> float:
    q: Table = defaultdict(lambda: [0.0] * 4)
    stride = layout.index("\n") + 1
    tiles = {at: letter for at, letter in enumerate(layout) if letter != "\n"}
    offsets, start = (-stride, 1, stride, -1), layout.index("S")
    chance, left, began = random.random, steps, time.perf_counter()
    while left > 0:
        at, values = start, q[start]
        for _ in range(4 * len(tiles)):
            left -= 1
            a = int(chance() * 4) if chance() < 0.02 else values.index(max(values))
            at += offsets[a] if at + offsets[a] in tiles else -offsets[a]
            if tiles[at] == "T":
                values[a] += 0.5 * (100 - values[a])
                break
            following = q[at]
            values[a] += 0.5 * ((-50 if tiles[at] == "P" else -1) + max(following) - values[a])
            values = following
    return (steps - left) / (time.perf_counter() - began)


def gymnasium_taxi(steps: int) -> float:
    env, q = gymnasium.make("Taxi-v4"), np.zeros((500, 6))
    s, began = env.reset(seed=0)[0], time.perf_counter()
    for _ in range(steps):
        a = random.randrange(6) if random.random() < 0.1 else int(q[s].argmax())
        s_next, reward, terminated, truncated, _ = env.step(a)
        q[s, a] += 0.5 * (float(reward) + (0 if terminated else 0.99 * q[s_next].max()) - q[s, a])
        s = env.reset()[0] if terminated or truncated else s_next
    return steps / (time.perf_counter() - began)
