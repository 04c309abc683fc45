"""Reads a lesson file, and checks all of it, so that no mistake waits for a class to find it."""

import re
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

from qarcade.core.errors import UserError
from qarcade.core.paths import ASSETS
from qarcade.core.settings import Setting
from qarcade.games import GAMES
from qarcade.games.game import Budget
from qarcade.storage.reading import naming, read_text
from qarcade.training.measures import MEASURES
from qarcade.training.planning.plan import METHODS, Plan
from qarcade.training.setup import SEED
from qarcade.ui.course.conditions import BLANK, Condition, check_names
from qarcade.ui.course.fields import Fields, within
from qarcade.ui.course.lesson import (
    STAGES,
    Answer,
    Challenge,
    Knob,
    Lesson,
    Page,
    Prediction,
    Recipe,
    Side,
)
from qarcade.ui.course.results import MAX_STEPS, names_measured
from qarcade.ui.panels.views import overlays_for

SUFFIX = ".toml"
MAX_BYTES = 100_000
MAX_PAGES, MAX_SIDES, MAX_ANSWERS, MAX_CONDITIONS = 12, 3, 4, 8
MAX_KNOBS, MAX_TURNS, MAX_TERMS = 3, 8, 8
LONGEST_MAP = 10_000
STEPS = Setting(1, "", 1, MAX_STEPS, name="steps")
EPISODES = Setting(1, "", 1, 1_000_000, name="episodes")
SPEED = Setting(1.0, "", 1, 10**8, name="speed")
STACKED = Setting(False, "", name="stacked")

RUN_KEYS = (
    *("game", "preset", "agent", "map", "settings", "test", "seed", "steps", "episodes"),
    *("stage", "method", "speed", "overlay", "measure", "stacked"),
)
PAGE_KEYS = (
    *("title", "text", "equation", "terms", "run", "vary", "side", "own", "result"),
    *("question", "answer", "goal", "when", "knob", "hint", "why"),
)


@cache
def built_in_lessons() -> list[Lesson]:
    return [read_lesson(path) for path in sorted((ASSETS / "lessons").glob(f"*{SUFFIX}"))]


def read_lesson(path: Path) -> Lesson:
    with naming(path):
        top = Fields(
            _parse(read_text(path, MAX_BYTES)), ("title", "teaser", "summary", "run", "page")
        )
        title, shared = top.line("title"), top.take("run")
        with within("[run]"):
            recipe = _recipe(shared, None)
        pages = []
        for number, table in enumerate(top.tables("page", 1, MAX_PAGES), start=1):
            with within(f"page {number}"):
                pages.append(_page(Fields(table, PAGE_KEYS), recipe))
        return Lesson(title, top.line("teaser", ""), top.text("summary", ""), tuple(pages))


def _parse(text: str) -> object:
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise UserError("some letters are not readable: save the file as UTF-8")
    try:
        return tomllib.loads("\n".join(text.replace("\N{NO-BREAK SPACE}", " ").splitlines()))
    except (ValueError, RecursionError) as error:
        curly = '. Text goes between straight quotes ("), not curly ones' if "“" in text else ""
        raise UserError(f"this is not valid TOML: {error}{curly}") from error


def _recipe(table: object, shared: Recipe | None) -> Recipe:
    """A page says only how its run differs from the lesson's."""
    fields = Fields(table, RUN_KEYS)
    game = fields.line("game", shared.game if shared else None).lower()
    if game not in GAMES:  # a Gymnasium task would be somebody's code
        raise UserError(f"game must be one of {', '.join(GAMES)}, not {game!r}")
    base = shared if shared and shared.game == game else Recipe(game)
    if "steps" in fields and "episodes" in fields:
        raise UserError("give only one of steps and episodes")
    budget = base.budget
    if "steps" in fields:
        budget = Budget(steps=int(STEPS.parse(fields.take("steps"))))
    if "episodes" in fields:
        budget = Budget(episodes=int(EPISODES.parse(fields.take("episodes"))))
    return Recipe(
        game=game,
        preset=fields.line("preset", "") or base.preset,
        agent=fields.line("agent", "") or base.agent,
        map=fields.text("map", "", LONGEST_MAP) or base.map,
        settings={**base.settings, **fields.named_values("settings")},
        test={**base.test, **fields.named_values("test")},
        seed=int(SEED.parse(fields.take("seed", base.seed))),
        budget=budget,
        stage=fields.word("stage", STAGES, base.stage),
        method=fields.word("method", tuple(METHODS), base.method),
        speed=float(SPEED.parse(fields.take("speed", base.speed))),
        overlay=fields.line("overlay", "") or base.overlay,
        measure=fields.word("measure", tuple(MEASURES), base.measure),
        stacked=bool(STACKED.parse(fields.take("stacked", base.stacked))),
    )


