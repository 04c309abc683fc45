"""What a run remembers of its games, in bounded memory.

The curve has a bucket for each of the first games, and then buckets that grow by 1%, so the first
moments of learning stay visible for ever. A ring holds the latest games one by one, and a few
games are kept move by move, on tapes.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qarcade.core.compiling import compiled, natural
from qarcade.core.record import Ints, Record, Rows, array, copy_of_rows
from qarcade.core.settings import Value
from qarcade.games.game import MAX_OUTCOMES, WIN, World

BUCKETS = 2600  # enough for 10¹² games
RECENT = 1 << 17
MILESTONES = tuple(10**power for power in range(10))  # games 1, 10, 100…
# The tapes. Those of the milestones follow one another.
PLAYING, BEST, LAST_LOSS, LAST_WIN, FIRST_MILESTONE = range(5)
TAPES = FIRST_MILESTONE + len(MILESTONES)
KEPT_GAMES = {
    **{"best_game": BEST, "last_loss": LAST_LOSS, "last_win": LAST_WIN},
    **{f"game_{game}": FIRST_MILESTONE + number for number, game in enumerate(MILESTONES)},
}
RANDOM = 256  # added to a move on a tape if it was a random one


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
    game: int  # counted from 1, or 0 if that is not known
    practice: bool


class Tape(NamedTuple):
    """All that it takes to play a game again."""

    seed: int
    age: int
    moves: NDArray[np.uint8]
    explored: NDArray[np.bool_] | None = None  # which of the moves were random
    game: int = 0
    practice: bool = False


class History(NamedTuple):
    curve: Rows
    recent: Rows
    labels: Rows
    moves: NDArray[np.uint16]  # [tape, step]

    @classmethod
    def new(cls) -> "History":
        moves = np.zeros((TAPES, 1024), np.uint16)
        return cls(Bucket.many(BUCKETS), GameRow.many(RECENT), TapeLabel.many(TAPES), moves)

    def with_room(self, steps: int) -> "History":
        """This history, or one with longer tapes if a game of `steps` has filled them."""
        room = self.moves.shape[1]
        return self if steps < room else self._replace(moves=self._copy_tapes(room + steps))

    def with_tape(self, which: int, tape: Tape, score: float) -> "History":
        history, length = self.with_room(len(tape.moves)), len(tape.moves)
        history.labels[which] = tape.seed, tape.age, length, score, tape.game, tape.practice
        history.moves[which, :length] = tape.moves
        if tape.explored is not None:
            history.moves[which, :length][tape.explored] += RANDOM
        return history

    def duplicate(self) -> "History":
        curve, labels = copy_of_rows(self.curve), copy_of_rows(self.labels)
        return History(curve, GameRow.many(RECENT), labels, self._copy_tapes(self.moves.shape[1]))

    def tape(self, which: int) -> Tape | None:
        label = self.labels[which]
        tape = self._read(which, label.seed, label.age, label.length)
        return tape and tape._replace(game=int(label.game), practice=bool(label.practice))

    def tape_in_play(self, world: World) -> Tape | None:
        return self._read(PLAYING, world.seed, world.age, 0 if world.over else world.steps)

    def latest_game(self) -> Tape | None:
        loss, win = self.tape(LAST_LOSS), self.tape(LAST_WIN)
        return win if win and (loss is None or win.game > loss.game) else loss

    def then_and_now(self) -> list[Tape]:
        """Games 1, 10, 100… and the latest."""
        tapes = [*map(self.tape, range(FIRST_MILESTONE, TAPES)), self.latest_game()]
        return list({tape.game: tape for tape in tapes if tape}.values())

    def _read(self, which: int, seed: int, age: int, length: int) -> Tape | None:
        if length == 0:
            return None
        explored, moves = np.divmod(self.moves[which, :length], RANDOM)
        return Tape(int(seed), int(age), moves.astype(np.uint8), explored > 0)

    def _copy_tapes(self, room: int) -> NDArray[np.uint16]:
        """Only what is in use is copied: the rest of a long tape then takes up no memory."""
        moves = np.zeros((TAPES, room), np.uint16)
        for which, length in enumerate(self.labels["length"].tolist()):
            used = self.moves.shape[1] if which == PLAYING else length
            moves[which, :used] = self.moves[which, :used]
        return moves


def recent_score(curve: Rows) -> float:
    """The mean of about the last tenth of the games."""
    return float(curve["score"][-10:].sum() / max(curve["episodes"][-10:].sum(), 1))


def practice_buckets(curve: Rows, settings: Mapping[str, Value]) -> int:
    """How many of the first buckets hold games on a practice board."""
    began_at = curve["last_step"] - curve["steps"]
    return int(np.searchsorted(began_at, int(settings.get("practice_steps", 0))))


def bucketed(games: Rows, games_before: int, last_step: int, most: int) -> Rows:
    """Single games as a curve of equal buckets, which is finer than the end of the whole curve."""
    size = max(-(-len(games) // most), 1)
    # Buckets begin at multiples of their size, so that they hold still while games are added.
    starts = np.unique([0, *range(-games_before % size, len(games), size)])[: len(games)]
    curve, ends = Bucket.many(len(starts)), np.append(starts[1:], len(games))
    if len(games):
        for name in ("steps", "score", "earned", "epsilon"):
            curve[name] = np.add.reduceat(games[name], starts)
        for outcome in range(MAX_OUTCOMES):
            curve["outcomes"][:, outcome] = np.add.reduceat(games["outcome"] == outcome, starts)
        curve["episodes"], curve["last_episode"] = ends - starts, games_before + ends
        curve["last_step"] = last_step - curve["steps"].sum() + curve["steps"].cumsum()
    return curve


@compiled
def record_game(history: History, tally: Tally, world: World, epsilon: float) -> None:
    row = history.recent[tally.episodes & (RECENT - 1)]
    row.steps, row.score, row.earned = world.steps, world.score, world.earned
    row.epsilon, row.outcome = epsilon, world.outcome

    best = history.labels[BEST]
    # A practice board's scores count only until the real board has some.
    is_first = tally.episodes == 0 or (best.practice and not world.practice)
    counts = best.practice or not world.practice
    add_to_curve(history, tally, world, epsilon)
    if is_first or (counts and world.score > tally.best_score):
        tally.best_score = world.score
    if is_first or best.length == 0 or (counts and world.score > best.score):
        keep_tape(history, world, tally.episodes, BEST)
    keep_tape(history, world, tally.episodes, LAST_WIN if world.outcome == WIN else LAST_LOSS)
    if tally.episodes % 10 == 0 or tally.episodes == 1:
        for number, milestone in enumerate(MILESTONES):
            if tally.episodes == milestone:
                keep_tape(history, world, tally.episodes, FIRST_MILESTONE + number)


@compiled
def add_to_curve(history: History, tally: Tally, world: World, epsilon: float) -> None:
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
def keep_tape(history: History, world: World, game: int, which: int) -> None:
    label = history.labels[which]
    label.seed, label.age, label.game = world.seed, world.age, game
    label.length, label.score, label.practice = world.steps, world.score, world.practice
    playing, kept = history.moves[PLAYING], history.moves[which]
    for step in range(world.steps):
        kept[step] = playing[step]
