"""A setting is declared once. Sliders, `--set`, `list` and saved files all read the declaration."""

import math
from dataclasses import dataclass
from typing import Any

from qarcade.core.errors import UserError

Value = bool | int | float | str
SWITCH_WORDS = {"on": True, "true": True, "yes": True, "1": True}
SWITCH_WORDS |= {"off": False, "false": False, "no": False, "0": False}
REWARD_LIMIT = 1_000_000


@dataclass(frozen=True)
class Setting:
    """The type of `default` is the setting's type: a switch, a whole number, a number, a word."""

    default: Value
    meaning: str
    low: float = 0
    high: float = 1
    choices: tuple[str, ...] = ()
    stops: tuple[float, ...] = ()  # where its slider stops, when even steps would not serve
    is_reward: bool = False
    needs_fresh_agent: bool = False
    name: str = ""  # filled in from the field that declares it

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool):
            return "on or off"
        if self.choices:
            return "one of " + ", ".join(self.choices)
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        return f"{kind} from {show(self.low)} to {show(self.high)}"

    def parse(self, given: object) -> Value:
        """Check a value that was typed, passed or loaded, and give it the setting's type."""
        text = str(given).strip().lower()
        if isinstance(self.default, bool):
            if text in SWITCH_WORDS:
                return SWITCH_WORDS[text]
        elif self.choices:
            if text in self.choices:
                return text
        else:
            try:
                number = float(text.replace("−", "-"))
            except ValueError:
                number = math.nan
            if self.low <= number <= self.high:
                if isinstance(self.default, float):
                    return number
                if number.is_integer():
                    return int(number)
        raise UserError(f"{self.name} must be {self.allowed}, not {str(given)[:40]!r}")

    def as_number(self, value: Value) -> float:
        """Compiled code sees a word as its place among the choices."""
        return self.choices.index(value) if isinstance(value, str) else value


def setting(default: Value, meaning: str, low: float = 0, high: float = 1, **more: Any) -> Any:
    """Declare a record's field as a setting."""
    return Setting(default, meaning, low, high, **more)


def reward(default: float, meaning: str) -> Any:
    """Declare a record's field as a reward, which may change in the middle of a game."""
    return Setting(float(default), meaning, -REWARD_LIMIT, REWARD_LIMIT, is_reward=True)


def show(value: Value) -> str:
    """A value as a user would type it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else f"{value:.12g}"
