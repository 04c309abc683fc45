"""Stable-Baselines3's DQN: on CartPole with the RL Zoo's tuned settings, and on our Snake."""

import time
from collections.abc import Callable
from typing import Any

import gymnasium
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.evaluation import evaluate_policy

import qarcade.gym  # noqa: F401

TUNED_STEPS = 50_000
TUNED: dict[str, Any] = {
    "learning_rate": 2.3e-3,
    "batch_size": 64,
    "buffer_size": 100_000,
    "learning_starts": 1000,
    "gamma": 0.99,
    "target_update_interval": 10,
    "train_freq": 256,
    "gradient_steps": 128,
    "exploration_fraction": 0.16,
    "exploration_final_eps": 0.04,
    "policy_kwargs": {"net_arch": [256, 256]},
}


def seconds_to_solve(
    seed: int, is_solved: Callable[[Callable[[Any], int]], bool], every: int
) -> float:
    """Of training alone. If its tuned budget runs out first, the seconds of all of that."""
    torch.set_num_threads(1)
    model = DQN("MlpPolicy", gymnasium.make("CartPole-v1"), seed=seed, device="cpu", **TUNED)
    testing = 0.0

    def policy(observation: Any) -> int:
        with torch.no_grad():
            return int(model.q_net(torch.as_tensor(observation)[None]).argmax())

    def goes_on(local_names: Any, global_names: Any) -> bool:
        nonlocal testing
        if model.num_timesteps % every != 1:  # just after a round of updates
            return True
        paused = time.process_time()
        solved = is_solved(policy)
        testing += time.process_time() - paused
        return not solved

    began = time.process_time()
    model.learn(TUNED_STEPS, callback=goes_on)
    return time.process_time() - began - testing


def main() -> None:
    """Show that it learns on our environment just as it is registered."""
    torch.set_num_threads(1)
    env = gymnasium.make("qarcade/Snake-v0", preset="dqn")
    model = DQN("MlpPolicy", env, 1e-3, gamma=0.8, target_update_interval=1000, seed=0)
    for steps in (0, 50_000):
        model.learn(steps)
        earned = evaluate_policy(model, env, 20, warn=False)[0]
        print(f"after {steps:,} steps: mean return {earned}")


if __name__ == "__main__":
    main()
