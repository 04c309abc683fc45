"""All that a save says about a run, apart from its Q-function, and the run made from that."""

from qarcade.agents.agent import QFunction
from qarcade.core.errors import UserError
from qarcade.games import find_game
from qarcade.storage import migration, own_code, run_state
from qarcade.storage.formats import format_of
from qarcade.storage.hints import Hints
from qarcade.storage.run_state import FORMAT, Arrays, Facts, entry, whole
from qarcade.training.run import Run
from qarcade.training.setup import Setup


def capture(run: Run) -> tuple[Facts, Arrays]:
    (facts, arrays), (own_facts, own_arrays) = run_state.capture(run), own_code.capture(run)
    return facts | own_facts, arrays | own_arrays


def restore(facts: Facts, arrays: Arrays, hints: Hints, q: QFunction | None = None) -> Run:
    """Unless the Q-function is given, its format restores it from the same facts and arrays."""
    run = Run(_setup_from(facts, hints), q)
    own_code.restore(run, facts, arrays)
    if q is None:
        format_of(run.setup).restore(run, facts, arrays)
    run_state.restore(run, facts, arrays)
    return run


def _setup_from(facts: Facts, hints: Hints) -> Setup:
    version = whole(facts, "format", 1)
    if version > FORMAT:
        raise UserError(f"format {version} is from a newer Q-Arcade: update this one to open it")
    rows = facts.get("map")
    if rows is not None and not all(isinstance(row, str) for row in entry(facts, "map", list)):
        raise UserError("its 'map' is damaged")
    name, preset, agent = (entry(facts, key, str) for key in ("game", "preset", "agent"))
    options = entry(facts, "env", dict) if "env" in facts else {}
    game = hints.task or find_game(name, {**options, **hints.env})
    code = own_code.code_for(facts, hints.code, game)
    setup = Setup.choose(game, preset, agent, seed=whole(facts, "seed"), code=code)
    settings = own_code.settings_for(setup, facts, entry(facts, "settings", dict))
    settings = migration.settings_for(setup, settings)
    setup = setup.changed(settings, "\n".join(rows) if rows else None)
    count = setup.senses.space.state_count
    if "states" in facts and whole(facts, "states") != count:
        raise UserError(
            f"it was trained on {facts['states']:,} states, but this task has {count:,}"
        )
    return setup
