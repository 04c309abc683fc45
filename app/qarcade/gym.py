"""Importing this registers the games with Gymnasium, as `qarcade/Snake-v0` and so on."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from qarcade.core.chance import Stream, first_seed
from qarcade.core.errors import UserError
from qarcade.core.settings import Value
from qarcade.games import GAMES, find_game
from qarcade.storage.maps import read_optional_map
from qarcade.training.episode import Episode
from qarcade.training.setup import Setup

MAX_DISCRETE = 4096  # a network gets one input for each value of a Discrete observation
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
        self.render_mode, self._episode = render_mode, Episode(self.setup, 0)
        space = self.setup.senses.space
        self._action_count = len(space.actions)
        self._is_discrete = space.state_count <= MAX_DISCRETE
        sizes, lows = np.array([[fact.size, fact.low] for fact in space.facts]).T
        self._digits = list(
            zip(space.place_values.tolist(), sizes.tolist(), lows.tolist(), strict=True)
        )
        self.action_space = spaces.Discrete(self._action_count)
        if self._is_discrete:
            self.observation_space = spaces.Discrete(space.state_count)
        elif sizes.sum() <= MAX_DISCRETE:
            self.observation_space = spaces.MultiDiscrete(sizes, start=lows)
        else:
            self.observation_space = spaces.Box(lows, lows + sizes - 1, dtype=np.int64)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode.restart(first_seed(int(self.np_random.integers(2**62)), Stream.HUMAN))
        return self._observe(self._episode.state), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < self._action_count:
            raise UserError(f"the action must be 0 to {self._action_count - 1}, not {action}")
        state, reward, terminated, truncated = self._episode.act(int(action))
        info = {}
        if terminated or truncated:
            world = self._episode.world
            info = {"score": float(world.score), "outcome": self.setup.game.outcomes[world.outcome]}
        return self._observe(state), reward, terminated, truncated, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from qarcade.ui.renderers import photograph  # only drawing needs pygame

        return photograph(self.setup, self._episode.world, PICTURE_SIZE)

    def _observe(self, state: int) -> int | NDArray[np.int64]:
        if self._is_discrete:
            return state
        return np.array(
            [state // place % size + low for place, size, low in self._digits], np.int64
        )


for _name, _game in GAMES.items():
    gymnasium.register(f"qarcade/{_game.title}-v0", "qarcade.gym:ArcadeEnv", kwargs={"game": _name})
