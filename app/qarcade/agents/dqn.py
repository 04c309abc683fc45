"""The deep Q-network (Mnih et al., 2015): Q-learning with a network in place of the table.

loss = mean over a batch of remembered steps of [R + γ max Q_target(S′,·) − Q(S,A)]²

With `reward_steps` above 1, a target has several real rewards before that estimate (n-step
Q-learning). They stop at a random move, since what follows it is not the agent's best play.
"""

from qarcade.agents.agent import Agent, Update
from qarcade.agents.mind import best_value
from qarcade.agents.network import adam, backward, forward
from qarcade.agents.network_inputs import encode, measure
from qarcade.agents.network_q import (
    GRADIENT,
    MEAN,
    NETWORK,
    ONLINE,
    SQUARE,
    TARGET,
    Network,
    NetworkMind,
    recall,
)
from qarcade.agents.network_replay import copy_row
from qarcade.core.chance import below
from qarcade.core.compiling import compiled, compiled_with


@compiled_with(forceinline=False)
def update_weights(network: Network, mind: NetworkMind) -> None:
    """Go a little way downhill on the loss of a random batch."""
    progress, layers, flat = network.progress[0], network.layers, network.flat
    sample(network, mind)
    work_out_targets(network, mind)
    loss = mean_squared_error(network, mind)

    backward(layers[ONLINE], network.batch[0], mind.batch, layers[GRADIENT])
    alpha = step_size(network, mind)
    progress.updates += 1
    adam(flat[ONLINE], flat[GRADIENT], flat[MEAN], flat[SQUARE], alpha, progress.updates)
    progress.loss += 0.01 * (loss - progress.loss)

    # Targets come from a copy of the network that is seldom refreshed, which keeps them steady.
    if progress.updates % mind.target_every == 0:
        copy_row(flat[ONLINE], flat[TARGET])
        progress.target_copies += 1


@compiled
def sample(network: Network, mind: NetworkMind) -> None:
    held = min(network.progress[0].remembered, len(network.replay))
    for row in range(mind.batch):
        network.drawn[row] = below(mind, held)


@compiled
def work_out_targets(network: Network, mind: NetworkMind) -> None:
    """target = R + γ max Q_target(S′,·), or R alone if the game ended."""
    replay, batch = network.replay, network.batch[0]
    for row in range(mind.batch):
        at, rewards, discount = network.drawn[row], 0.0, 1.0
        for n in range(1, mind.reward_steps + 1):
            rewards += discount * replay[at].reward
            discount *= mind.gamma
            if n == mind.reward_steps or not replay[at].leads_on:
                break
            at = (at + 1) % len(replay)
        network.targets[row] = rewards
        network.discounts[row] = 0.0 if replay[at].terminated else discount
        encode(network.encodings, replay[at].state_next, batch.x[row])

    forward(network.layers[TARGET], batch, mind.batch)
    for row in range(mind.batch):
        future = max(batch.q[row]) * network.progress[0].value_scale
        network.targets[row] += network.discounts[row] * future


@compiled
def mean_squared_error(network: Network, mind: NetworkMind) -> float:
    """Return the loss, and leave its gradient at the network's outputs in `batch.d_q`."""
    batch, scale = network.batch[0], network.progress[0].value_scale
    for row in range(mind.batch):
        encode(network.encodings, network.replay[network.drawn[row]].state, batch.x[row])
    forward(network.layers[ONLINE], batch, mind.batch)

    loss = 0.0
    for row in range(mind.batch):
        action = network.replay[network.drawn[row]].action
        error = network.targets[row] - batch.q[row, action] * scale
        loss += error * error / mind.batch
        batch.d_q[row].fill(0)
        batch.d_q[row, action] = -2 * error / scale / mind.batch  # of the loss / scale²
    return loss


@compiled
def learn(
    network: Network, mind: NetworkMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    """Remember this step, and now and then learn from a batch. The `Update` is only for show."""
    old = float(network.values[recall(network, s), a])
    future = 0.0 if terminated else best_value(network, recall(network, s_next))

    remember(network, mind, s, a, r, s_next, terminated)
    remembered = network.progress[0].remembered
    if remembered >= max(mind.batch, mind.warm_up) and remembered % mind.learn_every == 0:
        if not network.progress[0].is_calibrated:
            calibrate(network)
        update_weights(network, mind)
        network.is_valued.fill(False)

    new = float(network.values[recall(network, s), a])
    return Update(old, future, r + mind.gamma * future - old, step_size(network, mind), new)


@compiled
def remember(
    network: Network, mind: NetworkMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> None:
    progress, replay = network.progress[0], network.replay
    if progress.is_mid_game:
        replay[(progress.remembered - 1) % len(replay)].leads_on = not mind.explored
    step = replay[progress.remembered % len(replay)]
    copy_row(network.facts[s], step.state)
    copy_row(network.facts[s_next], step.state_next)
    step.action, step.reward, step.terminated, step.leads_on = a, r, terminated, False
    progress.remembered += 1
    progress.is_mid_game = True


@compiled
def finish(network: Network, mind: NetworkMind) -> None:
    network.progress[0].is_mid_game = False


@compiled
def step_size(network: Network, mind: NetworkMind) -> float:
    if mind.alpha_halflife == 0:
        return mind.alpha
    updates = network.progress[0].updates
    return float(mind.alpha * mind.alpha_halflife / (mind.alpha_halflife + updates))


@compiled
def calibrate(network: Network) -> None:
    """Before the first update, fit the scales of inputs and outputs to the steps so far."""
    progress = network.progress[0]
    steps = network.replay[: progress.remembered]
    measure(network.encodings, steps)
    mean_square = 0.0
    for step in steps:
        mean_square += step.reward**2 / len(steps)
    progress.value_scale, progress.is_calibrated = max(mean_square**0.5, 1.0), True


DQN = Agent(
    "dqn",
    "Deep Q-network",
    "A neural network in place of the table, trained on remembered steps.",
    learn,
    "best next value",
    NETWORK,
    NetworkMind,
    remark="It stores this step and learns from a random batch, so the value can move either way.",
    equation="loss = mean of [r + γ max Q_target(s′,·) − Q(s,a)]²\nweights ← weights − α × slope",
    finish=finish,
    settings={
        **{"alpha": 0.001, "alpha_halflife": 10_000, "batch": 32, "learn_every": 4},
        **{"warm_up": 1000, "reward_steps": 3, "target_every": 100},
        **{"epsilon": 1.0, "epsilon_decay": 0.9999, "epsilon_episodes": 0, "epsilon_min": 0.02},
    },
)
