"""Numbers and names as the window shows them."""

import math
from functools import lru_cache


@lru_cache(maxsize=1024)
def brief(value: float) -> str:
    """About three digits: 0.125, 41.3, 4,582, 12.5k, 3.20M."""
    size = abs(value)
    if not math.isfinite(value):
        return "?"
    for unit, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if size >= max(unit * 0.9995, 10_000):
            return minus(f"{value / unit:.3g}{letter}")
    if size < 0.0005:
        return "0" if size < 1e-9 else minus(f"{value:.0e}")
    return minus(f"{value:,.0f}" if size >= 100 else f"{round(value, 3):.3g}")


def count(value: float) -> str:
    return f"{value:,.0f}" if value < 1e7 else brief(value)


def exact(value: float) -> str:
    """Enough digits to check a sum by hand."""
    return minus(f"{value + 0.0:.6g}")


def minus(text: str) -> str:
    return "−" + text[1:] if text.startswith("-") else text


def spaced(name: str) -> str:
    return name.replace("_", " ")


def printable(text: str) -> str:
    """Control characters and undecodable bytes in a file's name would crash the font."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "?" for c in text)
