"""A Dask cluster in the place of this machine's pool of workers."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from threadpoolctl import ThreadpoolController

from sentprune.errors import SentpruneError, import_extra
from sentprune.workers import WorkerDied

Item = TypeVar("Item")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10


class Cluster(Generic[Item, Result]):
    """Applies `work` to items on the workers of the scheduler at `address`."""

    def __init__(self, work: Callable[[Item], Result], address: str) -> None:
        self._distributed = import_extra("distributed", "dask")
        try:
            self._client = self._distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise SentpruneError(
                f"No Dask scheduler answers at {address} ({error}). Check --scheduler."
            ) from None
        try:
            self._client.wait_for_workers(1, _CONNECT_SECONDS)
        except TimeoutError:
            self.close()
            raise SentpruneError(
                f"The scheduler at {address} has no workers. Start one: dask worker {address}"
            ) from None
        # As a task's result, unlike scattered data, it is sent again to replace a dead worker's.
        self._work = self._client.submit(lambda: work, pure=False)

    def map_unordered(self, items: Iterable[Item]) -> Iterator[Result]:
        futures = [self._client.submit(_on_one_thread, self._work, i, pure=False) for i in items]
        try:
            for future in self._distributed.as_completed(futures, loop=self._client.loop):
                yield future.result()
        except self._distributed.KilledWorker as error:
            self._client.cancel(futures)
            raise WorkerDied("A Dask worker died, perhaps for lack of memory.") from error

    def close(self) -> None:
        self._client.close()


def _on_one_thread(work: Callable[[Item], Result], item: Item) -> Result:
    """Sums then come out the same as on one machine."""
    with _thread_pools().limit(limits=1):
        return work(item)


@functools.cache
def _thread_pools() -> Any:
    return ThreadpoolController()
