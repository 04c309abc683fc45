"""Train presets on several seeds, and rewrite their results in docs/agents.md and README.md.

python -m benchmarks.agents                    # every preset
python -m benchmarks.agents snake:bare trail   # only these rows
"""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import mean, median
from typing import cast

from benchmarks.common import table
from benchmarks.hand_rules import by_hand
from qarcade.core.chance import Stream, first_seed
from qarcade.core.settings import Value
from qarcade.games.game import Budget
from qarcade.games.treasure.island import Island, safe_route_length
from qarcade.training.episode import Episode
from qarcade.training.evaluation import Evaluation, evaluate
from qarcade.training.run import Run
from qarcade.training.setup import Setup

PAGE = Path(__file__).resolve().parents[1] / "docs" / "agents.md"
README = PAGE.parents[1] / "README.md"
ROUTE = "steps ÷ shortest route"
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
    ROUTE: (lambda result: result.mean_steps / mean_shortest_route(), ".2f"),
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
    games: int | None = None  # in place of the preset's own count

    @property
    def title(self) -> str:
        return f"{self.game} `{self.preset}` {self.where}".strip()

    @property
    def names(self) -> set[str]:
        """Those that choose it on the command line."""
        return {self.game, f"{self.game}:{self.preset}"}


NEW_MAPS = {"new_maps": True}
SMALL, LARGE = {"cols": 10, "rows": 10}, {"cols": 32, "rows": 18}
TESTS = (
    Test("snake", "bare", ("length", "wins"), "on 10×10", SMALL, games=1000),
    Test("snake", "bare", ("length", "wins"), "on 20×20", {"cols": 20, "rows": 20}, games=100),
    Test("snake", "bare", ("length", "wins"), "on 32×18", LARGE, games=50),
    Test("snake", "dqn-bare", ("length", "wins"), "on 10×10", SMALL),
    Test("snake", "classic", ("length",)),
    Test("snake", "space", ("length", "wins")),
    Test("snake", "lanes", ("wins", "steps")),
    Test("snake", "lanes", ("wins", "steps"), "on 20×20", {"cols": 20, "rows": 20}),
    Test("snake", "dqn", ("apples",)),
    Test("snake", "dqn", ("apples",), "after 88 games", budget=Budget(episodes=88)),
    Test("snake", "dqn", ("apples",), "with `danger_reach=0`", settings=(("danger_reach", 0),)),
    Test("snake", "dqn-space", ("length",)),
    Test("treasure", "scout", ("wins", ROUTE), "on unseen maps", NEW_MAPS),
    Test("treasure", "classic", ("wins",), "on its own map"),
    Test("treasure", "mapper", ("wins",), "on its own map"),
    Test("treasure", "explorer", ("wins", ROUTE), "on unseen maps", NEW_MAPS),
    Test("treasure", "compass", ("wins", ROUTE), "on unseen maps", NEW_MAPS),
    Test("trail", "classic", ("wins",)),
    Test("trail", "pioneer", ("wins", "return")),
)


# The README's rows: the test, its figures, and how much of the result is learned.
HEADLINES = (
    ("snake `bare` on 10×10", ("length", "wins"), "Learned from the squares near its head"),
    ("snake `bare` on 32×18", ("length",), "The same agent, on a board that it never saw"),
    ("snake `dqn-bare` on 10×10", ("length",), "Learned from those squares, by a network"),
    ("treasure `scout` on unseen maps", ("wins", ROUTE), "Learned from the game's own rewards"),
    ("trail `pioneer`", ("wins",), "Learned from designed senses"),
    ("snake `classic`", ("length",), "Learned from eight bits, on 32×18"),
    ("snake `lanes`", ("wins",), "Mostly designed: one-way streets"),
    (
        "treasure `explorer` on unseen maps",
        ("wins",),
        "Mostly designed: rewards spell out a search",
    ),
)
HEADINGS = (
    "Preset",
    "Figure",
    "Trained",
    "Range",
    "Hand rule",
    "Untrained",
    "`classic`",
    "Seconds",
)
BLOCK = re.compile(r"(?<=<!-- results -->\n).*?(?=<!-- end -->)", re.DOTALL)
Row = list[str]


@cache
def trained(
    game: str,
    preset: str,
    settings: tuple[tuple[str, Value], ...],
    budget: Budget | None,
    seed: int,
) -> tuple[Run, float]:
    """The run, and the processor's seconds that it took, compiling aside."""
    run = Run(Setup.choose(game, preset, None, dict(settings), seed=seed))
    run.prepare()
    began = time.process_time()
    for _ in run.spend(budget or run.setup.budget):
        pass
    return run, time.process_time() - began


def measure(test: Test) -> Iterator[Row]:
    runs = [trained(test.game, test.preset, test.settings, test.budget, seed) for seed in SEEDS]
    setup = runs[0][0].setup
    games = test.games or setup.preset.test_episodes
    players = (
        [run for run, _ in runs],
        [Run(run.setup) for run, _ in runs],
        [trained(test.game, "classic", (), None, seed)[0] for seed in SEEDS],
    )
    results = [
        [evaluate(run.setup.changed(test.world), run.q, games, TEST_SEED) for run in group]
        for group in players
    ]
    hand = by_hand(setup.changed(test.world), games, TEST_SEED)
    for figure in test.figures:
        read, style = FIGURES[figure]
        learned, blank, classic = ([read(result) for result in group] for group in results)
        # The steps of a lost game say nothing.
        others = [
            "" if "steps" in figure else f"{median(each):{style}}" for each in (blank, classic)
        ]
        yield [
            test.title,
            figure,
            f"**{median(learned):{style}}**",
            f"{min(learned):{style}} to {max(learned):{style}}",
            f"{read(hand):{style}}" if hand else "",
            *others,
            f"{max(seconds for _, seconds in runs):.1f}",
        ]


def rows_on_page() -> dict[tuple[str, str], Row]:
    lines = BLOCK.findall(PAGE.read_text(encoding="utf-8"))[0].splitlines()[2:]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    return {(row[0], row[1]): row for row in rows if len(row) == len(HEADINGS)}


def headlines(rows: Mapping[tuple[str, str], Row]) -> Iterator[Row]:
    for title, figures, what in HEADLINES:
        found = [rows[title, figure] for figure in figures if (title, figure) in rows]
        if found:
            learned, hand = (", ".join(f"{row[1]} {row[at]}" for row in found) for at in (2, 4))
            yield [title, learned, hand, what]


def rewrite(page: Path, headings: Sequence[str], rows: Iterable[Row]) -> None:
    found = table(headings, rows) + "\n"
    page.write_text(BLOCK.sub(lambda _: found, page.read_text(encoding="utf-8")), encoding="utf-8")


def main(names: Sequence[str]) -> None:
    chosen = [test for test in TESTS if not names or test.names & set(names)]
    if unknown := set(names).difference(*(test.names for test in TESTS)):
        sys.exit(
            f"There are no results for {', '.join(sorted(unknown))}: write GAME or GAME:PRESET"
        )
    measured = {}
    for test in chosen:
        for row in measure(test):
            print(f"| {' | '.join(row)} |", flush=True)
            measured[row[0], row[1]] = row
    rows = rows_on_page() | measured
    order = [(test.title, figure) for test in TESTS for figure in test.figures]
    rewrite(PAGE, HEADINGS, [rows[key] for key in order if key in rows])
    rewrite(
        README,
        ("Agent", "It reaches", "A hand rule on the same senses", "Learned or designed"),
        headlines(rows),
    )


if __name__ == "__main__":
    main(sys.argv[1:])
