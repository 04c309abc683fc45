"""What commands print: a progress bar for people, and words or JSON at the end."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

import click

from qarcade.core.progress import progress_bar

__all__ = ["aligned", "note", "progress_bar", "report"]


def note(text: str) -> None:
    """On stderr, so that it is seen beside JSON too."""
    click.echo(f"note: {text}", err=True)


def report(as_json: bool, facts: Mapping[str, Any], lines: Sequence[str]) -> None:
    click.echo(json.dumps(_without_nan(facts)) if as_json else "\n".join(filter(None, lines)))


def aligned(rows: Sequence[Sequence[str]], indent: str = "") -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _without_nan(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
