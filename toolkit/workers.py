"""The pool of worker processes that `compress` and `bench` share.

It is loky's executor, which needs no main guard and can send lambdas. Added here: workers get
their function once, read their input no faster than they work, and end with their parent.
"""

import ctypes
import functools
import gc
import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any, Generic, Self, TypeVar

import cloudpickle
from threadpoolctl import ThreadpoolController

from sentprune.errors import SentpruneError

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_A_WORKER = 2
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_PR_SET_PDEATHSIG = 1

_work: Callable[[Any], Any] | bytes
"""In a worker, the pool's function; pickled until its first use, where the worker was spawned."""


class WorkerDied(SentpruneError):
    """A worker process crashed or was killed."""


def core_count() -> int:
    """The cores that this process may use, which in a container are fewer than the machine's."""
    from joblib import cpu_count

    return int(cpu_count())


class Pool(Generic[Item, Result]):
    """Processes that apply `work` to items. They start on first need, and each call has one thread.

    `jobs` is their number, by default one a core; with 1, all work is done in this process.
    Forked workers share what is already loaded. Pass `fork=False` if `work` may run code that does
    not survive a fork, such as a user's OpenMP library.

    >>> with Pool(lambda number: number * number, jobs=2) as pool:
    ...     list(pool.map(range(5)))
    [0, 1, 4, 9, 16]
    """

    def __init__(
        self, work: Callable[[Item], Result], jobs: int | None = None, *, fork: bool = True
    ) -> None:
        self._work, self._jobs, self._fork = work, jobs, fork
        self._executor: Any = None
        self._lifeline: tuple[Connection, ...] = ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def map(self, items: Iterable[Item], *, min_items: int = 2) -> Iterator[Result]:
        """Results in the order of `items`. Fewer than `min_items` are not worth starting for."""
        return self._map(items, min_items, deque.popleft)

    def map_unordered(self, items: Iterable[Item]) -> Iterator[Result]:
        """Results as they are finished."""
        return self._map(items, 1, _pop_finished)

    def close(self) -> None:
        """End the workers at once. A later map starts new ones."""
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
            self._executor = None
        for end in self._lifeline:
            end.close()

    def _map(
        self,
        items: Iterable[Item],
        min_items: int,
        pop_next: Callable[[deque[Future[Result]]], Future[Result]],
    ) -> Iterator[Result]:
        items = iter(items)
        opening = [] if self._jobs == 1 else list(itertools.islice(items, min_items))
        jobs = (self._jobs or core_count()) if len(opening) == min_items else 1
        items = itertools.chain(opening, items)
        if jobs == 1 or multiprocessing.current_process().daemon:  # a daemon may have no children
            yield from (_with_one_thread(self._work, item) for item in items)
            return
        executor = self._executor = self._executor or self._start(jobs)
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                pending.append(executor.submit(_perform, item))
                if len(pending) > _ITEMS_A_WORKER * jobs:
                    yield pop_next(pending).result()
            while pending:
                yield pop_next(pending).result()
        except BrokenExecutor as error:
            self.close()
            raise WorkerDied(
                "A worker process died, perhaps for lack of memory. Try fewer --jobs."
            ) from error

    def _start(self, jobs: int) -> Any:
        from joblib.externals.loky import ProcessPoolExecutor

        forking = self._fork and _can_fork()
        work = self._work if forking else _pack(self._work)
        watched, held = self._lifeline = multiprocessing.Pipe(duplex=False)
        return ProcessPoolExecutor(
            jobs,
            context=multiprocessing.get_context("fork") if forking else None,
            initializer=_start_worker,
            initargs=(work, watched, held if forking else None, _kernel_watch()),
            env=_ONE_THREAD,
        )


@contextmanager
def child_process(command: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[Any]"]:
    """`subprocess.Popen` for a program that must outlive neither this block nor this process."""
    with subprocess.Popen(command, preexec_fn=_kernel_watch(), **options) as process:
        try:
            yield process
        finally:
            process.kill()


def _pop_finished(pending: deque[Future[Result]]) -> Future[Result]:
    finished = wait(pending, return_when=FIRST_COMPLETED).done.pop()
    pending.remove(finished)
    return finished


def _can_fork() -> bool:
    torch = sys.modules.get("torch")
    return (
        sys.platform == "linux"
        and multiprocessing.get_start_method(allow_none=True) != "spawn"
        and multiprocessing.parent_process() is None  # loky forks only one level deep
        and not (torch and torch.cuda.is_initialized())
    )


def _pack(work: Callable[[Any], Any]) -> bytes:
    try:
        return bytes(cloudpickle.dumps(work))
    except Exception as error:  # an object's own pickling code may raise anything
        raise SentpruneError(
            f"The work cannot be sent to other processes ({error}). Use one job."
        ) from error


def _with_one_thread(work: Callable[[Item], Result], item: Item) -> Result:
    """Threads on top of processes only compete, and would make sums depend on the cores."""
    with _thread_pools(len(sys.modules)).limit(limits=1):
        return work(item)


@functools.lru_cache(maxsize=1)
def _thread_pools(modules_imported: int) -> Any:
    """Finding them is slow, so it is repeated only once an import may have added one."""
    return ThreadpoolController()


def _start_worker(
    work: Callable[[Any], Any] | bytes,
    watched: Connection,
    held: Connection | None,
    kernel_watch: Callable[[], None] | None,
) -> None:
    global _work
    _work = work
    gc.freeze()  # a collection would touch, and so copy, all that a fork shares
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the pool
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ.setdefault("PYTHONFAULTHANDLER", "")  # else loky dumps the stack of a crash
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # its threads did not survive the fork
    if held is not None:
        held.close()
    threading.Thread(target=_exit_with_parent, args=(watched,), daemon=True).start()
    if kernel_watch:  # that thread cannot act while compiled code holds the interpreter's lock
        kernel_watch()


def _kernel_watch() -> Callable[[], None] | None:
    """What a child of this thread calls to be killed when we end, where the system offers that."""
    # Linux watches the thread that started the child, and only the main one lives long enough.
    is_main = threading.current_thread() is threading.main_thread()
    return _ask_linux_to_watch if sys.platform == "linux" and is_main else None


def _ask_linux_to_watch() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _exit_with_parent(watched: Connection) -> None:
    """Only the parent holds the pipe's other end, which closes however the parent ends."""
    try:
        watched.poll(None)
    finally:
        os._exit(1)


def _perform(item: object) -> object:
    global _work
    work = _work = cloudpickle.loads(_work) if isinstance(_work, bytes) else _work
    return _with_one_thread(work, item)
