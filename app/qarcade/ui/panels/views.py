"""The view of each kind of Q-function, and the overlays that suit a setup."""

from qarcade.training.setup import Setup
from qarcade.ui.panels.brain import View
from qarcade.ui.panels.linear import LINEAR_VIEW
from qarcade.ui.panels.network import NETWORK_VIEW
from qarcade.ui.renderers import look_of
from qarcade.ui.renderers.facts import FACTS_OVERLAY
from qarcade.ui.renderers.look import Overlay

PLAIN_VIEW = View()
# By the name of the representation.
VIEWS = {
    "linear": LINEAR_VIEW,
    "network": NETWORK_VIEW,
}


def view_of(setup: Setup) -> View:
    return VIEWS.get(setup.agent.representation.name, PLAIN_VIEW)


def overlays_for(setup: Setup) -> dict[str, Overlay]:
    """Senses that nothing here knows how to draw get a list of their facts."""
    overlays = {"Senses": FACTS_OVERLAY}
    for offered in (look_of(setup.game).overlays, view_of(setup).overlays):
        overlays |= {name: overlay for name, overlay in offered.items() if overlay.suits(setup)}
    return overlays


def opening_overlay(setup: Setup) -> str:
    suited = overlays_for(setup)
    return next((name for name in look_of(setup.game).opening_overlays if name in suited), "Senses")
