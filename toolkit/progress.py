"""Progress bars: on standard error, in a terminal only, and only once the work proves long."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], label: str, unit: str, total: int | None = None) -> Iterator[T]:
    """`items`, counted in `unit`s on a bar named `label`."""
    if sys.stderr is not None and sys.stderr.isatty():
        from tqdm import tqdm

        items = tqdm(items, label, total, unit=f" {unit}", delay=2, leave=False)
    yield from items
