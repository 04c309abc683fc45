"""What commands print: a progress bar for people, and words or JSON at the end."""

import json
import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import click


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], object]]:
    """Gives a function that takes the share done."""
    if not sys.stderr.isatty():
        yield float
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed} so far, {remaining} left"
    with tqdm(desc=title, total=1.0, bar_format=layout, leave=False) as bar:
        yield lambda share: bar.update(share - bar.n)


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
    return None if isinstance(value, float) and math.isnan(value) else value
