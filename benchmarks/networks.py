"""The network and live Gymnasium tasks beside their peers: `python -m benchmarks.networks`.

It needs the extra `bench`, and takes about three minutes on one core. Compiling is not timed.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

import gymnasium
import numpy as np

from benchmarks.common import rate, table
from qarcade.agents.dqn import DQN, update_weights
from qarcade.agents.network_q import ONLINE, Network, NetworkMind, new_network
from qarcade.core.compiling import Kernel
from qarcade.core.space import Measure, WideSpace
from qarcade.training.run import Run
from qarcade.training.setup import Setup

ROUNDS, SEEDS = 3, range(3)
INPUTS, ACTIONS, REPLAY = 13, 5, 100_000
UPDATES = {32: 10_000, 256: 2000}  # by batch
SOLVED, TEST_GAMES, TEST_EVERY = 475, 20, 1024
TASK_STEPS = {"Blackjack-v1": 20_000, "MountainCar-v0": 60_000}


def rows() -> Iterator[list[str]]:
    """The work, our figure, the peer, its figure, and how many times better ours is."""
    yield from update_rows()
    yield from task_rows()
    yield cartpole_row()


def update_rows() -> Iterator[list[str]]:
    """Both sides start from the same weights, and draw from the same memory."""
    from benchmarks.peers import jax_dqn

    kernel = Kernel(make_updates)
    for batch, updates in UPDATES.items():
        settings = {"batch": batch, "alpha": jax_dqn.RATE, "gamma": jax_dqn.GAMMA}
        settings |= {"alpha_halflife": 0, "reward_steps": 1, "target_every": jax_dqn.TARGET_EVERY}
        mind: Any = Setup.choose("snake", "dqn", None, settings | {"replay": REPLAY}).new_mind()
        network = network_with_distinct_steps(mind)
        net, replay = network.layers[ONLINE], network.replay
        layers = [(net.w1, net.b1), (net.w2, net.b2), (net.w3.T, net.b3)]
        steps = [replay[name] for name in ("state", "action", "reward", "state_next", "terminated")]
        kernel.prepare((network, mind, 0))
        ours = partial(updates_per_second, kernel, network, mind, updates)
        theirs = jax_dqn.timer(layers, steps, batch, updates)
        yield race(f"DQN updates a second, at batch {batch}", ours, "JAX `scan`", theirs)


def network_with_distinct_steps(mind: NetworkMind) -> Network:
    """No two inputs are alike and none is 0. The rewards can be learned, so units stay alive."""
    space = WideSpace(tuple(Measure(str(n)) for n in range(INPUTS)), tuple("abcde"[:ACTIONS]))
    network, random = new_network(space, mind, DQN), np.random.default_rng(0)
    replay = network.replay
    replay["state"] = random.normal(size=(REPLAY, INPUTS))
    replay["state_next"] = 0.8 * replay["state"] + 0.6 * random.normal(size=(REPLAY, INPUTS))
    replay["action"] = random.integers(ACTIONS, size=REPLAY)
    pay = np.tanh(replay["state"] @ random.normal(size=(INPUTS, ACTIONS)))
    replay["reward"] = pay[np.arange(REPLAY), replay["action"]]
    replay["terminated"] = random.random(REPLAY) < 0.01
    network.progress["remembered"] = REPLAY
    return network


def make_updates(network: Network, mind: NetworkMind, count: int) -> None:
    for _ in range(count):
        update_weights(network, mind)


def updates_per_second(kernel: Any, network: Network, mind: NetworkMind, count: int) -> float:
    fresh, began = network.duplicate(), time.process_time()
    kernel(fresh, mind, count)
    return count / (time.process_time() - began)


def task_rows() -> Iterator[list[str]]:
    from benchmarks.peers import gym_loop

    for task, steps in TASK_STEPS.items():
        setup = Setup.choose(f"gym:{task}", settings={"epsilon": 0.5, "epsilon_decay": 1})
        ours = partial(steps_per_second, setup, steps)
        theirs = partial(gym_loop.steps_per_second, task, steps)
        yield race(f"`gym:{task}`, steps a second", ours, "The usual Python loop", theirs)


def steps_per_second(setup: Setup, steps: int) -> float:
    run = Run(setup)
    run.prepare()
    began = time.process_time()
    run.advance(steps)
    return steps / (time.process_time() - began)


def race(work: str, ours: Callable[[], float], peer: str, theirs: Callable[[], float]) -> list[str]:
    own, other = map(median, zip(*((ours(), theirs()) for _ in range(ROUNDS)), strict=True))
    return [work, rate(own), peer, rate(other), f"{own / other:.2f} ×"]


def cartpole_row() -> list[str]:
    """Both stop at the first test that they pass. Only training is timed."""
    from benchmarks.peers import sb3_dqn

    own = median(map(seconds_to_solve, SEEDS))
    other = median(sb3_dqn.seconds_to_solve(seed, is_solved, TEST_EVERY) for seed in SEEDS)
    work, peer = f"CartPole, seconds to reach {SOLVED}", "Stable-Baselines3's tuned DQN"
    return [work, f"{own:.2f}", peer, f"{other:.1f}", f"{other / own:.0f} ×"]


def seconds_to_solve(seed: int) -> float:
    run, seconds = Run(Setup.choose("gym:CartPole-v1", agent="dqn", seed=seed)), 0.0
    run.prepare()
    while not is_solved(lambda observation: int(run.q.look_up(observation).argmax())):
        if run.steps > 20 * (run.setup.budget.steps or 0):
            return float("inf")
        began = time.process_time()
        run.advance(TEST_EVERY)
        seconds += time.process_time() - began
    return seconds


def is_solved(policy: Callable[[Any], int]) -> bool:
    """Frozen play in Gymnasium's own task. It gives up as soon as the mean is out of reach."""
    env, lost = gymnasium.make("CartPole-v1"), 0.0
    for game in range(TEST_GAMES):
        observation, over = env.reset(seed=10**6 + game)[0], False
        lost += 500
        while not over:
            observation, reward, terminated, truncated, _ = env.step(policy(observation))
            lost, over = lost - float(reward), terminated or truncated
        if lost > (500 - SOLVED) * TEST_GAMES:
            return False
    return True


def main() -> None:
    # Without this, XLA runs a large scan body one operation at a time, 20 times more slowly.
    option = "xla_cpu_small_while_loop_byte_threshold=1000000"
    os.environ |= {"XLA_FLAGS": f"--xla_backend_extra_options={option}", "OMP_NUM_THREADS": "1"}
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    table(("Work", "Q-Arcade", "Peer", "The peer", "Ratio"), rows())


if __name__ == "__main__":
    main()
