"""A save plays by the rules that it was saved with, whatever has been added since."""

from collections.abc import Mapping

from qarcade.core.record import settings_of
from qarcade.training.setup import Setup


def settings_for(setup: Setup, saved: Mapping[str, object]) -> dict[str, object]:
    """The saved settings, and those that did not exist yet switched off.

    A setting is declared with the value that leaves things as they were without it. Presets and
    rules may prefer another, which must not reach an older save.
    """
    declared = {**settings_of(setup.agent.mind), **settings_of(setup.world_kind)}
    switched_off = {name: item.default for name, item in declared.items() if name in setup.values}
    return {**switched_off, **saved}
