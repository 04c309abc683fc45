"""What a game is made of.

Rules say what happens. Senses turn the world into the state that the agent sees. A preset names
the senses, the agent and the settings that go together.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, cast

from typing_extensions import TypeVar

from qarcade.core.chance import Seeded, reseed
from qarcade.core.compiling import compiled
from qarcade.core.errors import UserError
from qarcade.core.settings import Setting, Value
from qarcade.core.space import Space, State
from qarcade.games.model import Model
from qarcade.games.table_layout import TableLayout
from qarcade.games.ticks import Starter

WIN = 0  # every game lists its winning outcome first
MAX_OUTCOMES = 6
MAX_BUDGET = 10**14
GROWN_UP = 2**62  # the age given to games that are not training, which never get a practice board

# The reward, terminated (the rules ended the game) and truncated (time ran out).
Result = tuple[float, bool, bool]


class World(Seeded):
    """What every game's record has. The rules set `score`, and `outcome` when a game ends."""

    score: float
    outcome: int
    steps: int
    earned: float  # the return so far
    over: bool
    last_move: int
    last_reward: float
    practice: bool  # a game's `reset` sets it on a practice board, whose scores are kept apart
    seed: int  # the seed, the age and the moves fix the whole game
    epsilon: float  # the chance of a random move by whoever plays it
    age: int  # the steps that the agent had trained for when this game began


# With these, mypy sees whether senses, rules and presets fit their game.
W = TypeVar("W", bound=World, default=Any)
W_co = TypeVar("W_co", bound=World, default=Any, covariant=True)
W_contra = TypeVar("W_contra", bound=World, default=Any, contravariant=True)


@compiled
def start_clock(world: World, seed: int, age: int) -> None:
    """Called before a game's `reset`."""
    reseed(world, seed)
    world.seed, world.age = seed, age
    world.steps, world.earned, world.score, world.over = 0, 0.0, 0.0, False
    world.last_move, world.last_reward = -1, 0.0


@compiled
def tick_clock(world: World, move: int, reward: float, over: bool) -> None:
    """Called after a game's `step`."""
    world.steps += 1
    world.earned += reward
    world.last_move, world.last_reward, world.over = move, reward, over


@compiled
def same_move(world: World, action: int) -> int:
    return action


def no_aside(world: World) -> str:
    return ""


def list_facts(facts: Mapping[str, str]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in facts.items())


@dataclass(frozen=True, eq=False)
class Rules(Generic[W]):
    """A game's record, and the two functions that change it."""

    world: type[W]
    reset: Callable[[W], None]
    step: Callable[[W, int], Result]


@dataclass(frozen=True, eq=False)
class Senses(Generic[W_contra]):
    """What an agent is told of the world."""

    name: str
    space: Space
    sense: Callable[[W_contra], State]
    words: Callable[[Mapping[str, str]], str] = list_facts
    tied_to: tuple[str, ...] = ()  # settings that change what a state means
    ceilings: Callable[[Mapping[str, Value]], Mapping[str, Value]] | None = None  # of its facts

    def describe(self, state: State) -> str:
        return self.words(self.space.read(state))


@dataclass(frozen=True, eq=False)
class Actions(Generic[W_contra]):
    """What an agent chooses among, where that is not the game's own moves: turns, say."""

    names: tuple[str, ...]
    to_move: Callable[[W_contra, int], int]


@dataclass(frozen=True)
class Budget:
    """How long to train: one of these."""

    steps: int | None = None
    episodes: int | None = None
    seconds: float | None = None

    @classmethod
    def given(cls, steps: object, episodes: object, seconds: object = None) -> "Budget | None":
        """Check what a user asked for. None if nothing was."""
        asked = {"steps": steps, "episodes": episodes, "seconds": seconds}
        asked = {name: value for name, value in asked.items() if value is not None}
        if len(asked) > 1:
            raise UserError(f"give only one of {' and '.join(asked)}")
        for name, value in asked.items():
            limit = Setting(0.0 if name == "seconds" else 0, "", 0, MAX_BUDGET, name=name)
            return cls(**{name: cast(Any, limit.parse(value))})
        return None

    def __str__(self) -> str:
        return ", ".join(f"{value:,} {name}" for name, value in vars(self).items() if value)


