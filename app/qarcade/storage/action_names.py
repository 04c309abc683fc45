"""Match the names over a table's columns to a task's actions."""

import re
from collections.abc import Sequence

SAME = {"north": "up", "south": "down", "west": "left", "east": "right"}
SAME |= {"↑": "up", "↓": "down", "←": "left", "→": "right"}


def columns_named(names: Sequence[str], actions: Sequence[str]) -> dict[str, int]:
    """The column of each action that is named once: as `left`, `Q(Left)`, `L`, `west` or `←`."""
    found: dict[str, int] = {}
    for fits in (_is_same, _is_within, _is_short_for):
        for action in actions:
            free = [at for at in range(len(names)) if at not in found.values()]
            matches = [at for at in free if fits(names[at], action)]
            if action not in found and len(matches) == 1:
                rivals = [other for other in actions if fits(names[matches[0]], other)]
                if set(rivals) - set(found) == {action}:
                    found[action] = matches[0]
    return found


def columns_numbered(names: Sequence[str]) -> list[int] | None:
    """The columns in the order of their numbers, for names such as `0`, `a1` and `Aktion 2`."""
    numbers = [re.findall(r"\d{1,9}", name) for name in names]
    if not names or any(len(each) != 1 for each in numbers):
        return None
    order = sorted(range(len(names)), key=lambda at: int(numbers[at][0]))
    counted = [int(numbers[at][0]) for at in order]
    return order if counted in ([*range(len(names))], [*range(1, len(names) + 1)]) else None


def _words(name: str) -> list[str]:
    return [SAME.get(word, word) for word in re.findall(r"[^\W_]+|[←-↓]", name.lower())]


def _is_same(name: str, action: str) -> bool:
    return "".join(_words(name)) == "".join(_words(action)) or _letters(name) == _letters(action)


def _is_within(name: str, action: str) -> bool:
    return set(_words(action)) <= set(_words(name))


def _is_short_for(name: str, action: str) -> bool:
    return bool(_letters(name)) and _letters(action).startswith(_letters(name))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
