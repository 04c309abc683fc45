"""What a lesson is made of. docs/teaching.md describes the file that it is read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from qarcade.core.chance import MAX_SEED
from qarcade.core.errors import UserError
from qarcade.core.settings import Value
from qarcade.games.game import Budget
from qarcade.training.planning.plan import VALUE_ITERATION
from qarcade.training.setup import Setup
from qarcade.ui.course.conditions import Condition, Numbers, all_hold

STAGES = ("train", "step", "plan", "play")
CHOICES = ("preset", "agent", "map", "test")  # what a side or a knob can change, besides a setting
Choice = Value | Mapping[str, Value]  # the value of `test` is some settings


@dataclass(frozen=True)
class Recipe:
    """One run, and how it is shown."""

    game: str
    preset: str | None = None
    agent: str | None = None
    map: str | None = None
    settings: Mapping[str, Value] = field(default_factory=dict)
    test: Mapping[str, Value] = field(default_factory=dict)  # settings for the frozen test alone
    seed: int = 0
    budget: Budget | None = None
    stage: str = "train"
    method: str = VALUE_ITERATION  # for the stage `plan`
    speed: float = 1000  # the steps a second that it works up to
    overlay: str | None = None
    measure: str = "return"  # of the curve
    stacked: bool = False  # long, low boards fit best one above another

    def but(self, key: str, value: Choice) -> "Recipe":
        if isinstance(value, Mapping):
            if key != "test":
                raise UserError(f"a value of {key} cannot be a table")
            return replace(self, test=value)
        if key == "test":
            raise UserError("a value of test is a table, such as { new_maps = true }")
        if key in CHOICES:
            return replace(self, **{key: str(value)})  # type: ignore[arg-type]
        return replace(self, settings={**self.settings, key: value})

    def bare(self) -> Setup:
        """With every setting at its default."""
        return Setup.choose(self.game, self.preset, self.agent, None, self.map, self.seed)


@dataclass(frozen=True)
class Side:
    """One of the runs on a page."""

    name: str
    label: str
    value: Choice


@dataclass(frozen=True)
class Entrant:
    """A side, ready to run."""

    name: str
    label: str
    setup: Setup
    tested_on: Setup


@dataclass(frozen=True)
class Answer:
    text: str
    when: tuple[Condition, ...]  # with none, it is what happened if no other answer did
    why: str  # empty if the author does not expect it


@dataclass(frozen=True)
class Prediction:
    question: str
    answers: tuple[Answer, ...]

    def happened(self, numbers: Numbers) -> Answer | None:
        in_order = sorted(self.answers, key=lambda answer: not answer.when)
        return next((answer for answer in in_order if all_hold(answer.when, numbers)), None)


@dataclass(frozen=True)
class Knob:
    key: str
    label: str
    values: tuple[Value, ...]


@dataclass(frozen=True)
class Challenge:
    goal: str
    when: tuple[Condition, ...]
    knobs: tuple[Knob, ...]
    hint: str
    why: str

    def is_met(self, numbers: Numbers) -> bool:
        return all_hold(self.when, numbers)


@dataclass(frozen=True)
class Page:
    """Something to read and then, perhaps, a prediction or a challenge."""

    title: str
    text: str
    recipe: Recipe
    equation: str = ""
    terms: Mapping[str, str] = field(default_factory=dict)
    vary: str = ""  # the one thing in which the sides differ
    sides: tuple[Side, ...] = ()
    own: tuple[str, ...] = ()  # settings that each side keeps at its own default
    result: str = ""  # what happened, with blanks for the numbers
    prediction: Prediction | None = None
    challenge: Challenge | None = None

    @property
    def first_turns(self) -> dict[str, Value]:
        """Where the knobs stand at the start."""
        return {knob.key: knob.values[0] for knob in self.challenge.knobs} if self.challenge else {}

    def entrants(self, turns: Mapping[str, Value] | None = None, rerun: int = 0) -> list[Entrant]:
        """Each side takes the first one's settings and map, so that only `vary` can differ."""
        base = replace(self.recipe, seed=(self.recipe.seed + rerun) % (MAX_SEED + 1))
        for key, value in {**self.first_turns, **(turns or {})}.items():
            base = base.but(key, value)
        recipes = [base.but(self.vary, side.value) for side in self.sides] or [base]
        first = recipes[0].bare()
        # Left to itself, a rule would pick a preset of its own, and a preset a rule and a map.
        if self.vary != "preset":
            recipes = [replace(each, preset=first.preset.name) for each in recipes]
        if self.vary != "agent":
            recipes = [replace(each, agent=first.agent.name) for each in recipes]
        bare = [each.bare() for each in recipes]
        known = {name for setup in bare for name in setup.declared}
        shared = {name: value for name, value in first.values.items() if name not in self.own}

        entrants = []
        for recipe, setup, side in zip(
            recipes, bare, self.sides or [Side("", "", "")], strict=True
        ):
            layout = setup.layout if self.vary == "map" else first.layout
            fixed = setup.game.maps.measure(layout) if setup.game.maps and layout else {}
            inherited = {name: value for name, value in shared.items() if name not in fixed}
            settings = {
                name: value
                for name, value in (inherited | dict(recipe.settings)).items()
                if name in setup.declared or name not in known  # one that suits none is refused
            }
            setup = setup.changed(settings, layout)
            entrants.append(Entrant(side.name, side.label, setup, setup.changed(recipe.test)))
        return entrants


@dataclass(frozen=True)
class Lesson:
    title: str
    teaser: str
    summary: str
    pages: tuple[Page, ...]

    @property
    def terms(self) -> dict[str, str]:
        return {term: meaning for page in self.pages for term, meaning in page.terms.items()}
