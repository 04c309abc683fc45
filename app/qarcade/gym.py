"""Importing this registers the games with Gymnasium, as `qarcade/Snake-v0` and so on."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from qarcade.core.callbacks import struct_of
from qarcade.core.chance import Stream, first_seed
from qarcade.core.errors import UserError
from qarcade.core.record import holder_of
from qarcade.core.settings import Value
from qarcade.core.space import State
from qarcade.games import GAMES, find_game
from qarcade.games.game import WIN
from qarcade.storage.maps import read_optional_map
from qarcade.storage.numbering import MAX_DISCRETE
from qarcade.training.episode import Episode
from qarcade.training.setup import Setup

PICTURE_SIZE = (640, 400)


class ArcadeEnv(gymnasium.Env[Any, Any]):
    """The observation is the preset's state: its number if there are few, and else its facts."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        preset: str | None = None,
        render_mode: str | None = None,
        map: str | None = None,
        map_seed: int = 0,
        **settings: Value,
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise UserError(f"render_mode must be 'rgb_array' or None, not {render_mode!r}")
        layout = read_optional_map(map, find_game(game))
        self.setup = Setup.choose(game, preset, None, settings, layout, map_seed)
        self.render_mode = render_mode
        self._begin()
        space = self.setup.senses.space
        self._action_count = len(space.actions)
        self._is_discrete = not space.shape and space.state_count <= MAX_DISCRETE
        sizes = space.sizes
        self._lows = lows = np.array([fact.low for fact in space.facts])
        self.action_space = spaces.Discrete(self._action_count)
        if self._is_discrete:
            self.observation_space = spaces.Discrete(space.state_count)
        elif sizes.sum() <= MAX_DISCRETE:
            self.observation_space = spaces.MultiDiscrete(sizes, start=lows)
        else:
            self.observation_space = spaces.Box(lows, lows + sizes - 1, dtype=np.int64)

    @property
    def game(self) -> Any:
        """The read-only view that a `state` function is given. It follows the game as it moves."""
        assert self.setup.game.view
        return self.setup.game.view(self._world)

    def __getstate__(self) -> dict[str, Any]:
        """The episode is several views of one record, which copying them one by one would part."""
        kept = {
            key: value for key, value in vars(self).items() if key not in ("_episode", "_world")
        }
        return kept | {"world": bytes(self._world)}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        world = np.frombuffer(kept.pop("world"), np.uint8)
        vars(self).update(kept)
        self._begin()
        holder_of(self._episode.world).view(np.uint8)[:] = world

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode.restart(first_seed(int(self.np_random.integers(2**62)), Stream.HUMAN))
        return self._observe(self._episode.state), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < self._action_count:
            raise UserError(f"the action must be 0 to {self._action_count - 1}, not {action}")
        world = self._world
        if world.over:
            raise UserError("this game is over: call reset to start another")
        state, reward, terminated, truncated = self._episode.act(int(action))
        info = {}
        if terminated or truncated:
            outcome = self.setup.game.outcomes[world.outcome]
            info = {"score": world.score, "outcome": outcome, "is_success": world.outcome == WIN}
        return self._observe(state), reward, terminated, truncated, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from qarcade.ui.renderers import photograph  # only drawing needs pygame

        return photograph(self.setup, self._episode.world, PICTURE_SIZE)

    def _begin(self) -> None:
        self._episode = Episode(self.setup, 0)
        memory = holder_of(self._episode.world).view(np.uint8)
        self._world = struct_of(self.setup.rules.world).from_buffer(memory)

    def _observe(self, state: State) -> State:
        return state if self._is_discrete else self.setup.senses.space.unpack(state) + self._lows


for _name, _game in GAMES.items():
    gymnasium.register(f"qarcade/{_game.title}-v0", "qarcade.gym:ArcadeEnv", kwargs={"game": _name})
