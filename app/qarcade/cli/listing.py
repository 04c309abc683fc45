"""The `list` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from qarcade.agents import AGENTS
from qarcade.cli.output import aligned, report
from qarcade.core.errors import UserError
from qarcade.core.record import settings_of
from qarcade.core.settings import show
from qarcade.games import GAMES
from qarcade.training.pairing import agents_for
from qarcade.training.setup import Setup


def list_choices(
    game: str | None,
    preset: str | None,
    agent: str | None,
    saves_folder: Path | None,
    as_json: bool,
) -> None:
    if game is None and (preset or agent):
        raise UserError("name the game too, as in: list snake --preset space")
    setups = [Setup.choose(name, preset, agent) for name in ([game] if game else GAMES)]
    facts: dict[str, Any] = {
        "games": {},
        "agents": {name: each.summary for name, each in AGENTS.items()},
    }
    lines = ["Agents (--agent):", aligned(list(facts["agents"].items()), "  ")]
    for setup in setups:
        presets = setup.game.presets
        settings = dict(setup.declared)
        for other in agents_for(setup.preset):  # those that only another rule has
            settings |= {k: v for k, v in settings_of(other.mind).items() if k not in settings}
        facts["games"][setup.game.name] = {
            "presets": {
                each.name: {
                    "summary": each.summary,
                    "agent": each.agent,
                    "budget": asdict(each.budget),
                }
                for each in presets
            },
            "settings": {
                name: {"default": item.default, "allowed": item.allowed, "meaning": item.meaning}
                for name, item in settings.items()
            },
        }
        lines += [
            f"\n{setup.game.name}: {setup.game.challenge}",
            "  Presets (--preset), with their budgets; the first is the default:",
            aligned([(each.name, str(each.budget), each.summary) for each in presets], "    "),
            f"  Settings (--set), with the defaults of {setup.preset.name}:",
            aligned(
                [
                    (
                        name,
                        show(item.default),
                        item.meaning + (f" ({item.allowed})" if game else ""),
                    )
                    for name, item in settings.items()
                ],
                "    ",
            ),
        ]
    report(as_json, facts, lines)
