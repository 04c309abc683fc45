"""Judging an agent: frozen, greedy, and on games that it never trained on."""

from dataclasses import dataclass

from qarcade.agents.agent import Brain
from qarcade.core.chance import Stream
from qarcade.games.game import WIN, Budget
from qarcade.training.run import FrozenPlayer, Player
from qarcade.training.setup import Setup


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


def evaluate(setup: Setup, brain: Brain, episodes: int | None = None, seed: int = 0) -> Evaluation:
    player = FrozenPlayer(setup, brain, Stream.EVALUATION, seed)
    for _ in player.spend(Budget(episodes=episodes or setup.preset.test_episodes)):
        pass  # slices leave room for Ctrl-C
    return summarise(player)
