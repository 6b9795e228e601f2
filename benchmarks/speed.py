"""Speed, memory and start-up of whole commands, beside LLMLingua-2 on the same cores."""

import contextlib
import importlib.util
import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import psutil

from sentprune.benchmarks.llmlingua import COUNTER_NOTE
from sentprune.benchmarks.report import Cell, ResultColumn, ResultTable, signature
from sentprune.compressors.method import model_path
from sentprune.datasets.corpora import load_pairs
from sentprune.errors import SentpruneError
from sentprune.progress import track
from sentprune.workers import child_process, core_count

PEER_SENTENCES = 300
_COLD_STARTS = 3
_SAMPLE_SECONDS = 0.05
_COMMAND = "from sentprune.cli.main import compress_main; compress_main()"
_PEER = "sentprune.benchmarks.llmlingua"
_PEER_ONCE = f"import {_PEER} as peer; peer.llmlingua_outputs([input()], 0.7)"
_COLUMNS = (
    ResultColumn("system"),
    ResultColumn("sentences_per_second", "sentences/s", ".1f"),
    ResultColumn("times_peer", "× LLMLingua-2", ".1f"),
    ResultColumn("peak_megabytes", "MB a process", ".0f"),
    ResultColumn("cold_start_seconds", "cold start, s", ".2f"),
)


@dataclass(frozen=True)
class _Measurement:
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    output: str


@dataclass(frozen=True)
class _Speed:
    system: str
    rate: float | None
    megabytes: float
    cold_start: float


def measure_speed(
    data: str,
    models: Sequence[str],
    *,
    sentences: int,
    jobs: int | None = None,
    python: Path | None = None,
    peer: bool = True,
    encoding: str | None = None,
) -> ResultTable:
    """Time `compress --lines` on distinct sentences of `data`, with the interpreter `python`."""
    jobs = jobs or core_count()
    for model in models:
        model_path(model)
    pairs = load_pairs(data, "all", encoding=encoding)
    texts = list(dict.fromkeys(" ".join(pair.text.split()) for pair in pairs))
    texts = _spread(texts, sentences)
    speeds = [
        _time_model(str(python or sys.executable), model, texts, jobs)
        for model in track(models, "Timing", "models")
    ]
    notes = ["Sentences a second include parsing and guards, and leave out the cold start."]
    peers = []
    if peer and importlib.util.find_spec("llmlingua"):
        sample = _spread(texts, PEER_SENTENCES)
        peers = _time_peer(sample, jobs)
        notes += [f"LLMLingua-2 read {len(sample)} of the sentences.", COUNTER_NOTE]
    elif peer:
        notes.append('LLMLingua-2 is not installed. To compare, run: pip install ".[llmlingua]"')
    best = max((speed.rate or 0.0 for speed in peers), default=0.0)
    rows: list[list[Cell]] = [
        [s.system, s.rate, s.rate / best if s.rate and best else None, s.megabytes, s.cold_start]
        for s in (*speeds, *peers)
    ]
    signed = signature(data=data, sentences=len(texts), jobs=jobs)
    return ResultTable("Speed and memory", _COLUMNS, rows, notes, signed)


def _spread(texts: list[str], count: int) -> list[str]:
    count = min(count, len(texts))
    return [texts[index * len(texts) // count] for index in range(count)]


def _time_model(python: str, model: str, texts: list[str], jobs: int) -> _Speed:
    command = [python, "-P", "-c", _COMMAND, "--lines", "--model", model, "--jobs", str(jobs)]
    cold_start = _cold_start(command, texts[0], 1)
    run = _run(command, texts, 1)
    # Too few sentences vanish in the noise of starting.
    rate = len(texts) / (run.seconds - cold_start) if run.seconds > 1.2 * cold_start else None
    return _Speed(model, rate, run.megabytes, cold_start)


def _time_peer(texts: list[str], threads: int) -> list[_Speed]:
    cold_start = _cold_start([sys.executable, "-P", "-c", _PEER_ONCE], texts[0], threads)
    run = _run([sys.executable, "-P", "-m", _PEER], texts, threads)
    return [
        _Speed(f"LLMLingua-2, {way}", len(texts) / seconds, run.megabytes, cold_start)
        for way, seconds in json.loads(run.output.splitlines()[-1]).items()
    ]


def _cold_start(command: list[str], text: str, threads: int) -> float:
    """The median time of a new process for one sentence."""
    times = sorted(_run(command, [text], threads).seconds for _ in range(_COLD_STARTS))
    return times[len(times) // 2]


def _run(command: list[str], lines: list[str], threads: int) -> _Measurement:
    environment = os.environ | {"OMP_NUM_THREADS": str(threads), "PYTHONUTF8": "1"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    start = time.perf_counter()
    with ThreadPoolExecutor(1) as thread, child_process(command, env=environment, **pipes) as child:
        peak = thread.submit(_peak_bytes, child)
        output, errors = child.communicate("".join(f"{line}\n" for line in lines).encode())
        seconds = time.perf_counter() - start
    if child.returncode:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise SentpruneError(
            f"A timed run with {command[0]} failed ({cause.removeprefix('error: ')}). "
            "Check that sentprune and the model work with that Python."
        )
    return _Measurement(seconds, peak.result() / 1e6, output.decode())


def _peak_bytes(child: "subprocess.Popen[bytes]") -> int:
    """The most memory that `child` or any one of its workers was seen to hold, once it ends."""
    peak = 0
    while child.poll() is None:
        with contextlib.suppress(psutil.Error):  # a process may end as we look
            parent = psutil.Process(child.pid)
            for process in (parent, *parent.children(recursive=True)):
                peak = max(peak, process.memory_info().rss)
        time.sleep(_SAMPLE_SECONDS)
    return peak
