"""What `sentprune features` shows."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from sentprune.benchmarks.report import Cell, ResultColumn, ResultTable
from sentprune.errors import SentpruneError
from sentprune.features.registry import all_features, get_feature
from sentprune.features.sets import PAPER_FEATURES
from sentprune.roles.labeller import label_roles
from sentprune.syntax.candidates import candidates
from sentprune.syntax.conllu import read_conllu
from sentprune.syntax.parser import DEFAULT_PARSER, MAX_SENTENCE_CHARS, language_of, load_parser
from sentprune.syntax.sentence import Sentence

_CANDIDATES_SIDE_BY_SIDE = 8


def parse(given: str, parser: str | None, encoding: str | None) -> list[Sentence]:
    if given.lower().endswith(".conllu"):
        language = language_of(parser or DEFAULT_PARSER)
        return list(read_conllu(Path(given), language, encoding=encoding))
    if len(given) > MAX_SENTENCE_CHARS:
        raise SentpruneError(f"That is over {MAX_SENTENCE_CHARS} characters. Give one sentence.")
    return load_parser(parser or DEFAULT_PARSER).parse([given])


def catalogue() -> ResultTable:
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


def candidate_values(trees: Iterable[Sentence], names: Sequence[str]) -> ResultTable:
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


def for_reading(tree: Sentence, names: Sequence[str]) -> list[ResultTable]:
    """A row a candidate would be 30 columns wide, so values are shown a column a candidate."""
    values = candidate_values([tree], names)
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
    found = roles(tree)
    return [*tables, found] if found.rows else tables


def roles(tree: Sentence) -> ResultTable:
    rows = [
        (tree[frame.predicate].text, argument.role, tree[argument.head].text)
        for frame in label_roles(tree)
        for argument in frame.arguments
    ]
    columns = [ResultColumn("predicate"), ResultColumn("role"), ResultColumn("argument")]
    return ResultTable("Semantic roles", columns, rows)
