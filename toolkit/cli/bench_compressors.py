"""`sentprune bench compressors`."""

from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.bench_options import Format, Out
from sentprune.cli.options import (
    Encoding,
    Jobs,
    ParserName,
    Plugins,
    Seed,
    split_names,
    split_ratios,
    split_runs,
)
from sentprune.errors import SentpruneError


def compressors(
    corpus: Annotated[
        str, typer.Argument(metavar="[CORPUS]", help="A corpus, or a file of pairs or of marks.")
    ] = "google",
    models: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Shipped models, model files, or llmlingua. Without --outputs, subtree.",
        ),
    ] = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Another system's compressions, one a line; repeatable."),
    ] = None,
    outputs_gold: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="References for --outputs, in their own tokenisation."),
    ] = None,
    split: Annotated[
        str | None,
        typer.Option(
            metavar="train|dev|test|all",
            help="By default a corpus's test split, or all of a file that no model learnt from.",
        ),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Only the first so many sentences.")
    ] = None,
    runs: Annotated[
        str, typer.Option(metavar="1,2,4", help="A row for each number of runs.")
    ] = "1",
    ratio: Annotated[
        str | None, typer.Option(metavar="0.5,0.7", help="A row for each target ratio.")
    ] = None,
    guards: Annotated[bool, typer.Option(help="Refuse cuts that break grammar or mislead.")] = True,
    structure: Annotated[
        bool, typer.Option(help="Parse the outputs, for F1-Dep and F1-SRL.")
    ] = True,
    encoding: Encoding = None,
    parser: ParserName = None,
    plugins: Plugins = None,
    jobs: Jobs = None,
    seed: Seed = 1,
    output_format: Format = "table",
    out: Out = None,
) -> None:
    """Score compressors against references or, on graded, against marks of meaning.

    Example: sentprune bench compressors sample --models subtree,mln --out report
    """
    from sentprune.benchmarks.compressors.benchmark import CompressorBenchmark
    from sentprune.benchmarks.compressors.graded import has_marks, report_on_marks
    from sentprune.benchmarks.compressors.report import report_results
    from sentprune.benchmarks.compressors.systems import Grid
    from sentprune.benchmarks.report import Report
    from sentprune.compressors.method import DEFAULT_MODEL
    from sentprune.workers import core_count

    report = Report(output_format, out)
    if outputs_gold and not outputs:
        raise SentpruneError("--outputs-gold is for files of outputs. Add --outputs FILE.")
    grid = Grid(
        split_runs(runs),
        split_ratios(ratio),
        guards=guards,
        jobs=jobs or core_count(),
    )
    benchmark = CompressorBenchmark(
        corpus,
        split_names(models) or ([] if outputs else [DEFAULT_MODEL]),
        grid,
        split=split,
        limit=limit,
        output_files=outputs or (),
        output_references=outputs_gold,
        encoding=encoding,
        parser=parser,
        plugins=plugins or (),
        structure=structure,
        seed=seed,
    )
    if has_marks(corpus, encoding):
        report_on_marks(benchmark, report)
    else:
        report_results(benchmark.run(), report)


def register(bench: typer.Typer) -> None:
    bench.command("compressors")(compressors)
