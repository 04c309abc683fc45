"""What a run remembers of its games, in bounded memory.

The curve has a bucket for each of the first games, and then buckets that grow by 1%, so the first
moments of learning stay visible for ever. A ring holds the latest games one by one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarcade.core.compiling import compiled, natural
from qarcade.core.record import Ints, Record, Rows, array, copy_of_rows
from qarcade.games.game import MAX_OUTCOMES, WIN, World

BUCKETS = 2600  # enough for 10¹² games
RECENT = 1 << 17
PLAYING, BEST, LAST_LOSS = range(3)  # the games whose moves are kept


class Tally(Record):
    """Where a run stands."""

    steps: int
    episodes: int
    state: int  # what the agent senses now
    first_seed: int  # game n is played with this seed plus n
    least_age: int
    bucket: int  # the one being filled
    best_score: float


class Bucket(Record):
    """Sums over consecutive games."""

    episodes: int
    steps: int
    score: float
    earned: float
    epsilon: float
    last_episode: int
    last_step: int
    outcomes: Ints = array(np.int64, MAX_OUTCOMES)


class GameRow(Record):
    steps: int
    score: float
    earned: float
    epsilon: float
    outcome: int


class TapeLabel(Record):
    seed: int
    age: int
    length: int
    score: float


class Tape(NamedTuple):
    """All that it takes to play a game again."""

    seed: int
    age: int
    moves: NDArray[np.uint8]


class History(NamedTuple):
    curve: Rows
    recent: Rows
    labels: Rows
    moves: NDArray[np.uint8]  # [PLAYING, BEST or LAST_LOSS, step]

    @classmethod
    def new(cls) -> "History":
        moves = np.zeros((3, 1024), np.uint8)
        return cls(Bucket.many(BUCKETS), GameRow.many(RECENT), TapeLabel.many(3), moves)

    def with_room(self, steps: int) -> "History":
        """This history, or one with longer tapes if a game of `steps` has filled them."""
        if steps < self.moves.shape[1]:
            return self
        return self._replace(moves=np.pad(self.moves, ((0, 0), (0, steps))))

    def with_tape(self, which: int, tape: Tape, score: float) -> "History":
        history = self.with_room(len(tape.moves))
        history.labels[which] = tape.seed, tape.age, len(tape.moves), score
        history.moves[which, : len(tape.moves)] = tape.moves
        return history

    def duplicate(self) -> "History":
        curve, labels = copy_of_rows(self.curve), copy_of_rows(self.labels)
        return History(curve, GameRow.many(RECENT), labels, self.moves.copy())

    def tape(self, which: int) -> Tape | None:
        label = self.labels[which]
        moves = self.moves[which, : label.length].copy()
        return Tape(int(label.seed), int(label.age), moves) if len(moves) else None


def recent_score(curve: Rows) -> float:
    """The mean of about the last tenth of the games."""
    return float(curve["score"][-10:].sum() / max(curve["episodes"][-10:].sum(), 1))


@compiled
def record_game(history: History, tally: Tally, world: World, epsilon: float) -> None:
    row = history.recent[tally.episodes & (RECENT - 1)]
    row.steps, row.score, row.earned = world.steps, world.score, world.earned
    row.epsilon, row.outcome = epsilon, world.outcome

    if tally.episodes == 0 or world.score > tally.best_score:
        tally.best_score = world.score
    if history.labels[BEST].length == 0 or world.score > history.labels[BEST].score:
        keep_tape(history, world, BEST)
    if world.outcome != WIN:
        keep_tape(history, world, LAST_LOSS)

    tally.episodes += 1
    bucket = history.curve[natural(tally.bucket)]
    bucket.episodes += 1
    bucket.steps += world.steps
    bucket.score += world.score
    bucket.earned += world.earned
    bucket.epsilon += epsilon
    bucket.outcomes[natural(world.outcome)] += 1
    bucket.last_episode, bucket.last_step = tally.episodes, tally.steps
    if bucket.episodes * 100 >= tally.episodes and tally.bucket < BUCKETS - 1:
        tally.bucket += 1


@compiled
def keep_tape(history: History, world: World, which: int) -> None:
    label = history.labels[which]
    label.seed, label.age = world.seed, world.age
    label.length, label.score = world.steps, world.score
    playing, kept = history.moves[PLAYING], history.moves[which]
    for step in range(world.steps):
        kept[step] = playing[step]
