"""The usual Python loop: tabular Q-learning on a Gymnasium task, with a dict for its table."""

import random
import time
from collections import defaultdict
from typing import Any

import gymnasium
import numpy as np


def steps_per_second(task: str, steps: int, bins: int = 30, epsilon: float = 0.5) -> float:
    env: Any = gymnasium.make(task)
    space, actions = env.observation_space, int(env.action_space.n)
    q: dict[Any, Any] = defaultdict(lambda: np.zeros(actions))
    is_box = isinstance(space, gymnasium.spaces.Box)
    low, scale = (space.low, bins / (space.high - space.low)) if is_box else (0, 1)

    def state_of(observation: Any) -> Any:
        return tuple(((observation - low) * scale).astype(int).tolist()) if is_box else observation

    s, began = state_of(env.reset(seed=0)[0]), time.process_time()
    for _ in range(steps):
        a = random.randrange(actions) if random.random() < epsilon else int(q[s].argmax())
        observation, reward, terminated, truncated, _ = env.step(a)
        s_next = state_of(observation)
        q[s][a] += 0.1 * (reward + (0 if terminated else 0.99 * q[s_next].max()) - q[s][a])
        s = state_of(env.reset()[0]) if terminated or truncated else s_next
    return steps / (time.process_time() - began)
