"""`bench compressors graded`: how often each system misleads, and how much padding it finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sentprune.benchmarks.compressors.benchmark import CompressorBenchmark
from sentprune.benchmarks.compressors.data import short_names
from sentprune.benchmarks.compressors.output_files import read_outputs
from sentprune.benchmarks.compressors.report import lines_through, save_texts
from sentprune.benchmarks.compressors.systems import (
    LLMLINGUA,
    System,
    load_pipelines,
    run_grid,
    run_llmlingua,
)
from sentprune.benchmarks.llmlingua import COUNTER_NOTE
from sentprune.benchmarks.report import (
    Cell,
    Finding,
    Plot,
    Report,
    ResultColumn,
    ResultTable,
    signature,
)
from sentprune.datasets import graded
from sentprune.datasets.corpora import SPLITS
from sentprune.datasets.load import kind_of
from sentprune.encoder.costs import shipped_encoder
from sentprune.encoder.marks import Marked, read_marks
from sentprune.errors import SentpruneError, unknown_name, warn
from sentprune.metrics.meaning import Losses, losses, rates
from sentprune.metrics.words import size

_LLMLINGUA_RATIOS = (0.85, 0.7)
_COLUMNS = [
    ResultColumn("misleading"),
    ResultColumn("core_cut", "core cut"),
    ResultColumn("found"),
    ResultColumn("content_cut", "content cut"),
    ResultColumn("ratio"),
]
_MEASURES = [
    "misleading: sentences that lose a word of an essential phrase while the phrase around it "
    "stays. core cut: sentences that lose a word that grammar needs.",
    "found: the share of padding and detail words that went. content cut: that of content words.",
]


@dataclass(frozen=True)
class _Judged:
    system: System
    marks: Sequence[Marked]
    losses: Sequence[Losses]

    def scores(self, genre: str | None = None) -> dict[str, float]:
        rows = [i for i, marked in enumerate(self.marks) if genre in (None, marked.genre)]
        kept = sum(size(self.system.outputs[row]) for row in rows)
        whole = sum(size(self.marks[row].text) for row in rows)
        return rates([self.losses[row] for row in rows]) | {"ratio": kept / whole}

    def share_within_ratio(self) -> float | None:
        if (target := self.system.target) is None:
            return None
        pairs = zip(self.system.outputs, self.marks, strict=True)
        fitting = sum(size(output) <= target * size(each.text) + 1e-9 for output, each in pairs)
        return fitting / len(self.marks)


def has_marks(data: str, encoding: str | None) -> bool:
    is_file = Path(data).is_file()
    return data == graded.NAME or (is_file and kind_of(data, encoding=encoding) == "marks")


def report_on_marks(benchmark: CompressorBenchmark, report: Report) -> None:
    split, all_marks = _read(benchmark)
    marks = all_marks[: benchmark.limit]
    systems = _run(benchmark, [marked.text for marked in all_marks])
    judged = [_Judged(each, marks, [*map(losses, marks, each.outputs)]) for each in systems]
    guards = "on" if benchmark.grid.guards else "off"
    signed = signature(data=benchmark.data, split=split, sentences=len(marks), guards=guards)
    notes = [*_MEASURES, *["The marks are model-labelled."] * (benchmark.data == graded.NAME)]
    scores = ResultTable(
        f"Meaning kept on {benchmark.data} ({split}, {len(marks)} sentences)",
        [ResultColumn("system"), *_COLUMNS, ResultColumn("within_ratio", "within ratio")],
        [[str(j.system), *j.scores().values(), j.share_within_ratio()] for j in judged],
        notes + [COUNTER_NOTE] * (LLMLINGUA in benchmark.models),
        signed,
    )
    report.state(_finding(judged))
    report.add("misleading-against-found", _plot(judged), printed=False)
    report.add("scores", scores)
    if len(genres := sorted({marked.genre for marked in marks})) > 1:
        rows: list[list[Cell]] = [
            [str(j.system), genre, *j.scores(genre).values()] for j in judged for genre in genres
        ]
        columns = [ResultColumn("system"), ResultColumn("genre"), *_COLUMNS]
        report.add("genres", ResultTable("By genre", columns, rows, signature=signed))
    save_texts([marked.text for marked in marks], systems, report)
    report.finish(scores)


def _read(benchmark: CompressorBenchmark) -> tuple[str, list[Marked]]:
    if benchmark.output_references:
        raise SentpruneError("Marks need no references. Leave out --outputs-gold.")
    if benchmark.data != graded.NAME:
        if benchmark.split not in (None, "all"):
            raise SentpruneError("A file of marks is scored whole. Leave out --split.")
        return "all", read_marks(Path(benchmark.data), benchmark.encoding)
    if (split := benchmark.split or "test") not in SPLITS:
        raise unknown_name("split", split, SPLITS)
    return split, graded.read_graded(split)


def _run(benchmark: CompressorBenchmark, all_texts: Sequence[str]) -> list[System]:
    texts, limit = all_texts[: benchmark.limit], benchmark.limit
    peers = [
        System(name, read_outputs(Path(path), all_texts, limit, encoding=benchmark.encoding))
        for name, path in short_names([*map(str, benchmark.output_files)]).items()
    ]
    systems: list[System] = []
    pipelines = load_pipelines(benchmark.models, benchmark.parser, benchmark.plugins)
    for name, pipeline in pipelines.items():
        encoder = pipeline.method.cost_encoder or shipped_encoder()
        if learnt := sum(map(encoder.has_learnt, texts)):
            warn(f"{name} learnt from {learnt} of these sentences. For a fair score, mark others.")
        systems += run_grid(name, pipeline, texts, benchmark.grid)
    if LLMLINGUA in benchmark.models:
        systems += run_llmlingua(texts, benchmark.grid.ratios or _LLMLINGUA_RATIOS)
    return systems + peers


def _finding(judged: Sequence[_Judged]) -> Finding:
    ranked = sorted(((j.scores(), j.system) for j in judged), key=lambda row: row[0]["misleading"])
    sentences = [
        f"{system} misleads in {scores['misleading']:.1%} of the sentences, and finds "
        f"{scores['found']:.0%} of the padding and detail."
        for scores, system in ranked
    ]
    best = ranked[0][0]
    figures = {"misleading": best["misleading"], "found": best["found"], "kept": best["ratio"]}
    return Finding(sentences[0], sentences[1:], figures={k: f"{v:.1%}" for k, v in figures.items()})


def _plot(judged: Sequence[_Judged]) -> Plot:
    points: dict[str, list[tuple[float, float]]] = {}
    for each in judged:
        scores = each.scores()
        points.setdefault(each.system.name, []).append((scores["found"], scores["misleading"]))
    return Plot(
        "Misleading against found",
        "padding and detail found",
        "sentences that mislead",
        lines_through(points),
        style="scatter",
        notes=["Lower and further right is better."],
    )