def _page(fields: Fields, shared: Recipe) -> Page:
    with within("run"):
        recipe = _recipe(fields.take("run", {}), shared)
    is_prediction = "question" in fields or "answer" in fields
    is_challenge = any(key in fields for key in ("goal", "when", "knob", "hint", "why"))
    if is_prediction and is_challenge:
        raise UserError("a page has a question with answers, or a goal, but not both")
    has_sides = "vary" in fields or "side" in fields
    if has_sides and recipe.stage in ("plan", "play"):
        raise UserError(f"the stage {recipe.stage} has one board, so there can be no sides")
    page = Page(
        title=fields.line("title"),
        text=fields.text("text", ""),
        recipe=recipe,
        equation=fields.text("equation", "", 300),
        terms={term: str(words) for term, words in fields.named_values("terms", MAX_TERMS).items()},
        vary=fields.line("vary") if has_sides else "",
        sides=_sides(fields) if has_sides else (),
        own=tuple(fields.lines("own", 20)),
    )
    knobs = tuple(_knob(table) for table in fields.tables("knob", 0, MAX_KNOBS))
    known = _check_runs(page, knobs)
    if is_prediction:
        page = replace(page, prediction=_prediction(fields, known))
    if is_challenge:
        page = replace(page, challenge=_challenge(fields, knobs, known))
    return replace(page, result=_with_blanks(fields, "result", known))


def _sides(fields: Fields) -> tuple[Side, ...]:
    sides: list[Side] = []
    for number, table in enumerate(fields.tables("side", 2, MAX_SIDES), start=1):
        with within(f"side {number}"):
            side = Fields(table, ("name", "label", "value"))
            name, value = side.line("name"), side.take("value")
            if not re.fullmatch("[a-z_][a-z0-9_]*", name) or name in (s.name for s in sides):
                raise UserError("name must be one lower-case word that no other side has")
            if isinstance(value, dict):
                value = side.named_values("value")
            sides.append(Side(name, side.line("label", name), value))
    return tuple(sides)


def _knob(table: object) -> Knob:
    with within("knob"):
        fields = Fields(table, ("setting", "label", "values"))
        key, values = fields.line("setting"), fields.values("values", 2, MAX_TURNS)
        return Knob(key, fields.line("label", key.replace("_", " ")), tuple(values))


def _check_runs(page: Page, knobs: tuple[Knob, ...]) -> set[str]:
    """Set up each turn of each knob. Return the names that are measured whatever the turn."""
    first = {knob.key: knob.values[0] for knob in knobs}
    others = [first | {knob.key: value} for knob in knobs for value in knob.values[1:]]
    names = []
    for turns in (first, *others):
        entrants, overlay = page.entrants(turns), page.recipe.overlay
        names.append(set(names_measured(page.recipe.stage, entrants)))
        for entrant in entrants:
            if page.recipe.stage == "plan":
                Plan(entrant.setup, page.recipe.method)  # refuses all but a fixed map
            if overlay and overlay not in (suited := [*overlays_for(entrant.setup), "None"]):
                raise UserError(f"overlay must be one of {', '.join(suited)}, not {overlay!r}")
    return set.intersection(*names)


def _prediction(fields: Fields, known: set[str]) -> Prediction:
    answers = []
    for number, table in enumerate(fields.tables("answer", 2, MAX_ANSWERS), start=1):
        with within(f"answer {number}"):
            answer = Fields(table, ("text", "when", "why"))
            why = _with_blanks(answer, "why", known)
            answers.append(Answer(answer.line("text"), _conditions(answer, known), why))
    if sum(not answer.when for answer in answers) > 1:
        raise UserError("every answer but one needs a when, to tell whether it happened")
    if not any(answer.why for answer in answers):
        raise UserError("the answer that you expect needs a why")
    return Prediction(fields.line("question"), tuple(answers))


def _challenge(fields: Fields, knobs: tuple[Knob, ...], known: set[str]) -> Challenge:
    goal, when = fields.line("goal"), _conditions(fields, known)
    if not when:
        raise UserError("a goal needs a when, to tell whether it was reached")
    hint, why = (_with_blanks(fields, key, known) for key in ("hint", "why"))
    return Challenge(goal, when, knobs, hint, why)


def _conditions(fields: Fields, known: set[str]) -> tuple[Condition, ...]:
    with within("when"):
        return tuple(Condition.parse(text, known) for text in fields.lines("when", MAX_CONDITIONS))


def _with_blanks(fields: Fields, key: str, known: set[str]) -> str:
    text = fields.text(key, "")
    with within(key):
        check_names(BLANK.findall(text), known)
    return text
