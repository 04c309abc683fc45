"""Q-Arcade: learn reinforcement learning by watching it happen.

The functions below are loaded on first use, so that `qarcade --help` starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qarcade.api import Learner, UserError, compare, load, mark, solve, train

__all__ = ["Learner", "UserError", "compare", "load", "mark", "solve", "train"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("qarcade.api"), name)
    raise AttributeError(f"module 'qarcade' has no attribute {name!r}")
