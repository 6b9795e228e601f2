"""Running compressors over a corpus by the path that `compress --lines` takes."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from sentprune.benchmarks.compressors.scoring import System
from sentprune.benchmarks.llmlingua import llmlingua_outputs
from sentprune.compressors.passage import Passage, Settings
from sentprune.compressors.pipeline import Pipeline
from sentprune.progress import track

LLMLINGUA = "llmlingua"


@dataclass(frozen=True)
class Grid:
    """Each model runs once for each number of runs and each ratio."""

    runs: Sequence[int] = (1,)
    ratios: Sequence[float] = ()
    guards: bool = True
    jobs: int = 1


def run_compressor(
    name: str, compressor: Pipeline, texts: Sequence[str], settings: Settings, jobs: int = 1
) -> System:
    passages = [
        Passage(text, f"sentence {number}", one_sentence=True)
        for number, text in enumerate(texts, 1)
    ]
    # Whatever loads on first use is no part of the speed.
    list(compressor.compress_passages(passages[:1], settings))
    start = time.perf_counter()
    results = compressor.compress_passages(passages, settings, jobs)
    outputs = [result.text for result in track(results, name, "sentences", len(texts))]
    speed = len(texts) / (time.perf_counter() - start)
    return System(name, outputs, settings.runs, settings.ratio, speed)


def run_grid(name: str, compressor: Pipeline, texts: Sequence[str], grid: Grid) -> Iterator[System]:
    ratios: Sequence[float | None] = grid.ratios
    for ratio, runs in product(ratios or [None], grid.runs):
        settings = Settings(runs=runs, ratio=ratio, guards=grid.guards)
        system = run_compressor(name, compressor, texts, settings, grid.jobs)
        yield replace(system, label=_label(name, runs if len(grid.runs) > 1 else None, ratio))


def run_llmlingua(texts: Sequence[str], ratios: Sequence[float]) -> Iterator[System]:
    llmlingua_outputs(texts[:1], ratios[0])
    for ratio in ratios:
        start = time.perf_counter()
        outputs = llmlingua_outputs(texts, ratio)
        speed = len(texts) / (time.perf_counter() - start)
        yield System(LLMLINGUA, outputs, None, ratio, speed, label=_label(LLMLINGUA, None, ratio))


def _label(name: str, runs: int | None, ratio: float | None) -> str:
    return name + (f" x{runs}" if runs else "") + (f" @{ratio:g}" if ratio else "")
