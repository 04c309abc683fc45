"""What a save keeps of a user's code: its name, its settings and its states, but never the code."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from qarcade.core.errors import UserError
from qarcade.games.game import Game
from qarcade.own.code import ARGUMENTS, Code, settings_problem, ticked
from qarcade.own.vocabulary import MAX_STATES, OpenFact, OpenSpace, is_word
from qarcade.storage.run_state import Arrays, Facts, array, entry
from qarcade.training.run import Run
from qarcade.training.setup import Setup


class NeedsCodeError(UserError):
    def __init__(self, file_name: str) -> None:
        super().__init__(
            f"it was trained with the state function of {file_name}, and a save never runs "
            "code: give that again, with --code FILE (in Python, code= or state=)"
        )
        self.file_name = file_name


def capture(run: Run) -> tuple[Facts, Arrays]:
    code, space = run.setup.code, run.setup.senses.space
    if code is None or run.randomness is None:
        return {}, {}
    about: Facts = {"name": code.name, "actions": code.actions, "settings": dict(code.settings)}
    about["functions"] = sorted(code.functions)
    arrays: Arrays = {"own_randomness": run.randomness.as_numbers()}
    if "state" in code.functions:
        about |= {"facts": [fact.name for fact in space.facts], "ticks": dict(code.ticks)}
        if isinstance(space, OpenSpace):  # first, as other threads may be adding states
            arrays["own_states"] = space.unpack(np.arange(space.states_met)).astype(np.int32)
        words = [list(fact.met) for fact in space.facts if isinstance(fact, OpenFact)]
        arrays["own_words"] = np.frombuffer(json.dumps(words).encode(), np.uint8)
    return {"code": about}, arrays


def code_for(facts: Facts, given: Code | None, game: Game) -> Code | None:
    """The code to go on with: what the user gave again, or else what the save remembers of it."""
    about = entry(facts, "code", dict) if "code" in facts else {"actions": "", "settings": {}}
    actions, settings = entry(about, "actions", str), entry(about, "settings", dict)
    if settings_problem(settings):
        raise UserError("its 'code' is damaged")
    name, gives_state = str(about.get("name"))[:100], bool(given and "state" in given.functions)
    if given and given.actions not in ("", actions):
        raise UserError(f"it was trained with other actions than those of {given.name}")
    if gives_state and "facts" not in about:
        raise UserError("it was trained with the preset's senses, so your state cannot be used")
    if given is None and "code" not in facts:
        return None
    code = replace(given or Code(name, settings=settings), actions=actions)
    if "facts" in about and not gives_state:
        if not (ticks := entry(about, "ticks", dict)):
            raise NeedsCodeError(name)
        code = replace(
            code, functions={**code.functions, **ticked(game, ticks).functions}, ticks=ticks
        )
    return code


def needed_file(facts: Facts) -> str:
    """The name of the code that the agent cannot play without, if there is any."""
    about = entry(facts, "code", dict) if "code" in facts else {}
    return str(about.get("name"))[:100] if "facts" in about and not about.get("ticks") else ""


def notes_on(facts: Facts, code: Code | None) -> list[str]:
    """Say so if functions that trained it are not there now."""
    if code is None or "code" not in facts:
        return []
    used = entry(facts["code"], "functions", list)
    gone = [role for role in ARGUMENTS if role in used and role not in code.functions]
    note = (
        f"it was trained with the {' and '.join(gone)} of {str(facts['code'].get('name'))[:100]}, "
        "but a save runs no code: to go on with yours, give it again"
    )
    return [note] if gone else []


def settings_for(setup: Setup, facts: Facts, saved: Mapping[str, Any]) -> dict[str, Any]:
    """The saved settings, without those of the user's that their file no longer has."""
    own = {name.lower() for name in facts["code"]["settings"]} if "code" in facts else set()
    return {
        name: value for name, value in saved.items() if name in setup.declared or name not in own
    }


def restore(run: Run, facts: Facts, arrays: Arrays) -> None:
    """Give a new run's states the numbers that they had. This comes before anything is played."""
    if "code" not in facts or run.randomness is None:
        return
    space, saved_names = run.setup.senses.space, facts["code"].get("facts")
    try:
        run.randomness.restore(array(arrays, "own_randomness", np.float64, (None,)))
    except ValueError as error:
        raise UserError("its array 'own_randomness' is damaged") from error
    if saved_names is None:
        return
    if saved_names != (names := [fact.name for fact in space.facts]):
        raise UserError(
            f"it was trained on the facts {str(saved_names)[:200]}, but state now gives {names}"
        )
    open_facts = [fact for fact in space.facts if isinstance(fact, OpenFact)]
    for fact, words in zip(open_facts, _words(arrays, len(open_facts)), strict=True):
        if list(map(fact.digit_of, words)) != list(range(len(words))):
            raise UserError("its array 'own_words' repeats a word")
    if isinstance(space, OpenSpace):
        digits = array(arrays, "own_states", np.int32, (None, len(names)), MAX_STATES)
        fits = len(digits) <= MAX_STATES and (digits < [len(f.met) for f in open_facts]).all()
        if not fits or not np.array_equal(space.pack(digits), np.arange(len(digits))):
            raise UserError("its array 'own_states' is damaged")


def _words(arrays: Arrays, count: int) -> list[list[str]]:
    try:
        lists: list[list[str]] = json.loads(array(arrays, "own_words", np.uint8, (None,)).tobytes())
        if len(lists) == count and all(
            len(x) <= MAX_STATES and all(map(is_word, x)) for x in lists
        ):
            return lists
    except (ValueError, TypeError, RecursionError):
        pass
    raise UserError("its array 'own_words' is damaged")
