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
from qarcade.agents.network_replay import add_up_rewards, copy_row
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
    for draw in network.draws[: mind.batch]:
        draw.first = below(mind, held)
        add_up_rewards(network.replay, draw, mind.reward_steps, mind.gamma)


@compiled
def work_out_targets(network: Network, mind: NetworkMind) -> None:
    """target = R + γ max Q_target(S′,·), or R alone if the game ended."""
    draws, batch = network.draws[: mind.batch], network.batch[0]
    for row, draw in enumerate(draws):
        encode(network.encodings, network.replay[draw.last].state_next, batch.x[row])
    forward(network.layers[TARGET], batch, len(draws))

    for row, draw in enumerate(draws):
        future = max(batch.q[row]) * network.progress[0].value_scale
        draw.target = draw.rewards + draw.discount * future


@compiled
def mean_squared_error(network: Network, mind: NetworkMind) -> float:
    """Return the loss, and leave its gradient at the network's outputs in `batch.d_q`."""
    draws, batch = network.draws[: mind.batch], network.batch[0]
    for row, draw in enumerate(draws):
        encode(network.encodings, network.replay[draw.first].state, batch.x[row])
    forward(network.layers[ONLINE], batch, len(draws))

    loss, scale = 0.0, network.progress[0].value_scale
    for row, draw in enumerate(draws):
        action = network.replay[draw.first].action
        error = draw.target - batch.q[row, action] * scale
        loss += error * error / len(draws)
        batch.d_q[row].fill(0)
        batch.d_q[row, action] = -2 * error / (scale * len(draws))  # of loss / scale²
    return loss


@compiled
def learn(
    network: Network, mind: NetworkMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    """Remember this step, and now and then learn from a batch. The `Update` is only for show."""
    old = float(network.values[recall(network, s), a])
    future = 0.0 if terminated else best_value(network, recall(network, s_next))

    remember(network, mind, s, a, r, s_next, terminated)
    remembered, alpha = network.progress[0].remembered, step_size(network, mind)
    is_due = remembered >= max(mind.batch, mind.warm_up) and remembered % mind.learn_every == 0
    if is_due and alpha > 0:
        if not network.progress[0].is_calibrated:
            calibrate(network)
        update_weights(network, mind)
        network.is_valued.fill(False)

    new = float(network.values[recall(network, s), a])
    return Update(old, future, r + mind.gamma * future - old, alpha, new)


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
    alpha, updates = mind.alpha, network.progress[0].updates
    if mind.alpha_halflife:
        alpha *= mind.alpha_halflife / (mind.alpha_halflife + updates)
    if mind.last_update:
        alpha *= max(1 - updates / mind.last_update, 0.0)
    return alpha


@compiled
def calibrate(network: Network) -> None:
    """Before the first update, fit the scales of inputs and outputs to the steps so far."""
    progress = network.progress[0]
    steps = network.replay[: progress.remembered]
    measure(network.encodings, steps)
    usual_reward = 0.0
    for step in steps:
        usual_reward += abs(step.reward) / len(steps)
    progress.value_scale, progress.is_calibrated = max(usual_reward, 1.0), True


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
    steps=300_000,
    settings={
        **{"alpha": 0.001, "alpha_halflife": 10_000, "batch": 32, "learn_every": 4},
        **{"warm_up": 1000, "reward_steps": 3, "target_every": 100},
        **{"epsilon": 1.0, "epsilon_decay": 0.9999, "epsilon_episodes": 0, "epsilon_min": 0.02},
    },
)
