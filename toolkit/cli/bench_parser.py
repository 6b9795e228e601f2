"""`sentprune bench parser`."""

from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.bench_options import Format
from sentprune.cli.options import Encoding, ParserName


def register(bench: typer.Typer) -> None:
    bench.command("parser")(score_parser)


def score_parser(
    treebank: Annotated[Path, typer.Argument(help="Gold trees in CoNLL-U.")],
    brackets: Annotated[
        Path | None, typer.Option(help="A PropBank file whose gold brackets check phrase_type.")
    ] = None,
    parser: ParserName = None,
    encoding: Encoding = None,
    output_format: Format = "table",
) -> None:
    """Score a parser's trees, after conversion to Universal Dependencies, against gold ones.

    Example: sentprune bench parser en_pud-ud-test.conllu --parser spacy:en_core_web_md
    """
    from sentprune.benchmarks.parsing import attachment_scores, phrase_type_agreement
    from sentprune.benchmarks.report import (
        ResultColumn,
        ResultTable,
        check_format,
        render,
        signature,
    )
    from sentprune.datasets.propbank import read_propbank
    from sentprune.syntax.conllu import read_conllu
    from sentprune.syntax.parser import DEFAULT_PARSER, load_parser

    check_format(output_format)
    loaded = load_parser(parser or DEFAULT_PARSER)
    gold = list(read_conllu(treebank, loaded.language, encoding=encoding))
    scores = attachment_scores(gold, loaded)
    if brackets:
        scores["phrase_type"] = phrase_type_agreement(r.sentence for r in read_propbank(brackets))
    signed = signature(data=treebank.name, brackets=brackets and brackets.name, parser=loaded.name)
    table = ResultTable(
        "Parser", [*map(ResultColumn, scores)], [[*scores.values()]], signature=signed
    )
    print(render([table], output_format), end="")
