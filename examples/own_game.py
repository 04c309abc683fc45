"""A game of your own: the maximisation-bias task (Sutton & Barto, example 6.7).

From A, going right ends the game with nothing. Going left leads to B, where each of many moves ends
it with a noisy reward that averages −0.1. Left is the worse way, but one of those moves will
always look good by luck, and Q-learning believes it for longer than Double Q-learning does.

    python main.py watch gym:Bias-v0 --code examples/own_game.py

Then give `compare` the same two, and `--vary agent=q-learning,double-q --episodes 300`.
"""

import gymnasium
import numpy as np

SETTINGS = {"alpha": 0.1, "alpha_halflife": 0, "epsilon": 0.1, "epsilon_min": 0.1}  # the book's

A, B, END = range(3)
PLACES = {A: 2, B: 1}  # in the picture, whose first and last squares are the two ends


class Bias(gymnasium.Env):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 3}  # noqa: RUF012

    def __init__(self, moves=10, render_mode=None):  # try --env moves=30
        self.observation_space = gymnasium.spaces.Discrete(3)
        self.action_space = gymnasium.spaces.Discrete(moves)
        self.render_mode = render_mode

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)  # seeds self.np_random
        self.place, self.square = A, PLACES[A]
        return self.place, {}

    def step(self, action):
        """Return the observation, the reward, terminated, truncated and some extra facts."""
        if self.place == B:
            self.place, self.square = END, 0
            return END, self.np_random.normal(-0.1, 1), True, False, {"is_success": False}
        if action % 2 == 0:  # at A, the even moves go left and the odd ones right
            self.place, self.square = B, PLACES[B]
            return B, 0.0, False, False, {}
        self.place, self.square = END, 3
        return END, 0.0, True, False, {"is_success": True}

    def render(self):
        """Rows of red, green and blue. The window stretches them to fit."""
        picture = np.full((8, 29, 3), (24, 28, 44), np.uint8)
        for square, colour in enumerate(
            [(150, 70, 70), (70, 80, 110), (70, 80, 110), (60, 130, 90)]
        ):
            picture[1:7, 7 * square + 1 : 7 * square + 7] = colour
        picture[3:5, 7 * self.square + 3 : 7 * self.square + 5] = (255, 210, 80)
        return picture


gymnasium.register("Bias-v0", Bias)
