"""Running compressors over a corpus by the path that `compress --lines` takes."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import product
from pathlib import Path

from sentprune.benchmarks.compressors.data import short_names
from sentprune.benchmarks.llmlingua import llmlingua_outputs
from sentprune.compressors.passage import Settings
from sentprune.compressors.pipeline import Pipeline
from sentprune.documents.lines import sentence_passage
from sentprune.errors import import_extra
from sentprune.progress import track

LLMLINGUA = "llmlingua"


@dataclass(frozen=True)
class System:
    """What one compressor, with one choice of settings, made of each sentence."""

    name: str
    outputs: Sequence[str]
    runs: int | None = None
    target: float | None = None
    """The ratio that it was asked for."""
    speed: float | None = None
    """Sentences a second."""
    references: Sequence[str] | None = None
    """The references in the system's own tokenisation, to stand in for the corpus's."""
    label: str = ""
    """The name with whatever settings tell it from the others."""

    def __str__(self) -> str:
        return self.label or self.name


@dataclass(frozen=True)
class Grid:
    """Each model runs once for each number of runs and each ratio."""

    runs: Sequence[int] = (1,)
    ratios: Sequence[float] = ()
    _: KW_ONLY
    guards: bool = True
    jobs: int = 1


def load_pipelines(
    models: Sequence[str], parser: str | None = None, plugins: Sequence[Path] = ()
) -> dict[str, Pipeline]:
    """Our own models by their short names. LLMLingua, if named, is only checked to be installed."""
    if LLMLINGUA in models:
        import_extra("llmlingua", "llmlingua")
    return {
        name: Pipeline.load(model, parser, plugins)
        for name, model in short_names(models).items()
        if model != LLMLINGUA
    }


def run_compressor(
    name: str, pipeline: Pipeline, texts: Sequence[str], settings: Settings, jobs: int = 1
) -> System:
    passages = [
        sentence_passage(text, f"sentence {number}") for number, text in enumerate(texts, 1)
    ]
    # Whatever loads on first use is no part of the speed.
    list(pipeline.compress_passages(passages[:1], settings))
    start = time.perf_counter()
    results = pipeline.compress_passages(passages, settings, jobs)
    outputs = [result.text for result in track(results, name, "sentences", len(texts))]
    speed = len(texts) / (time.perf_counter() - start)
    return System(name, outputs, settings.runs, settings.ratio, speed)


def run_grid(name: str, pipeline: Pipeline, texts: Sequence[str], grid: Grid) -> Iterator[System]:
    ratios: Sequence[float | None] = grid.ratios
    for ratio, runs in product(ratios or [None], grid.runs):
        settings = Settings(runs=runs, ratio=ratio, guards=grid.guards)
        system = run_compressor(name, pipeline, texts, settings, grid.jobs)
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
