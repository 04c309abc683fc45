"""Which rules can learn with which presets."""

from qarcade.agents import AGENTS, find_agent
from qarcade.agents.agent import Agent
from qarcade.core.errors import UserError
from qarcade.games.game import Game, Preset
from qarcade.own.code import Code


def agents_for(preset: Preset) -> list[Agent]:
    """The rules that can learn from a preset's senses, its own first."""
    able = [
        rule for rule in AGENTS.values() if not rule.representation.objection(preset.senses.space)
    ]
    return sorted(able, key=lambda rule: rule.name != preset.agent)


def pair_up(
    game: Game, preset: str | None, agent: str | None, code: Code | None
) -> tuple[Preset, Agent]:
    """With no preset named, it is the first that was made for that kind of Q-function."""
    presets = [each for each in game.presets if preset is None or each.name == preset.lower()]
    if not presets:
        names = ", ".join(each.name for each in game.presets)
        raise UserError(f"{game.name} has no preset {preset!r}: choose from {names}")
    rule = find_agent(agent or presets[0].agent)
    alike = (each for each in presets if AGENTS[each.agent].representation is rule.representation)
    chosen = next(alike, presets[0])
    is_cut_to_measure = game.fit_senses or (code and "state" in code.functions)
    if not is_cut_to_measure and (objection := rule.representation.objection(chosen.senses.space)):
        names = ", ".join(each.name for each in agents_for(chosen))
        raise UserError(
            f"{game.name} {chosen.name} cannot use {rule.name}, as {objection}: choose from {names}"
        )
    return chosen, rule
