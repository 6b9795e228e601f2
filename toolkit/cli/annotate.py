"""`sentprune label` and `sentprune rate`: the two steps that need people."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.bench_options import Format, Out
from sentprune.cli.options import (
    Encoding,
    ParserName,
    Plugins,
    Seed,
    command_group,
    split_names,
    split_runs,
)
from sentprune.errors import SentpruneError, warn

# A browser keeps about 5 MB for a page; nobody answers for more sentences than this anyway.
MAX_SENTENCES = 2000


def register(app: typer.Typer) -> None:
    label = command_group("Have people label your own sentences, to train on.")
    label.command("new")(label_new)
    label.command("merge")(label_merge)
    rate = command_group("Have people rate compressions, blind.")
    rate.command("new")(rate_new)
    rate.command("report")(rate_report)
    app.add_typer(label, name="label")
    app.add_typer(rate, name="rate")


def label_new(
    file: Annotated[Path, typer.Argument(help="A document, in any format that compress reads.")],
    page: Annotated[Path, typer.Option("-o", "--output", metavar="PAGE", help="The HTML file.")],
    sentences: Annotated[
        int, typer.Option(min=1, max=MAX_SENTENCES, help="Draw this many if there are more.")
    ] = 100,
    lines: Annotated[bool, typer.Option("--lines", help="Each line is one sentence.")] = False,
    input_format: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="As for compress; by default the suffix.")
    ] = None,
    field: Annotated[str | None, typer.Option(help="The text field of JSON Lines or CSV.")] = None,
    encoding: Encoding = None,
    parser: ParserName = None,
    seed: Seed = 0,
) -> None:
    """Write a page that asks, for each candidate, whether it can be removed.

    Example: sentprune label new articles.txt -o page.html
    """
    from sentprune.annotation.label_page import draw_sentences, write_label_page
    from sentprune.documents import ReadOptions, open_document
    from sentprune.documents.language import is_foreign
    from sentprune.storage.files import check_writable
    from sentprune.syntax.parser import DEFAULT_PARSER, language_of

    if not _is_html(page):
        raise SentpruneError(f"Browsers will not open {page} as a page. End its name in .html.")
    check_writable(page)
    parser = parser or DEFAULT_PARSER
    language = language_of(parser)
    options = ReadOptions("lines" if lines else input_format, encoding, field)
    with open_document(file, options, language) as document:
        passages = (passage for block in document.blocks for passage in block.passages)
        drawn, is_sample = draw_sentences(passages, sentences, parser, seed)
    if not drawn:
        raise SentpruneError(f"{file} has no sentence with words to remove. Give running prose.")
    if is_foreign(" ".join(sentence.text for sentence in drawn[:50]), language):
        warn(f"{file} does not seem to be in the language of {parser}. Give --parser.")
    questions = write_label_page(page, drawn, parser)
    sample = " drawn at random" if is_sample else ""
    print(
        f"Wrote {page}: {questions} questions on {len(drawn)} sentences{sample}. Send a copy to "
        f"each annotator and keep one.\nThen: sentprune label merge {page} ANSWERS.csv ... "
        "-o labels.json",
        file=sys.stderr,
    )


def label_merge(
    files: Annotated[list[Path], typer.Argument(help="The page, and the CSV files saved from it.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="The data set to write (JSON).")
    ],
    output_format: Format = "table",
    encoding: Encoding = None,
) -> None:
    """Join annotators' answers by majority into a data set, and report their agreement.

    Example: sentprune label merge page.html page-Ann.csv page-Bo.csv -o labels.json
    """
    from sentprune.annotation.label_merge import merge_labels
    from sentprune.benchmarks.annotation import agreement_table
    from sentprune.benchmarks.report import check_format, render

    check_format(output_format)
    _refuse_to_replace(output, files)
    labelled, votes = merge_labels(files, encoding=encoding)
    _refuse_to_replace(output, [each.page for each in votes])
    labelled.write(output)
    print(render([agreement_table(votes)], output_format), end="")
    print(f"Wrote {output}, for sentprune bench classifiers or sentprune train.", file=sys.stderr)


def rate_new(
    file: Annotated[Path, typer.Argument(help="The original sentences, one a line.")],
    folder: Annotated[
        Path, typer.Option("-o", "--output", metavar="FOLDER", help="For the pages and the key.")
    ],
    outputs: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NAME=]FILE", help="A system's compressions, one a line. Repeatable."
        ),
    ] = None,
    models: Annotated[str | None, typer.Option(metavar="a,b", help="Models to run.")] = None,
    runs: Annotated[str, typer.Option(metavar="1,2,4", help="Runs of each model.")] = "1",
    raters: Annotated[int, typer.Option(min=2, max=1000, help="Each gets one page.")] = 2,
    guards: Annotated[bool, typer.Option(help="As for compress.")] = True,
    encoding: Encoding = None,
    plugins: Plugins = None,
    seed: Seed = 0,
) -> None:
    """Write blind, shuffled pages that give each compression to two raters.

    Example: sentprune rate new sentences.txt --models subtree,gentle -o study
    """
    from sentprune.annotation.study import KEY_NAME, Study
    from sentprune.annotation.systems import gather_systems

    sentences, systems = gather_systems(
        file,
        outputs or [],
        split_names(models),
        split_runs(runs),
        plugins=plugins or (),
        guards=guards,
        encoding=encoding,
    )
    study = Study.design(sentences, systems, raters, seed)
    pages = study.write(folder)
    print(
        f"Wrote {pages[0]} to {pages[-1].name}, with up to {max(map(len, study.pages))} pairs "
        f"each. Send one page to each rater. Keep {KEY_NAME} to yourself: it names the systems.\n"
        f"Then: sentprune rate report {folder} ANSWERS.csv ...",
        file=sys.stderr,
    )


def rate_report(
    files: Annotated[
        list[Path], typer.Argument(help="The study's folder, and any CSV files that lie elsewhere.")
    ],
    output_format: Format = "table",
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="Write here; a name in .html gets the page."
        ),
    ] = None,
    out: Out = None,
    encoding: Encoding = None,
) -> None:
    """Report each system's mean ratings, with intervals, ratio and paired significance.

    Example: sentprune rate report study -o report.html
    """
    from sentprune.annotation.page import batch_of
    from sentprune.annotation.ratings import collect_ratings
    from sentprune.benchmarks.annotation import rating_report
    from sentprune.benchmarks.report import check_format, render
    from sentprune.storage.files import open_output

    check_format(output_format)
    ratings = collect_ratings(files, encoding=encoding)
    report = rating_report(ratings)
    _refuse_to_replace(output, ratings.files)
    if output and output.is_file() and batch_of(output):
        raise SentpruneError(f"{output} is a page or a key that answers need. Give another name.")
    if out:
        for stem in report.parts:
            _refuse_to_replace(out / f"{stem}.csv", ratings.files)
        report.save(out)
    with open_output(output) as file:
        if output and _is_html(output):
            file.write(report.html())
        else:
            file.write(render([*report.findings, *report.tables], output_format))


def _is_html(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def _refuse_to_replace(output: Path | None, inputs: list[Path]) -> None:
    if output and output.resolve() in {path.resolve() for path in inputs}:
        raise SentpruneError(f"{output} is one of the inputs. Write somewhere else.")
