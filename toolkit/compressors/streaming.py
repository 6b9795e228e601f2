"""Feeding passages to worker processes in bounded windows, and handing results back in order."""

import itertools
import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor

from threadpoolctl import threadpool_limits

from sentprune.compressors.passage import Compression, Passage

Work = Callable[[Sequence[Passage]], list[Compression]]
WINDOW_CHARS = 20_000
"""Text is compressed, and a ratio is met, in windows of this much text or up to twice as much."""
_MAX_PASSAGES = 2000
_WINDOWS_WORTH_A_POOL = 3

_work: Work


def core_count() -> int:
    from joblib import cpu_count  # unlike os.cpu_count, it heeds a container's limits

    return int(cpu_count())


def windows(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """A short last window joins the one before, since a few sentences meet a ratio badly."""
    full: list[Passage] = []
    filling: list[Passage] = []
    length = 0
    for passage in passages:
        filling.append(passage)
        length += len(passage.text)
        if length >= WINDOW_CHARS or len(filling) >= _MAX_PASSAGES:
            if full:
                yield full
            full, filling, length = filling, [], 0
    if full or filling:
        yield full + filling


def stream(work: Work, passages: Iterable[Passage], jobs: int) -> Iterator[Compression]:
    batches = windows(passages)
    opening = list(itertools.islice(batches, _WINDOWS_WORTH_A_POOL if jobs > 1 else 0))
    batches = itertools.chain(opening, batches)
    if len(opening) < _WINDOWS_WORTH_A_POOL:
        for batch in batches:
            with threadpool_limits(1):  # the matrices are too small for threads to pay
                results = work(batch)
            yield from results
        return
    # A forked worker shares the loaded models; only Linux forks safely.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (work,))
    pending: deque[Future[list[Compression]]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(_run, batch))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Work) -> None:
    global _work
    _work = work
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops the pool


def _run(batch: Sequence[Passage]) -> list[Compression]:
    return _work(batch)
