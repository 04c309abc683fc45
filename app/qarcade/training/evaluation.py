"""Judging an agent: frozen, greedy, and on games that it never trained on."""

from collections.abc import Callable
from dataclasses import dataclass

from qarcade.agents.agent import QFunction
from qarcade.core.chance import Stream
from qarcade.core.settings import Setting
from qarcade.games.game import WIN, Budget
from qarcade.training.run import FrozenPlayer, Player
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
    on_progress: Callable[[float], object] = float,
) -> Evaluation:
    games = setup.preset.test_episodes if episodes is None else int(EPISODES.parse(episodes))
    player = FrozenPlayer(setup, q, Stream.EVALUATION, int(SEED.parse(seed)))
    for share in player.spend(Budget(episodes=games)):
        on_progress(share)
    return summarise(player)
