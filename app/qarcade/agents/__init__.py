"""The learning rules. A new one is a file here and a line below."""

from qarcade.agents.agent import Agent
from qarcade.agents.double_q import DOUBLE_Q
from qarcade.agents.dqn import DQN
from qarcade.agents.dyna_q import DYNA_Q
from qarcade.agents.expected_sarsa import EXPECTED_SARSA
from qarcade.agents.linear import LINEAR
from qarcade.agents.monte_carlo import MONTE_CARLO
from qarcade.agents.n_step_sarsa import N_STEP_SARSA
from qarcade.agents.q_learning import Q_LEARNING
from qarcade.agents.sarsa import SARSA
from qarcade.agents.sarsa_lambda import SARSA_LAMBDA
from qarcade.core.errors import UserError

AGENTS: dict[str, Agent] = {
    "q-learning": Q_LEARNING,
    "sarsa": SARSA,
    "expected-sarsa": EXPECTED_SARSA,
    "double-q": DOUBLE_Q,
    "dyna-q": DYNA_Q,
    "monte-carlo": MONTE_CARLO,
    "n-step-sarsa": N_STEP_SARSA,
    "sarsa-lambda": SARSA_LAMBDA,
    "linear": LINEAR,
    "dqn": DQN,
}


def find_agent(name: str) -> Agent:
    if name.lower() not in AGENTS:
        raise UserError(f"there is no agent {name!r}: choose from {', '.join(AGENTS)}")
    return AGENTS[name.lower()]
