"""A progress bar, for a person at a terminal or in a notebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LAYOUT = "{desc} {percentage:3.0f}% |{bar}| {elapsed} so far, {remaining} left"


@contextmanager
def progress_bar(title: str, delay: float = 0) -> Iterator[Callable[[float], object]]:
    """Gives a function that takes the share done. The bar appears after `delay` seconds."""
    if not (sys.stderr and sys.stderr.isatty()) and "ipykernel" not in sys.modules:
        yield lambda share: None
        return
    from tqdm import tqdm

    with tqdm(desc=title, total=1.0, bar_format=LAYOUT, leave=False, delay=delay) as bar:
        yield lambda share: bar.update(share - bar.n)
