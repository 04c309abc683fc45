"""The environments behind live tasks' records: one for each world in play."""

import itertools
import threading
from collections.abc import Callable, Sequence
from typing import Any

from qarcade.core.callbacks import Callback, struct_of
from qarcade.core.watchdog import LOAD_SECONDS, watched
from qarcade.games.gym_task.endings import FAILED, SOLVED, is_win
from qarcade.games.gym_task.live_rules import PLAYING, RESET, TERMINATED, TRUNCATED, LiveTask
from qarcade.games.gym_task.observations import writer
from qarcade.games.gym_task.seat import Seat
from qarcade.games.gym_task.source import Source, failure
from qarcade.games.gym_task.trial import Trial, checked

MOST_WORLDS = 24  # beyond these, the one that has waited longest gives up its environment
_stamps = itertools.count(1)


class Envs:
    def __init__(
        self, source: Source, kind: type[LiveTask], env: Any, actions: Sequence[Any], trial: Trial
    ) -> None:
        self._source, self._struct, self._actions = source, struct_of(kind), actions
        self._space = env.observation_space
        self._usual_reward, self._habits = trial.usual_reward, trial.habits
        self._first = Seat(env, actions, trial.habits)
        self._worlds: dict[int, tuple[Any, Any, Seat]] = {}  # by address
        self._lock = threading.Lock()
        self.callback = Callback(self._play)

    def new_seat(self, render_mode: str | None = None) -> Seat:
        env = self._source.make(render_mode)
        is_shared = env is self._first.env
        return self._first if is_shared else Seat(env, self._actions, self._habits)

    def camera(self, render_mode: str) -> Callable[[Any], Any]:
        """A function that gives a world's picture, from an environment of its own."""
        seat, shown = self.new_seat(render_mode), (-1, -1, b"")

        def picture(task: LiveTask) -> Any:
            nonlocal shown
            stamp, seed, made = shown
            moves = task.moves[: task.steps].tobytes()
            with seat.lock:
                if (stamp, seed) != (seat.stamp, task.seed) or not moves.startswith(made):
                    seat.reset(int(task.seed))
                    made = b""
                seat.follow(moves[len(made) :])
                seat.stamp = next(_stamps)
                shown = seat.stamp, int(task.seed), moves
                return seat.env.render()

        return picture

    @watched(LOAD_SECONDS)
    def _play(self, address: int, move: int) -> int:
        task, write, seat = self._worlds.get(address) or self._meet(address)
        with seat.lock:
            is_in_step, seat.stamp = seat.stamp == task.stamp, -1  # unless all goes well
            try:
                if move == RESET:
                    observation, ending = seat.reset(task.seed)[0], PLAYING
                else:
                    if not is_in_step:
                        seat.reset(task.seed)
                        if not seat.follow(task.moves[: task.steps]):
                            task.reward = 0  # this task does not repeat itself, seed or no seed
                            return TRUNCATED
                    observation, reward, terminated, truncated, info = seat.step(move)
                    task.reward = checked(reward)
                    ending = TERMINATED if terminated else TRUNCATED if truncated else PLAYING
                    if terminated:
                        won = (info or {}).get("is_success", is_win(reward, self._usual_reward))
                        task.outcome = SOLVED if won else FAILED
                if observation is not None:
                    write(observation)
            except BaseException as error:
                raise failure(error, self._source.name) from None
            seat.stamp = task.stamp = next(_stamps)
        return ending

    def _meet(self, address: int) -> tuple[Any, Any, Seat]:
        """The views hold for whichever record lies at that address."""
        task, seat = self._struct.from_address(address), self.new_seat()
        with self._lock:
            if len(self._worlds) >= MOST_WORLDS:
                del self._worlds[min(self._worlds, key=lambda at: self._worlds[at][2].stamp)]
            world = self._worlds[address] = task, writer(self._space, task.observation), seat
        return world
