"""The pool, and that real commands leave nothing behind however they end."""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
import threading
import time
import types

import psutil
import pytest

from sentprune.errors import SentpruneError
from sentprune.workers import Pool, WorkerDied, child_process

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
COMMAND = "from sentprune.cli.main import main; main()"
SENTENCE = "The old mill by the river closed on Friday after many years of slow decline."


@pytest.mark.parametrize("fork", [True, False])
def test_results_errors_and_deaths_reach_the_caller(fork):
    with Pool(lambda n: os._exit(1) if n < 0 else 60 // n, 2, fork=fork) as pool:
        assert list(pool.map(range(1, 31))) == [60 // n for n in range(1, 31)]
        assert sorted(pool.map_unordered([1, 2, 3])) == [20, 30, 60]
        with pytest.raises(ZeroDivisionError):
            list(pool.map([1, 0]))
        with pytest.raises(WorkerDied, match="fewer --jobs"):
            list(pool.map([1, -1]))
        (afterwards,) = pool.map_unordered([4])
        assert afterwards == 15


def test_input_is_read_no_faster_than_it_is_used():
    numbers = itertools.count()
    with Pool(lambda _: os.getpid(), 2) as pool:
        workers = set(itertools.islice(pool.map(numbers), 3))
    assert next(numbers) < 10
    assert not any(map(psutil.pid_exists, workers))


@pytest.mark.parametrize(("jobs", "items"), [(1, 5), (2, 2)])
def test_little_work_stays_in_this_process(jobs, items):
    with Pool(lambda _: os.getpid(), jobs) as pool:
        assert list(pool.map(range(items), min_items=3)) == [os.getpid()] * items


def test_work_that_cannot_be_sent_is_refused():
    lock = threading.Lock()
    with pytest.raises(SentpruneError, match="one job"):
        list(Pool(lambda _: lock.locked(), 2, fork=False).map(range(2)))


@linux
@pytest.mark.parametrize("started", [False, True])
def test_nothing_is_forked_once_cuda_has_started(monkeypatch, started):
    cuda = types.SimpleNamespace(is_initialized=lambda: started)
    torch = types.SimpleNamespace(cuda=cuda, set_num_threads=lambda _: None)
    monkeypatch.setitem(sys.modules, "torch", torch)
    with Pool(lambda _: "torch" in sys.modules, 2) as pool:
        assert list(pool.map(range(2))) == [not started] * 2


def test_a_spawned_script_needs_no_main_guard_and_may_pass_a_lambda(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"""
import multiprocessing, os, pathlib, sentprune
multiprocessing.set_start_method("spawn")
os.fork = None
text = "{SENTENCE}\\n\\n" + ("x" * 21_000 + "\\n\\n") * 3 + "{SENTENCE}\\n"
length = lambda text: pathlib.Path(f"{{os.getpid()}}.pid").touch() or len(text.split())
options = dict(max_words=6, length=length, input_format="lines")
shared = sentprune.compress(text, jobs=2, **options)
assert {{path.stem for path in pathlib.Path().glob("*.pid")}} - {{str(os.getpid())}}
assert shared == sentprune.compress(text, jobs=1, **options)
print(shared.splitlines()[0])
""")
    result = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stderr
    assert 0 < len(result.stdout.split()) <= 6


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextlib.contextmanager
def running(folder, *arguments, ready=None):
    """Python with `arguments` once its workers are up; none of them may survive the block."""
    environment = os.environ | {"TMPDIR": str(folder)}
    command = [sys.executable, "-P", "-c", *arguments]
    with child_process(command, cwd=folder, env=environment, stderr=subprocess.PIPE) as process:
        parent = psutil.Process(process.pid)
        wait_until(ready or (lambda: len(parent.children()) >= 2))
        children = parent.children(recursive=True)
        yield process, children
        wait_until(lambda: all(map(has_ended, children)))


@posix
@pytest.mark.parametrize("fork", [True, False])
@pytest.mark.parametrize(
    ("work", "start"),
    [
        pytest.param("sum(range(10**15))", "run()", marks=linux, id="holding the lock"),
        pytest.param(
            "time.sleep(600)",
            "threading.Thread(target=run).start(); time.sleep(600)",
            id="from a thread",
        ),
    ],
)
def test_busy_workers_end_with_a_killed_parent(tmp_path, fork, work, start):
    script = f"""
import pathlib, threading, time
from sentprune.workers import Pool
pool = Pool(lambda name: pathlib.Path(name).touch() or {work}, 2, fork={fork})
run = lambda: list(pool.map(["a.busy", "b.busy"]))
{start}
"""
    with running(tmp_path, script, ready=lambda: len([*tmp_path.glob("*.busy")]) == 2) as both:
        both[0].kill()


@pytest.fixture
def long_compression(tmp_path):
    folder = tmp_path / "run"
    folder.mkdir()
    (folder / "in.txt").write_text("".join(f"{n} {SENTENCE}\n" for n in range(20_000)))
    (folder / "out.txt").write_text("earlier")
    yield running(folder, COMMAND, "compress", "in.txt", "--lines", "-o", "out.txt", "--jobs", "2")
    assert sorted(path.name for path in folder.iterdir()) == ["in.txt", "out.txt"]
    assert (folder / "out.txt").read_text() == "earlier"


@posix
def test_a_terminated_compression_leaves_no_process_and_no_file(long_compression):
    with long_compression as (process, _):
        process.terminate()
        assert (process.communicate()[1], process.returncode) == (b"", 128 + signal.SIGTERM)


@linux
def test_a_killed_worker_gives_one_line(long_compression):
    with long_compression as (process, workers):
        workers[0].kill()
        (line,) = process.communicate()[1].splitlines()
        assert (process.returncode, line.split(b",")[0]) == (2, b"error: A worker process died")


@posix
def test_a_terminated_benchmark_leaves_no_process_and_no_file(tmp_path):
    folder = tmp_path / "run"
    folder.mkdir()
    options = ("--classifiers", "smo-npk", "--jobs", "2", "--no-cache")
    with running(folder, COMMAND, "bench", "classifiers", *options) as (process, _):
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM
    assert not any(folder.iterdir())
