"""The champion as a person's rival."""

from functools import lru_cache, partial

from qarcade.agents.agent import QFunction
from qarcade.core.errors import UserError
from qarcade.storage import saves
from qarcade.storage.catalog import champions_of
from qarcade.training.run import Run
from qarcade.training.setup import Setup
from qarcade.training.warmup import warm_up
from qarcade.ui.background import in_background
from qarcade.ui.high_scores import terms_of
from qarcade.ui.renderers import look_of


def champion_for(setup: Setup) -> tuple[Setup, QFunction]:
    """The first champion that can play by these very rules, on this very map."""
    game, layout = setup.game, setup.pinned().layout
    fixed_by_map = game.maps.settings if game.maps and layout else ()
    for preset in look_of(game).champions:
        champion = _load(game.name, preset)
        terms = {name: value for name, value in terms_of(setup).items() if name not in fixed_by_map}
        try:
            here = champion.setup.changed(
                {name: value for name, value in terms.items() if name in champion.setup.declared},
                layout,
            )
        except UserError:
            continue
        if terms.items() <= terms_of(here).items() and not champion.setup.needs_fresh_agent(here):
            in_background(partial(warm_up, here))  # it has a long game to finish
            return here, champion.q
    raise UserError("no champion was trained for rules like these")


@lru_cache(maxsize=2)
def _load(game: str, preset: str) -> Run:
    return saves.load(champions_of(game)[preset]).run
