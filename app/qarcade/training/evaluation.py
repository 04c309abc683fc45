"""Judging an agent: frozen, greedy, and on games that it never trained on."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from qarcade.agents.agent import QFunction
from qarcade.core.chance import Stream
from qarcade.core.errors import UserError
from qarcade.core.settings import Setting
from qarcade.games.game import WIN, Budget
from qarcade.training.player import FrozenPlayer, Player
from qarcade.training.setup import SEED, Setup

EPISODES = Setting(1, "Games in a test.", 1, 10**9, name="episodes")


@dataclass(frozen=True)
class Evaluation:
    episodes: int
    mean_score: float
    max_score: float
    mean_return: float
    mean_steps: float
    win_rate: float
    outcomes: dict[str, int]
    std_return: float = math.nan


def summarise(player: Player) -> Evaluation:
    """Sum up all the games that a player has finished. There must be one."""
    curve, games = player.curve, player.episodes
    counts = curve["outcomes"].sum(axis=0).tolist()
    return Evaluation(
        episodes=games,
        mean_score=float(curve["score"].sum() / games),
        max_score=float(player.tally.best_score),
        mean_return=float(curve["earned"].sum() / games),
        mean_steps=float(curve["steps"].sum() / games),
        win_rate=counts[WIN] / games,
        outcomes=dict(zip(player.setup.game.outcomes, counts, strict=False)),
    )


def evaluate(
    setup: Setup,
    q: QFunction,
    episodes: object = None,
    seed: int = 0,
    on_progress: Callable[[float], object] | None = None,
) -> Evaluation:
    if not q.is_sound():
        raise UserError("its values have diverged, so it cannot be scored: try a smaller α or γ")
    games = setup.preset.test_episodes if episodes is None else int(EPISODES.parse(episodes))
    player = FrozenPlayer(setup, q, Stream.EVALUATION, int(SEED.parse(seed)))
    returns, counted, squares = player.history.recent["earned"], 0, 0.0
    first = 0.0  # squares are taken about the first return, so that rounding loses nothing
    for share in player.spend(Budget(episodes=games)):
        first = first if counted else returns[0]
        latest = returns.take(np.arange(counted, player.episodes), mode="wrap")
        counted, squares = player.episodes, squares + ((latest - first) ** 2).sum()
        if on_progress:
            on_progress(share)
    result = summarise(player)
    variance = squares / games - (result.mean_return - first) ** 2
    return replace(result, std_return=math.sqrt(max(variance, 0)))
