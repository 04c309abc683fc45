"""Taking checked values out of a TOML table, with messages that say where a mistake is."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

from qarcade.core.errors import UserError
from qarcade.core.settings import Value

LONGEST_LINE, LONGEST_TEXT = 200, 1400


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from error


class Fields:
    def __init__(self, table: object, allowed: Sequence[str]) -> None:
        if not isinstance(table, dict):
            raise UserError("this must be a table of keys and values")
        for key in table.keys() - set(allowed):
            near = get_close_matches(key, allowed, n=1)
            hint = f"did you mean {near[0]}?" if near else f"choose from {', '.join(allowed)}"
            raise UserError(f"{key[:40]!r} does not belong here: {hint}")
        self._table: Mapping[str, Any] = table

    def __contains__(self, key: str) -> bool:
        return key in self._table

    def take(self, key: str, default: Any = None) -> Any:
        """With no default, it must be there."""
        if default is None and self._table.get(key, "") == "":
            raise UserError(f"{key} is missing")
        return self._table.get(key, default)

    def text(self, key: str, default: str | None = None, longest: int = LONGEST_TEXT) -> str:
        return _text(key, self.take(key, default), longest)

    def line(self, key: str, default: str | None = None) -> str:
        return " ".join(self.text(key, default, LONGEST_LINE).split())

    def word(self, key: str, choices: Sequence[str], default: str) -> str:
        if (word := self.line(key, default)) not in choices:
            raise UserError(f"{key} must be one of {', '.join(choices)}, not {word!r}")
        return word

    def lines(self, key: str, most: int) -> list[str]:
        """One, a list of them, or none."""
        given = self.take(key, [])
        return [_text(key, each, LONGEST_LINE) for each in _list(key, given, 0, most, str)]

    def values(self, key: str, least: int, most: int) -> list[Value]:
        return [_value(key, each) for each in _list(key, self.take(key), least, most, None)]

    def tables(self, key: str, least: int, most: int) -> list[object]:
        return _list(key, self.take(key, []), least, most, dict)

    def named_values(self, key: str, most: int = 60) -> dict[str, Value]:
        table = self.take(key, {})
        if not isinstance(table, dict) or len(table) > most:
            raise UserError(f"{key} must be a table such as {{ name = 1 }}, of at most {most}")
        return {name: _value(name, value) for name, value in table.items()}


def _text(key: str, value: object, longest: int) -> str:
    if not isinstance(value, str):
        raise UserError(f"{key} must be text in quotes")
    if len(value) > longest:
        raise UserError(f"{key} has {len(value):,} characters, and the limit is {longest:,}")
    return value.strip("\n").rstrip()


def _value(key: str, value: object) -> Value:
    if not isinstance(value, bool | int | float | str):
        raise UserError(f"{key[:40]} must be a number, true, false or text")
    return value


def _list(key: str, given: object, least: int, most: int, single: type | None) -> list[object]:
    """One item of the type `single` stands for a list of one."""
    items = [given] if single and isinstance(given, single) else given
    if not isinstance(items, list):
        raise UserError(f"{key} must be a list")
    if not least <= len(items) <= most:
        raise UserError(f"there must be {least} to {most} of {key}, not {len(items)}")
    return items
