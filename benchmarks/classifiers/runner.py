"""Running tasks on this machine's cores or on a Dask cluster, each only once."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import joblib
from joblib.externals.loky import BrokenProcessPool

from sentprune.benchmarks.classifiers.fold_cache import FoldCache
from sentprune.benchmarks.classifiers.tasks import Arrays, Setup, Task, perform
from sentprune.classifiers.registry import pack_plugin
from sentprune.errors import SentpruneError, import_extra
from sentprune.progress import track

_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Resources:
    """Where the work runs. None of this changes a result."""

    jobs: int | None = None
    scheduler: str | None = None
    cache: bool = True


class Runner:
    def __init__(self, setup: Setup, cache: FoldCache, crashes: tuple[type[Exception], ...]):
        self._setup, self._cache, self._crashes = setup, cache, crashes

    def run(self, tasks: Sequence[Task], label: str = "") -> list[Arrays | str]:
        """Each task's result, or why it failed. A `label` asks for a progress bar."""
        found = enumerate(map(self._cache.get, tasks))
        results: dict[int, Arrays | str] = {i: r for i, r in found if r is not None}
        names = list(dict.fromkeys(task.classifier for task in tasks))
        # A crash takes the whole pool down, so its culprit is found by trying each on its own.
        if not self._finish(tasks, names, results, label) and len(names) > 1:
            for name in names:
                self._finish(tasks, [name], results, label)
        died = "Its process died, perhaps out of memory. Try fewer --jobs."
        return [results.get(number, died) for number in range(len(tasks))]

    def _finish(
        self, tasks: Sequence[Task], names: list[str], results: dict[int, Arrays | str], label: str
    ) -> bool:
        plugins: dict[str, bytes] = {}
        for name in names:
            try:
                plugins[name] = pack_plugin(name)
            except Exception as error:
                cause = (
                    f"It cannot be sent to a worker ({error}). Make that object in the function."
                )
                results.update((i, cause) for i, t in enumerate(tasks) if t.classifier == name)
        calls = [
            joblib.delayed(perform)(self._setup, task, number, plugins[task.classifier])
            for number, task in enumerate(tasks)
            if number not in results and task.classifier in plugins
        ]
        if not calls:
            return True
        try:
            # One task a batch: their lengths differ a thousandfold, and each is saved at once.
            done = joblib.Parallel(return_as="generator_unordered", batch_size=1)(calls)
            for number, result in track(done, label, "folds", len(calls)) if label else done:
                results[number] = result
                if not isinstance(result, str):
                    self._cache.put(tasks[number], result)
        except self._crashes:
            return False
        return True


@contextmanager
def open_runner(setup: Setup, resources: Resources) -> Iterator[Runner]:
    with ExitStack() as stack:
        crashes: tuple[type[Exception], ...] = (BrokenProcessPool,)
        if resources.scheduler:
            distributed = import_extra("distributed", "dask")
            stack.enter_context(_connect(distributed, resources.scheduler))
            stack.enter_context(joblib.parallel_config("dask", n_jobs=-1))
            crashes = (distributed.KilledWorker,)
        else:
            stack.enter_context(joblib.parallel_config("loky", n_jobs=resources.jobs or -1))
        cache = FoldCache(setup if resources.cache else None)
        stack.callback(cache.close)
        yield Runner(setup, cache, crashes)


def _connect(distributed: Any, address: str) -> Any:
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise SentpruneError(
            f"No Dask scheduler answers at {address} ({error}). Check --scheduler."
        ) from None
    try:
        client.wait_for_workers(1, _CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise SentpruneError(
            f"The scheduler at {address} has no workers. Start one: dask worker {address}"
        ) from None
    return client
