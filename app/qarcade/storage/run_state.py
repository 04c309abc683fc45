"""All of a run but its Q-function, as JSON values and plain arrays, and the checked way back."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from qarcade.agents.mind import UNDECIDED
from qarcade.core.errors import UserError
from qarcade.core.record import Rows
from qarcade.training.history import BUCKETS, KEPT_GAMES, Tape, recent_score
from qarcade.training.run import MAX_MARKS, Check, Mark, Run

FORMAT = 2
MAX_COUNT = 2**60
MAX_ARRAY_BYTES = 1_500_000_000

Facts = dict[str, Any]
Arrays = dict[str, NDArray[Any]]


def capture(run: Run) -> tuple[Facts, Arrays]:
    setup, curve = run.setup.pinned(), run.curve
    facts: Facts = {
        "format": FORMAT,
        "game": setup.game.name,
        "preset": setup.preset.name,
        "agent": setup.agent.name,
        "seed": setup.seed,
        "settings": dict(setup.values),
        "map": setup.layout and setup.layout.splitlines(),
        "steps": run.steps,
        "episodes": run.episodes,
        "epsilon": float(run.mind.epsilon_now),
        "best_score": float(run.tally.best_score),
        "recent_score": recent_score(curve),
        "random_state": hex(run.mind.rng[0]),
        "next_action": int(run.mind.decided),
        "open_bucket": int(run.tally.bucket),
        "marks": run.marks,
    }
    if setup.game.options:
        facts["env"] = dict(setup.game.options)
    if len(setup.senses.space.facts) == 1:  # options can change how many states a task has
        facts["states"] = setup.senses.space.state_count
    arrays = {**columns_of("curve", curve), "checks": np.array(run.checks, float).reshape(-1, 5)}
    games = {
        name: (run.history.tape(at), run.history.labels[at].score)
        for name, at in KEPT_GAMES.items()
    }
    for name, (tape, score) in {
        **games,
        "game_in_play": (run.history.tape_in_play(run.world), run.world.score),
    }.items():
        if tape:
            facts[name] = {"seed": str(tape.seed), "age": tape.age, "score": float(score)}
            facts[name] |= {"game": tape.game, "practice": tape.practice}
            arrays[name] = tape.moves
            if tape.explored is not None:
                arrays[f"{name}_explored"] = tape.explored
    if "game_in_play" in facts:
        facts["game_in_play"]["return"] = float(run.world.earned)
    return facts, arrays


def restore(run: Run, facts: Facts, arrays: Arrays) -> None:
    """Fill in a new run."""
    mind, tally, history = run.mind, run.tally, run.history
    tally.steps, tally.episodes = whole(facts, "steps"), whole(facts, "episodes")
    tally.best_score, run.recent_from = number(facts, "best_score"), run.episodes
    tally.bucket = whole(facts, "open_bucket", 0, BUCKETS - 1)
    mind.epsilon_now = number(facts, "epsilon", 0, 1)
    mind.decided = whole(facts, "next_action", UNDECIDED, len(run.setup.senses.space.actions) - 1)
    mind.rng[0] = big_number(facts, "random_state", 2**64)

    count = fill_columns(history.curve, "curve", arrays)
    if (
        history.curve["episodes"].sum() != run.episodes
        or (history.curve["episodes"][:count] < 1).any()
    ):
        raise UserError("its learning curve does not match its count of episodes")
    checks = array(arrays, "checks", np.float64, (None, 5)).tolist()
    run.checks = [Check(int(step), int(episode), *rest) for step, episode, *rest in checks]
    try:
        marks = entry(facts, "marks", list)[-MAX_MARKS:]
        run.marks = [
            Mark(int(step), int(episode), str(text)[:200]) for step, episode, text in marks
        ]
    except (TypeError, ValueError, OverflowError) as error:
        raise UserError("its 'marks' are damaged") from error

    for name, at in KEPT_GAMES.items():
        if tape := _tape(run, facts, arrays, name):
            run.history = run.history.with_tape(at, tape, number(facts[name], "score"))
    if tape := _tape(run, facts, arrays, "game_in_play"):
        run.resume_game(tape)
        # Rewards may have changed in the middle of it, which a replay cannot know.
        run.world.score = number(facts["game_in_play"], "score")
        run.world.earned = number(facts["game_in_play"], "return")


def _tape(run: Run, facts: Facts, arrays: Arrays, name: str) -> Tape | None:
    if name not in facts:
        return None
    label = entry(facts, name, dict)
    moves = array(arrays, name, np.uint8, (None,), below=len(run.setup.game.moves))
    tape = Tape(big_number(label, "seed", 2**62), whole(label, "age", 0, 2**62), moves)
    if "game" not in label:  # format 1 kept no more than that
        return tape
    return tape._replace(
        explored=array(arrays, f"{name}_explored", np.bool_, (len(moves),)),
        game=whole(label, "game"),
        practice=entry(label, "practice", bool),
    )


def entry(facts: Facts, key: str, kind: Any) -> Any:
    if not isinstance(facts, dict) or not isinstance(facts.get(key), kind):
        raise UserError(f"its {key!r} is missing or damaged")
    return facts[key]


def number(facts: Facts, key: str, low: float = -1e300, high: float = 1e300) -> float:
    if not low <= entry(facts, key, int | float) <= high:
        raise UserError(f"its {key!r} is out of range")
    return float(facts[key])


def whole(facts: Facts, key: str, low: int = 0, high: int = MAX_COUNT) -> int:
    number(facts, key, low, high)
    return int(entry(facts, key, int))


def big_number(facts: Facts, key: str, limit: int) -> int:
    """Kept as text, which no JSON tool rounds."""
    try:
        return range(limit).index(int(entry(facts, key, str), 0))
    except ValueError as error:
        raise UserError(f"its {key!r} is missing or damaged") from error


def array(
    arrays: Arrays, name: str, dtype: DTypeLike, shape: tuple[int | None, ...], below: int = 0
) -> NDArray[Any]:
    """A finite array of just this type and shape, and of valid indices if `below` is given."""
    found = arrays.get(name)
    if (
        not isinstance(found, np.ndarray)
        or found.dtype != dtype
        or found.ndim != len(shape)
        or any(wanted not in (None, side) for wanted, side in zip(shape, found.shape, strict=True))
    ):
        raise UserError(f"its array {name!r} is missing, or has the wrong shape or type")
    if not np.isfinite(found).all() or (below and ((found < 0) | (found >= below)).any()):
        raise UserError(f"its array {name!r} holds an impossible value")
    return found


def columns_of(prefix: str, rows: Rows) -> Arrays:
    return {f"{prefix}_{name}": rows[name] for name in rows.dtype.names or ()}


def fill_columns(rows: Rows, prefix: str, arrays: Arrays, below: Mapping[str, int] = {}) -> int:
    """The reverse of `columns_of`, into the start of `rows`. Return how many there were."""
    count = None
    for name in rows.dtype.names or ():
        shape = (count, *rows[name].shape[1:])
        column = array(arrays, f"{prefix}_{name}", rows[name].dtype, shape, below.get(name, 0))
        if (count := len(column)) > len(rows):
            raise UserError(f"its array {prefix}_{name} is too long")
        rows[name][:count] = column
    return count or 0


def pack(arrays: Arrays) -> bytes:
    """An .npz, lightly compressed and with no dates in it, so equal runs give equal bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, values in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.lib.format.write_array(member, np.ascontiguousarray(values), allow_pickle=False)
    return buffer.getvalue()


def unpack(data: bytes, only: str | None = None) -> Arrays:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as archive:
            members = archive.zip.infolist() if archive.zip else []
            if sum(member.file_size for member in members) > MAX_ARRAY_BYTES:
                raise ValueError(f"they unpack to more than {MAX_ARRAY_BYTES:,} bytes")
            return {name: archive[name] for name in archive.files if only in (None, name)}
    except Exception as error:  # zipfile, zlib and NumPy each fail in ways of their own
        raise UserError(f"its arrays are damaged or cut off ({error})") from error
