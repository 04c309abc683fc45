"""Frozen play: always the best action known, and nothing learned."""

from typing import Any

from qarcade.agents.agent import Access, Agent, Update
from qarcade.agents.mind import Mind, best_action
from qarcade.agents.table import TABLE
from qarcade.core.compiling import compiled


@compiled
def learn(q: Any, mind: Mind, s: int, a: int, r: float, s_next: int, terminated: bool) -> Update:
    return Update(0.0, 0.0, 0.0, 0.0, 0.0)


@compiled
def never_full(q: Any) -> bool:
    return False


def read_only(access: Access) -> Access:
    return access._replace(enter=access.find, is_full=never_full)


GREEDY = Agent("greedy", "Greedy", "Learns nothing.", learn, "", TABLE, Mind, choose=best_action)
