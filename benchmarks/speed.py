"""Speed, memory and start-up of whole commands, beside LLMLingua-2 on the same cores."""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sentprune.benchmarks.llmlingua import COUNTER_NOTE
from sentprune.benchmarks.results import Cell, Column, ResultTable, signature
from sentprune.compressors.method import model_path
from sentprune.datasets.corpora import load_pairs
from sentprune.errors import SentpruneError
from sentprune.progress import track

PEER_SENTENCES = 300
_COLD_STARTS = 3
_COMMAND = "from sentprune.cli.main import compress_main; compress_main()"
_PEER = "sentprune.benchmarks.llmlingua"
_PEER_ONCE = f"import {_PEER} as peer; peer.llmlingua_outputs([input()], 0.7)"
_COLUMNS = (
    Column("system"),
    Column("sentences_per_second", "sentences/s", ".1f"),
    Column("times_peer", "× LLMLingua-2", ".1f"),
    Column("peak_megabytes", "MB a process", ".0f"),
    Column("cold_start_seconds", "cold start, s", ".2f"),
)


@dataclass(frozen=True)
class _Run:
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
    data: str, models: Sequence[str], sentences: int, jobs: int, python: Path | None, peer: bool
) -> ResultTable:
    """Time `compress --lines` on distinct sentences of `data`, with the interpreter `python`."""
    if not hasattr(os, "wait4"):
        raise SentpruneError("This system does not report a process's memory. Use Linux or macOS.")
    for model in models:
        model_path(model)
    texts = list(dict.fromkeys(" ".join(pair.text.split()) for pair in load_pairs(data, "all")))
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


def _run(command: list[str], lines: list[str], threads: int) -> _Run:
    environment = os.environ | {"OMP_NUM_THREADS": str(threads), "PYTHONUTF8": "1"}
    with (
        tempfile.TemporaryFile() as source,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        source.write("".join(f"{line}\n" for line in lines).encode())
        source.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdin=source, stdout=output, stderr=errors, env=environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise SentpruneError(
                f"A timed run with {command[0]} failed ({cause.removeprefix('error: ')}). "
                "Check that sentprune and the model work with that Python."
            )
        unit = 1 if sys.platform == "darwin" else 1024
        return _Run(seconds, usage.ru_maxrss * unit / 1e6, output.read().decode())
