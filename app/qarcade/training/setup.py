"""A checked choice of game, preset, agent, settings, map and seed: all that fixes a run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, cached_property
from typing import Any, cast

from qarcade.agents import AGENTS
from qarcade.agents.agent import Agent
from qarcade.agents.mind import UNDECIDED, Mind
from qarcade.core.chance import MAX_SEED, Stream, first_seed, reseed
from qarcade.core.errors import UserError
from qarcade.core.record import R, configure, settings_of, with_array
from qarcade.core.settings import Setting, Value
from qarcade.games import find_game
from qarcade.games.game import (
    Actions,
    Budget,
    Game,
    Preset,
    Rules,
    Senses,
    World,
    same_move,
    start_clock,
)
from qarcade.own.binding import Binding
from qarcade.own.code import Code
from qarcade.own.hooks import with_follower
from qarcade.training.loop import Parts
from qarcade.training.pairing import pair_up

SEED = Setting(0, "Fixes all the luck in a run.", 0, MAX_SEED, name="seed")


@dataclass(frozen=True)
class Setup:
    game: Game
    preset: Preset
    agent: Agent
    values: Mapping[str, Value]
    layout: str | None  # None for a random map, and in games without maps
    seed: int
    code: Code | None = None  # the user's own

    @classmethod
    def choose(
        cls,
        game: Game | str,
        preset: str | None = None,
        agent: str | None = None,
        settings: Mapping[str, object] | None = None,
        layout: str | None = None,
        seed: int = 0,
        code: Code | None = None,
    ) -> "Setup":
        """Anything left out takes its default. Anything wrong raises a UserError."""
        game = find_game(game) if isinstance(game, str) else game
        chosen, rule = pair_up(game, preset, agent, code)
        bare = cls(game, chosen, rule, {}, None, int(SEED.parse(seed)), code)
        return replace(bare, values=bare.defaults).changed(settings, layout or chosen.layout)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy gets the names, and looks the parts up for itself."""
        names = (self.game.name, dict(self.game.options), self.preset.name, self.agent.name)
        return _chosen_again, (*names, dict(self.values), self.layout, self.seed, self.code)

    @cached_property
    def binding(self) -> Binding | None:
        """The user's code, fitted to all the rest."""
        if self.code is None:
            return None
        key = (self.game, self.preset, self.agent)
        if key not in self.code.cache:
            parts = self.game, self._preset_rules, self.actions, self.agent
            self.code.cache[key] = Binding(self.code, *parts, self.values, self._first_world)
        return cast(Binding, self.code.cache[key])

    @cached_property
    def senses(self) -> Senses:
        if self.binding and self.binding.senses:
            return self.binding.senses
        return with_actions(self._preset_senses, self.actions.names)

    @property
    def learner(self) -> Agent:
        """The agent, with the user's own `choose` and `update` in place."""
        return self.binding.agent if self.binding else self.agent

    @property
    def _preset_senses(self) -> Senses:
        if self.game.fit_senses:
            return self.game.fit_senses(self.values, self.agent.representation.takes)
        return self.preset.senses

    @cached_property
    def parts(self) -> Parts:
        space = self.senses.space
        if objection := self.agent.representation.objection(space):
            raise UserError(
                f"{self.game.name} cannot use {self.agent.name}, as {objection}: "
                "choose another agent, or write a `state` function"
            )
        access = self.agent.representation.access(space)
        counts = len(space.actions), space.shape
        return Parts(self.rules, self.senses.sense, self.to_move, *counts, access, self.learner)

    def holding_a_state(self, kind: type[R]) -> R:
        """A new record, whose field `state` fits these senses."""
        space = self.senses.space
        return with_array(kind, "state", space.dtype, space.shape).new()

    @property
    def title(self) -> str:
        extras = [] if self.agent.name == self.preset.agent else [self.agent.name]
        extras += [self.code.name] if self.code else []
        return f"{self.game.name} {self.preset.name} with {' and '.join(extras)}".removesuffix(
            " with "
        )

    @property
    def rules(self) -> Rules:
        return self.binding.rules if self.binding else self._preset_rules

    @property
    def _preset_rules(self) -> Rules:
        return self.preset.rules or _rules_of(self.game)

    @cached_property
    def actions(self) -> Actions:
        if not (self.code and self.code.actions):
            return self.preset.actions or Actions(self._preset_senses.space.actions, same_move)
        if self.code.actions not in self.game.action_sets:
            offered = " or ".join(map(repr, self.game.action_sets)) or "left out"
            raise self.code.fault_at("ACTIONS", f"For {self.game.name}, ACTIONS must be {offered}.")
        return self.game.action_sets[self.code.actions]

    @property
    def to_move(self) -> Callable[[Any, int], int]:
        """Turns one of the agent's actions into one of the game's moves."""
        return self.actions.to_move

    @property
    def world_kind(self) -> type[World]:
        return cast(type[World], self._preset_rules.world)

    @property
    def budget(self) -> Budget:
        has_own = self.agent.steps and self.agent.name != self.preset.agent
        usual = Budget(steps=self.agent.steps) if has_own else self.preset.budget
        return self.preset.rule_budgets.get(self.agent.name, usual)

    @cached_property
    def declared(self) -> Mapping[str, Setting]:
        """The settings that apply, with the preset's defaults: the agent's, then the game's."""
        every = {**settings_of(self.agent.mind), **settings_of(self.world_kind)}
        visiting = {} if self.agent.name == self.preset.agent else self.agent.settings
        suited = self.preset.rule_settings.get(self.agent.name, {})
        defaults = {**self.preset.settings, **visiting, **suited}
        if self.code:  # a name that exists already gets a new default
            every = {**self.code.declared(), **every}
            defaults |= {name.lower(): value for name, value in self.code.settings.items()}
        return {
            name: replace(item, default=item.parse(defaults.get(name, item.default)))
            for name, item in every.items()
            if name not in self.preset.unused
        }

    @property
    def defaults(self) -> dict[str, Value]:
        return {name: item.default for name, item in self.declared.items()} | self._following()

    def follows(self, name: str) -> bool:
        """Whether a setting is at a default that moves with the others."""
        return name in self._following() and self.values[name] == self._following()[name]

    def _following(self) -> dict[str, Value]:
        if self.preset.optimism is None or not self.values:
            return {}
        own = self.preset.rule_settings.get(self.agent.name, {})
        found = self.preset.optimism.following(self.values, self.layout)
        return {name: found[name] for name in found if name in self.declared and name not in own}

    def changed(
        self, settings: Mapping[str, object] | None = None, layout: str | None = None
    ) -> "Setup":
        """The same setup with other settings, or on another map."""
        given = dict(self._parse(name, value) for name, value in (settings or {}).items())
        values, maps = {**self.values, **given}, self.game.maps
        if layout is not None:
            if maps is None:
                raise UserError(f"{self.game.name} is not played on a map")
            layout = maps.tidy(layout)
            for name, value in maps.measure(layout).items():
                if given.get(name, value) != value:
                    raise UserError(f"{name} cannot be set together with a map, which fixes it")
                if name in values:
                    values[name] = value
        elif maps is None or all(values.get(key) == self.values.get(key) for key in maps.settings):
            layout = self.layout
        for check in (self.game.check, self.preset.check):
            if check:
                check(values)
        new = replace(self, values=values, layout=layout)
        moved = {k: v for k, v in new._following().items() if k not in given and self.follows(k)}
        return replace(new, values=values | moved)

    def under(self, agent: str) -> "Setup":
        """The same setup with another rule. Settings that were left alone take its defaults."""
        return self._as(
            Setup.choose(self.game, self.preset.name, agent, seed=self.seed, code=self.code)
        )

    def afresh(self) -> "Setup":
        """For another run, which must not find the variables that a user's code has kept."""
        return replace(self, code=self.code.afresh()) if self.code else self

    def _as(self, bare: "Setup") -> "Setup":
        defaults = self.defaults
        kept = {
            name: value
            for name, value in self.values.items()
            if name in bare.declared and value != defaults[name]
        }
        return bare.changed(kept, self.layout)

    def with_code(self, code: Code | None) -> "Setup":
        """The same setup with other code. Settings that were left alone take its defaults."""
        return self._as(
            Setup.choose(self.game, self.preset.name, self.agent.name, None, None, self.seed, code)
        )

    def pinned(self) -> "Setup":
        """The same setup with its random map written out, so that no other seed can change it."""
        maps = self.game.maps
        if maps is None or self.layout is not None:
            return self
        if not maps.is_fixed(self._waiting_world(self.world_kind)):
            return self
        return replace(self, layout=maps.read_back(self._first_world(self.world_kind)))

    def differences(self, other: "Setup") -> list[Setting]:
        """The settings that have another value in `other`."""
        return [
            item for key, item in self.declared.items() if self.values[key] != other.values.get(key)
        ]

    def plays_like(self, other: "Setup") -> bool:
        """Whether a game begun under this setup can go on under the other."""
        rules = settings_of(self.world_kind)
        same_place = (self.preset, self.layout, self.seed) == (
            other.preset,
            other.layout,
            other.seed,
        )
        return same_place and not any(
            item.name in rules and not item.is_reward for item in self.differences(other)
        )

    def fixed_differences(self, other: "Setup") -> list[str]:
        """Those that cannot change once an agent exists."""
        names = [item.name for item in self.differences(other) if item.needs_fresh_agent]
        return [name for name in names if not (self.follows(name) and other.follows(name))]

    def needs_fresh_agent(self, other: "Setup") -> bool:
        tied = any(item.name in self.senses.tied_to for item in self.differences(other))
        return tied or bool(self.fixed_differences(other))

    def new_world(self) -> World:
        """A world that is waiting for its first game."""
        world = self._waiting_world(self.rules.world)
        if self.binding:
            self.binding.configure(world, self.values)
        return world

    def configure_world(self, world: World) -> None:
        for each in with_follower(world):
            configure(each, self.world_kind, self.values)
        if self.binding:
            self.binding.configure(world, self.values)

    def configure_mind(self, mind: Mind) -> None:
        configure(mind, self.agent.mind, self.values)
        if self.binding:
            self.binding.configure(mind, self.values)

    def _waiting_world(self, kind: type[World]) -> World:
        world = kind.new()
        for each in with_follower(world):
            configure(each, self.world_kind, self.values)
            if self.game.furnish:
                self.game.furnish(each)
            if self.game.maps:
                self.game.maps.install(each, self.layout, first_seed(self.seed, Stream.MAP))
        world.over = True
        return world

    def _first_world(self, kind: type[World]) -> World:
        world = self._waiting_world(kind)
        start_clock(world, 0, 0)
        self._preset_rules.reset(world)
        return world

    def new_mind(self) -> Mind:
        mind = self.learner.mind.new()
        self.configure_mind(mind)
        reseed(mind, first_seed(self.seed, Stream.AGENT))
        mind.epsilon_now, mind.decided = mind.epsilon, UNDECIDED
        return mind

    def _parse(self, name: str, value: object) -> tuple[str, Value]:
        key = name.strip().lower().replace("-", "_")
        if key in self.declared:
            return key, self.declared[key].parse(value)
        owners = [rule.name for rule in AGENTS.values() if key in settings_of(rule.mind)]
        if owners:
            raise UserError(f"{key} is a setting of {', '.join(owners)}, not of {self.agent.name}")
        near = get_close_matches(key, self.declared, n=1)
        hint = f"did you mean {near[0]}?" if near else f"`list {self.game.name}` shows them all"
        raise UserError(f"{self.game.name} {self.preset.name} has no setting {name!r}: {hint}")


def _chosen_again(game: str, options: Mapping[str, Value], *choices: Any) -> Setup:
    return Setup.choose(find_game(game, options), *choices)


@cache
def with_actions(senses: Senses, names: tuple[str, ...]) -> Senses:
    if names == senses.space.actions:
        return senses
    return replace(senses, space=replace(senses.space, actions=names))


@cache
def _rules_of(game: Game) -> Rules:
    return Rules(game.world, game.reset, game.step)
