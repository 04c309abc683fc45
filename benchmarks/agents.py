"""Train every preset on several seeds, and rewrite the table in docs/agents.md.

python -m benchmarks.agents
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import mean, median
from typing import cast

from benchmarks.common import table, train
from qarcade.core.chance import Stream, first_seed
from qarcade.core.settings import Value
from qarcade.games.game import Budget
from qarcade.games.treasure.island import Island, safe_route_length
from qarcade.training.episode import Episode
from qarcade.training.evaluation import Evaluation, evaluate
from qarcade.training.run import Run
from qarcade.training.setup import Setup

PAGE = Path(__file__).resolve().parents[1] / "docs" / "agents.md"
SEEDS = range(1, 6)
TEST_SEED = 0


@cache
def mean_shortest_route() -> float:
    """Over the very maps that the test is played on."""
    setup = Setup.choose("treasure", "explorer")
    game, first, lengths = Episode(setup, 0), first_seed(TEST_SEED, Stream.EVALUATION), []
    for number in range(setup.preset.test_episodes):
        game.restart(first + number)
        lengths.append(safe_route_length(cast(Island, game.world)))
    return mean(lengths)


FIGURES: dict[str, tuple[Callable[[Evaluation], float], str]] = {
    "length": (lambda result: result.mean_score, ",.1f"),
    "apples": (lambda result: result.mean_score - 1, ",.1f"),
    "wins": (lambda result: result.win_rate, ".2%"),
    "return": (lambda result: result.mean_return, ",.0f"),
    "steps": (lambda result: result.mean_steps, ",.0f"),
    "steps ÷ shortest route": (lambda result: result.mean_steps / mean_shortest_route(), ".2f"),
}


@dataclass(frozen=True)
class Test:
    game: str
    preset: str
    figures: tuple[str, ...]
    where: str = ""
    world: Mapping[str, Value] = field(default_factory=dict)  # for the test only
    settings: tuple[tuple[str, Value], ...] = ()
    budget: Budget | None = None


NEW_MAPS = {"new_maps": True}
TESTS = (
    Test("snake", "classic", ("length",)),
    Test("snake", "space", ("length", "wins")),
    Test("snake", "lanes", ("wins", "steps")),
    Test("snake", "lanes", ("wins", "steps"), "on 20×20", {"cols": 20, "rows": 20}),
    Test("snake", "dqn", ("apples",)),
    Test("snake", "dqn", ("apples",), "after 88 games", budget=Budget(episodes=88)),
    Test("snake", "dqn", ("apples",), "with `danger_reach=0`", settings=(("danger_reach", 0),)),
    Test("snake", "dqn-space", ("length",)),
    Test("treasure", "classic", ("wins",), "on its own map"),
    Test("treasure", "mapper", ("wins",), "on its own map"),
    Test("treasure", "explorer", ("wins", "steps ÷ shortest route"), "on unseen maps", NEW_MAPS),
    Test("treasure", "compass", ("wins", "steps ÷ shortest route"), "on unseen maps", NEW_MAPS),
    Test("trail", "classic", ("wins",)),
    Test("trail", "pioneer", ("wins", "return")),
)


@cache
def trained(
    game: str,
    preset: str,
    settings: tuple[tuple[str, Value], ...],
    budget: Budget | None,
    seed: int,
) -> tuple[Run, float]:
    run = Run(Setup.choose(game, preset, None, dict(settings), seed=seed))
    return run, train(run, budget)


def rows() -> Iterator[list[str]]:
    for test in TESTS:
        runs = [trained(test.game, test.preset, test.settings, test.budget, seed) for seed in SEEDS]
        players = (
            [run for run, _ in runs],
            [Run(run.setup) for run, _ in runs],
            [trained(test.game, "classic", (), None, seed)[0] for seed in SEEDS],
        )
        games = runs[0][0].setup.preset.test_episodes
        results = [
            [evaluate(run.setup.changed(test.world), run.q, games, TEST_SEED) for run in group]
            for group in players
        ]
        for figure in test.figures:
            read, style = FIGURES[figure]
            learned, blank, classic = ([read(result) for result in group] for group in results)
            # The steps of a lost game say nothing.
            others = [
                "" if "steps" in figure else f"{median(each):{style}}" for each in (blank, classic)
            ]
            yield [
                f"{test.game} `{test.preset}` {test.where}".strip(),
                figure,
                f"**{median(learned):{style}}**",
                f"{min(learned):{style}} to {max(learned):{style}}",
                *others,
                f"{max(seconds for _, seconds in runs):.1f}",
            ]


def main() -> None:
    headings = ("Preset", "Figure", "Trained", "Range", "Untrained", "`classic`", "Seconds")
    found, page = table(headings, rows()), PAGE.read_text(encoding="utf-8")
    page = re.sub(r"(?<=<!-- results -->\n).*(?=\n<!-- end -->)", found, page, flags=re.DOTALL)
    PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
