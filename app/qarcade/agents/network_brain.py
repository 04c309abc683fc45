"""The old name of `network_q`."""

from qarcade.agents.network_q import MEAN, NETWORK, Network

__all__ = ["MEAN", "NETWORK", "Network"]
