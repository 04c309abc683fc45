import subprocess
import sys
from pathlib import Path

import numpy as np

from qarcade.agents import AGENTS
from qarcade.agents.table import TABLE
from qarcade.games import GAMES
from qarcade.storage.formats import format_of
from qarcade.training.episode import Episode
from qarcade.training.run import Run
from qarcade.training.setup import Setup

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
PRESETS = [(game.name, preset.name) for game in GAMES.values() for preset in game.presets]
TABULAR = [pair for pair in PRESETS if Setup.choose(*pair).agent.representation is TABLE]
RULES = [name for name, agent in AGENTS.items() if agent.representation is TABLE]


def episode(game, preset=None, layout=None, seed=0, **settings):
    return Episode(Setup.choose(game, preset, None, settings, layout), seed)


def trained(game, preset=None, agent=None, steps=None, layout=None, seed=0, **settings):
    """With no steps given, for the preset's own budget."""
    run = Run(Setup.choose(game, preset, agent, settings, layout, seed))
    if steps is None:
        for _ in run.spend(run.setup.budget):
            pass
    else:
        run.advance(steps)
    return run


def learned(run):
    """All that a run has learned, as bytes."""
    form = format_of(run.setup)
    if form.write_csv:
        return b"".join(form.write_csv(run))
    return b"".join(array.tobytes() for array in form.capture(run)[1].values())


def same_curve(one, other):
    return np.array_equal(one.curve, other.curve)


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)
