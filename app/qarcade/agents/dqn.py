"""The deep Q-network (Mnih et al., 2015): Q-learning with a network in place of the table.

loss = mean over a batch of remembered steps of [R + γ max Q_target(S′,·) − Q(S,A)]²
"""

from qarcade.agents.agent import Agent, Update
from qarcade.agents.network import adam, backward, forward
from qarcade.agents.network_brain import (
    GRADIENT,
    MEAN,
    MINIBATCH,
    NETWORK,
    ONLINE,
    SQUARE,
    TARGET,
    Network,
    NetworkMind,
    best_target_value,
    load_input,
    recall,
)
from qarcade.core.chance import below
from qarcade.core.compiling import compiled


@compiled
def learn(
    network: Network, mind: NetworkMind, s: int, a: int, r: float, s_next: int, terminated: bool
) -> Update:
    progress, layers = network.progress[0], network.layers
    old = float(network.values[recall(network, s), a])
    future = 0.0 if terminated else best_target_value(network, s_next)

    # 1. Remember this step, in place of the oldest one.
    kept = network.replay[progress.remembered % len(network.replay)]
    kept.state, kept.action, kept.reward = s, a, r
    kept.state_next, kept.terminated = s_next, terminated
    progress.remembered += 1

    alpha = mind.alpha
    if mind.alpha_halflife:
        alpha *= mind.alpha_halflife / (mind.alpha_halflife + progress.updates)
    if progress.remembered >= mind.batch and progress.remembered % mind.learn_every == 0:
        # 2. Go a little way downhill on the loss of a random batch.
        progress.loss += 0.01 * (add_batch_gradient(network, mind) - progress.loss)
        progress.updates += 1
        inputs, t = network.inputs.shape[1], progress.updates
        adam(layers[ONLINE], layers[GRADIENT], layers[MEAN], layers[SQUARE], inputs, alpha, t)

        # 3. Now and then, refresh the copy that the targets come from, which keeps them steady.
        if progress.updates % mind.target_every == 0:
            layers[TARGET] = layers[ONLINE]
            progress.target_copies += 1

    new = float(network.values[recall(network, s), a])
    return Update(old, future, r + mind.gamma * future - old, alpha, new)


@compiled
def add_batch_gradient(network: Network, mind: NetworkMind) -> float:
    """Draw a batch, add its loss's gradient to the gradient layers, and return the loss."""
    progress, batch, net = network.progress[0], network.batches[MINIBATCH], network.layers[ONLINE]
    inputs, actions, rows = network.inputs.shape[1], network.values.shape[1], 0
    for n in range(mind.batch):
        network.drawn[n] = below(mind, min(progress.remembered, len(network.replay)))
        state = network.replay[network.drawn[n]].state
        memo = network.memos[state]
        if memo.batch_at != progress.updates:  # steps from the same state share one row
            memo.batch_at, memo.batch_row = progress.updates, rows
            load_input(network, state, batch, rows)
            batch.d_q[rows, :] = 0
            rows += 1
    forward(net, batch, rows, inputs, actions)

    loss = 0.0
    for n in range(mind.batch):
        step = network.replay[network.drawn[n]]
        row = network.memos[step.state].batch_row
        future = 0.0 if step.terminated else best_target_value(network, step.state_next)
        error = step.reward + mind.gamma * future - batch.q[row, step.action]
        loss += error * error / mind.batch
        batch.d_q[row, step.action] -= 2 * error / mind.batch
    backward(net, batch, rows, inputs, actions, network.layers[GRADIENT])
    return loss


DQN = Agent(
    "dqn",
    "Deep Q-network",
    "A neural network in place of the table, trained on remembered steps.",
    learn,
    "target network's best next value",
    NETWORK,
    NetworkMind,
    remark="It stores this step and learns from a random batch, so the value can move either way.",
)