@dataclass(frozen=True, eq=False)
class Optimism:
    """Keeps a preset's first values optimistic, whatever its settings and map."""

    # (settings, map) → `initial_value` and any other default that follows from them
    following: Callable[[Mapping[str, Value], str | None], Mapping[str, Value]]
    # (settings, map) before and after a change → the most that a way which it opens could pay
    prospect: Callable[[Mapping[str, Value], str | None, Mapping[str, Value], str | None], float]


@dataclass(frozen=True, eq=False)
class Preset(Generic[W_co]):
    name: str
    summary: str
    senses: Senses[W_co]
    budget: Budget
    opening_speed: int  # steps a second that take it from hopeless to good in about half a minute
    settings: Mapping[str, Value] = field(default_factory=dict)
    agent: str = "q-learning"
    layout: str | None = None  # a map, as text
    unused: tuple[str, ...] = ()  # the game's settings that mean nothing here
    test_episodes: int = 1000
    check: Callable[[Mapping[str, Value]], None] | None = None  # raises a UserError
    actions: Actions[W_co] | None = None  # in place of the game's moves
    rules: Rules[W_co] | None = None  # the game's, extended to keep notes that the senses need
    aside: Callable[[Any], str] = no_aside  # anything unusual about the game in play
    # Where a rule needs other defaults, or another budget, to do well here: by the rule's name.
    rule_settings: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    rule_budgets: Mapping[str, Budget] = field(default_factory=dict)
    optimism: Optimism | None = None


@dataclass(frozen=True, eq=False)
class Maps:
    """How a game that is played on maps reads and writes them."""

    settings: tuple[str, ...]  # those that describe a random map, and so replace a given one
    tidy: Callable[[str], str]  # checks a map's text, and returns its plain form
    measure: Callable[[str], Mapping[str, Value]]  # the settings that a map fixes
    install: Callable[[Any, str | None, int], None]  # the map, or else the seed of a random one
    read_back: Callable[[Any], str]
    is_fixed: Callable[[Any], bool]
    describe: Callable[[str], str]  # a sentence on how a map was read
    warn: Callable[[str], str]  # a sentence if it cannot be won, and otherwise nothing


@dataclass(frozen=True, eq=False)
class Game(Generic[W]):
    name: str
    title: str
    challenge: str  # one line on what the agent must learn
    world: type[W]
    reset: Callable[[W], None]
    step: Callable[[W, int], Result]
    moves: tuple[str, ...]
    outcomes: tuple[str, ...]
    score_name: str
    presets: tuple[Preset[W], ...]  # the first is the default
    check: Callable[[Mapping[str, Value]], None] | None = None  # raises a UserError
    maps: Maps | None = None
    furnish: Callable[[Any], None] | None = None  # fills a new record with fixed data
    model: Callable[[Any], Model] | None = None  # takes a newly reset world, and may use it up
    result_columns: Mapping[str, str] = field(default_factory=dict)  # its own name → common column
    table_layouts: Mapping[Senses, TableLayout] = field(default_factory=dict)  # where not the usual
    starter: Starter | None = None  # facts to tick, and words for a starter file
    action_sets: Mapping[str, Actions[W]] = field(default_factory=dict)  # for a file's ACTIONS
    view: Callable[[W], Any] | None = None  # the read-only `game` that users' code is given
    options: Mapping[str, Value] = field(default_factory=dict)  # that `find_game` made it with
    # For senses that depend on the settings, or on what the agent takes (`Representation.takes`).
    fit_senses: Callable[[Mapping[str, Value], str], Senses[W]] | None = None
