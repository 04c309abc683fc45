"""Stable-Baselines3's DQN on our Snake, through Gymnasium, set up like the `dqn` preset."""

import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN

import qarcade.gym  # noqa: F401


def model(env: gymnasium.Env[np.ndarray, int], batch: int) -> DQN:
    torch.set_num_threads(1)
    return DQN(
        "MlpPolicy",
        env,
        learning_rate=1e-3,
        buffer_size=100_000,
        learning_starts=batch,
        batch_size=batch,
        gamma=0.8,
        train_freq=1,
        target_update_interval=250,
        exploration_final_eps=0,
        policy_kwargs={"net_arch": [120, 120]},
        seed=0,
        device="cpu",
    )


def updates_per_second(batch: int, steps: int) -> float:
    # It would turn each fact into two or more inputs. A Box keeps the network at 13-120-120-5.
    env = gymnasium.wrappers.TransformObservation(
        gymnasium.make("qarcade/Snake-v0", preset="dqn"),
        lambda facts: facts.astype(np.float32),
        gymnasium.spaces.Box(0, 4, (13,)),
    )
    learner, began = model(env, batch), time.perf_counter()
    learner.learn(steps + batch)
    return steps / (time.perf_counter() - began)


def main() -> None:
    """Show that it learns on the environment just as it is registered."""
    from stable_baselines3.common.evaluation import evaluate_policy

    env = gymnasium.make("qarcade/Snake-v0", preset="dqn")
    learner = model(env, 32)
    for steps in (0, 30_000):
        learner.learn(steps)
        print(
            f"after {steps:,} steps: mean return {evaluate_policy(learner, env, 20, warn=False)[0]}"
        )


if __name__ == "__main__":
    main()
