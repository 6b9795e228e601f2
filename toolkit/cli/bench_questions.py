"""`sentprune bench questions`."""

import importlib.util
from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.bench_options import Format, Out
from sentprune.cli.options import Encoding, split_names, split_ratios
from sentprune.errors import warn


def questions(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="JSON Lines of question, answers and passages; else the question set's --split.",
        ),
    ] = None,
    *,
    split: Annotated[str, typer.Option(metavar="dev|test", help="Of the question set.")] = "test",
    ratio: Annotated[
        str, typer.Option(metavar="0.1,0.2", help="Rows for each target ratio.")
    ] = "0.1,0.2",
    systems: Annotated[
        str | None,
        typer.Option(
            metavar="A,B", help="Only these of query, cross-encoder, bm25, total, first, llmlingua."
        ),
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
    llmlingua_limit: Annotated[
        int | None, typer.Option(min=1, help="Give LLMLingua-2, which is slow, only so many.")
    ] = None,
    model: Annotated[str, typer.Option(metavar="NAME|PATH", help="Our model.")] = "subtree",
    ranker: Annotated[
        str | None, typer.Option(metavar="NAME|FOLDER", help="Another cross-encoder.")
    ] = None,
    encoding: Encoding = None,
    output_format: Format = "table",
    out: Out = None,
) -> None:
    """Measure how often a question's answer survives compression, beside five other systems.

    Example: sentprune bench questions retrieved.jsonl --systems query,bm25 --ratio 0.2
    """
    from sentprune.benchmarks.compressors.questions import SYSTEMS, report_trials, run_trials
    from sentprune.benchmarks.report import Report, signature
    from sentprune.compressors.pipeline import Pipeline
    from sentprune.compressors.whole.ranker import DEFAULT_RANKER, CrossEncoderRanker
    from sentprune.datasets.questions import questions_file, read_questions

    report = Report(output_format, out)
    ratios = split_ratios(ratio) or [0.1, 0.2]
    path, ranker = file or questions_file(split), ranker or DEFAULT_RANKER
    asked = read_questions(path, encoding=encoding)[:limit]
    names = split_names(systems) or list(SYSTEMS)
    if not systems and importlib.util.find_spec("llmlingua") is None:
        warn('LLMLingua-2 is left out. To include it, run: pip install ".[llmlingua]"')
        names.remove("llmlingua")
    trials = run_trials(
        asked,
        names,
        ratios,
        Pipeline.load(model),
        CrossEncoderRanker(ranker),
        llmlingua_limit=llmlingua_limit,
    )
    settings = signature(data=path.name, questions=len(asked), model=model, ranker=ranker)
    report_trials(trials, report, settings)


def register(bench: typer.Typer) -> None:
    bench.command("questions")(questions)
