"""The learning rules. A new one is a file here and a line below."""

from qarcade.agents.agent import Agent
from qarcade.agents.q_learning import Q_LEARNING
from qarcade.core.errors import UserError

AGENTS: dict[str, Agent] = {
    "q-learning": Q_LEARNING,
}


def find_agent(name: str) -> Agent:
    if name.lower() not in AGENTS:
        raise UserError(f"there is no agent {name!r}: choose from {', '.join(AGENTS)}")
    return AGENTS[name.lower()]
