"""Progress bars: on standard error, in a terminal only, and only once the work proves long."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], label: str, unit: str, total: int | None = None) -> Iterator[T]:
    from tqdm import tqdm

    yield from tqdm(items, label, total, unit=f" {unit}", delay=2, leave=False, disable=None)
