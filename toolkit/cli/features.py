"""`sentprune features`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentprune.cli.bench_options import Format
from sentprune.cli.options import Encoding, ParserName, Plugins, split_names
from sentprune.errors import SentpruneError

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from sentprune.benchmarks.report import Cell, ResultTable
    from sentprune.syntax.sentence import Sentence

_CANDIDATES_SIDE_BY_SIDE = 8


def register(app: typer.Typer) -> None:
    app.command()(features)


def features(
    sentence: Annotated[
        str | None, typer.Argument(help="A sentence, or a CoNLL-U file, to show the candidates of.")
    ] = None,
    *,
    text: Annotated[str | None, typer.Option(help="The same as SENTENCE.")] = None,
    names: Annotated[
        str | None,
        typer.Option(
            "--features", help="Names, or the sets paper (the default), six and extended."
        ),
    ] = None,
    parser: ParserName = None,
    plugins: Plugins = None,
    encoding: Encoding = None,
    output_format: Format = "table",
) -> None:
    """List the features, or show a sentence's candidates with their values and its roles.

    Example: sentprune features "The mill closed on Friday." --features six
    """
    from sentprune.benchmarks.report import check_format, render
    from sentprune.features.sets import expand
    from sentprune.storage.plugins import load_plugins

    check_format(output_format)
    load_plugins(plugins or ())
    given = text if sentence is None else sentence
    if given is None:
        tables = [_catalogue()]
    else:
        chosen, trees = expand(split_names(names)), _trees(given, parser, encoding)
        if output_format in ("csv", "json"):
            tables = [_values(trees, chosen)]
        else:
            tables = [table for tree in trees for table in _for_reading(tree, chosen)]
        if output_format == "json":
            tables += [_roles(tree) for tree in trees]
    print(render(tables, output_format), end="")


def _trees(given: str, parser: str | None, encoding: str | None) -> list["Sentence"]:
    from sentprune.syntax.conllu import read_conllu
    from sentprune.syntax.parser import DEFAULT_PARSER, MAX_SENTENCE_CHARS, language_of, load_parser

    if given.lower().endswith(".conllu"):
        language = language_of(parser or DEFAULT_PARSER)
        return list(read_conllu(Path(given), language, encoding=encoding))
    if len(given) > MAX_SENTENCE_CHARS:
        raise SentpruneError(f"That is over {MAX_SENTENCE_CHARS} characters. Give one sentence.")
    return load_parser(parser or DEFAULT_PARSER).parse([given])


def _catalogue() -> "ResultTable":
    from sentprune.benchmarks.report import ResultColumn, ResultTable
    from sentprune.features.registry import all_features
    from sentprune.features.sets import PAPER_FEATURES

    order = {name: position for position, name in enumerate(PAPER_FEATURES)}
    rows = [
        (
            f.name,
            f.group,
            f.kind,
            "paper" if f.name in order else "plugin" if f.is_plugin else "extra",
            f.description,
        )
        for f in sorted(all_features(), key=lambda f: order.get(f.name, len(order)))
    ]
    headings = ("feature", "group", "kind", "from", "description")
    return ResultTable("Features", [ResultColumn(heading) for heading in headings], rows)


def _values(trees: "Iterable[Sentence]", names: "Sequence[str]") -> "ResultTable":
    from sentprune.benchmarks.report import ResultColumn, ResultTable
    from sentprune.features.registry import get_feature
    from sentprune.syntax.candidates import candidates

    rows: list[Sequence[Cell]] = []
    for number, tree in enumerate(trees, 1):
        found = candidates(tree)
        columns = [
            [
                str(v).lower() if f.kind == "boolean" and v is not None else v
                for v in f.values(found)
            ]
            for f in map(get_feature, names)
        ]
        rows += [
            (number, each.text, each.kind, each[0].start, each[-1].end, *values)
            for each, *values in zip(found, *columns, strict=True)
        ]
    keys = ("sentence", "candidate", "kind", "first_char", "end_char", *names)
    return ResultTable("Candidates", [ResultColumn(key, spec=".3g") for key in keys], rows)


def _for_reading(tree: "Sentence", names: "Sequence[str]") -> list["ResultTable"]:
    """A row a candidate would be 30 columns wide, so values are shown a column a candidate."""
    from sentprune.benchmarks.report import ResultColumn, ResultTable

    values = _values([tree], names)
    listed = [(number, row[2], row[1]) for number, row in enumerate(values.rows, 1)]
    tables = [
        ResultTable(
            tree.text, [ResultColumn("#"), ResultColumn("kind"), ResultColumn("candidate")], listed
        )
    ]
    for first in range(0, len(listed), _CANDIDATES_SIDE_BY_SIDE):
        shown = list(values.shown_rows.values())[first : first + _CANDIDATES_SIDE_BY_SIDE]
        columns = [
            ResultColumn("feature"),
            *(ResultColumn(str(first + i + 1)) for i in range(len(shown))),
        ]
        rows = list(zip(names, *(row[-len(names) :] for row in shown), strict=True))
        tables.append(ResultTable("Values", columns, rows))
    roles = _roles(tree)
    return [*tables, roles] if roles.rows else tables


def _roles(tree: "Sentence") -> "ResultTable":
    from sentprune.benchmarks.report import ResultColumn, ResultTable
    from sentprune.roles.labeller import label_roles

    rows = [
        (tree[frame.predicate].text, argument.role, tree[argument.head].text)
        for frame in label_roles(tree)
        for argument in frame.arguments
    ]
    columns = [ResultColumn("predicate"), ResultColumn("role"), ResultColumn("argument")]
    return ResultTable("Semantic roles", columns, rows)
