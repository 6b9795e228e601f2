"""What DATA on a command line means: a bundled table, a corpus, or a file of any known kind."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from sentprune.datasets import graded, labelled
from sentprune.datasets.bundled_tables import BUNDLED_TABLES, DEFAULT_TABLE
from sentprune.datasets.candidate_table import candidate_table
from sentprune.datasets.corpora import CORPORA, load_pairs, parser_for
from sentprune.datasets.examples import make_examples
from sentprune.datasets.labelled import LabelledSet, label_by_majority
from sentprune.datasets.pair_files import looks_like_pairs
from sentprune.datasets.pairs import Pair
from sentprune.datasets.table import Table
from sentprune.datasets.table_files import load_table_file
from sentprune.encoder.marks import looks_like_marks, read_marks
from sentprune.errors import SentpruneError, unknown_name
from sentprune.features.sets import COST_FEATURES, PAPER_FEATURES, expand
from sentprune.storage.files import open_text

_HEAD_CHARS = 1 << 16


def kind_of(
    data: str, *, encoding: str | None = None
) -> Literal["bundled", "pairs", "labels", "marks", "table"]:
    path = Path(data)
    if data in BUNDLED_TABLES:
        return "bundled"
    if data in CORPORA or ("+" in data and not path.exists()):
        return "pairs"
    if not path.exists() and not path.suffix:
        raise unknown_name("data", data, (*BUNDLED_TABLES, *CORPORA), "give the path of a file")
    with open_text(path, encoding) as file:
        head = file.read(_HEAD_CHARS)
    if head.lstrip().startswith("{") and f'"{labelled.FORMAT}"' in head[:200]:
        return "labels"
    if looks_like_marks(head):
        return "marks"
    return "pairs" if looks_like_pairs(head) else "table"


def is_table_file(data: str, *, target: str | None, header: bool, encoding: str | None) -> bool:
    """Two columns of phrases are taken for pairs, unless an option for tables says otherwise."""
    if (target or not header) and Path(data).is_file():
        return True
    return kind_of(data, encoding=encoding) == "table"


def label_pairs(pairs: Sequence[Pair], parser: str) -> LabelledSet:
    return LabelledSet(parser, [label_by_majority(each) for each in make_examples(pairs, parser)])


def load_table(
    data: str | os.PathLike[str] | None = None,
    *,
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
    target: str | None = None,
    group: str | None = None,
    header: bool = True,
    encoding: str | None = None,
    parser: str | None = None,
    split: str | None = None,
    default_features: Sequence[str] = PAPER_FEATURES,
) -> Table:
    """Load a labelled table as the arrays that classifiers take.

    Parameters
    ----------
    data
        "default" or "graded" for a bundled table, the name of a corpus, or the path of a CSV or
        ARFF table, of pairs, of labels or of marked sentences.
    features
        The columns to use. By default all but identifiers and free text, which a warning names.
    ignore
        Columns to leave out.
    target
        The column of the class, by default the last.
    group
        A column whose equal values keep their rows in one fold.
    header, encoding
        As for `sentprune.read_table`.
    parser, split, default_features
        For text: its parser, the part of it (by default a corpus's train split, or a whole file),
        and the features to compute where `features` names none.

    Returns
    -------
    Table
        With `values`, `labels`, `attributes`, `classes` and `cardinalities`.

    Examples
    --------
    >>> table = load_table("default")
    >>> table.values.shape, table.classes
    ((1494, 25), ('N', 'Y'))
    """
    data = os.fspath(data or DEFAULT_TABLE)
    if is_table_file(data, target=target, header=header, encoding=encoding):
        return load_table_file(
            Path(data),
            target=target,
            group=group,
            features=features,
            ignore=ignore,
            header=header,
            encoding=encoding,
        )
    if target or group:
        raise SentpruneError(f"{data} has its own labels and groups. Drop --target and --group.")
    ignored = expand(ignore) if ignore else ()
    names = [name for name in expand(features, default_features) if name not in ignored]
    if not names:
        raise SentpruneError(f"No feature of {data} is left. Ignore fewer.")
    if (kind := kind_of(data, encoding=encoding)) == "labels":
        return candidate_table(Path(data).name, LabelledSet.read(Path(data)), names)
    if kind == "marks":
        marks = graded.unseen(read_marks(Path(data), encoding))
        spans = not set(names).isdisjoint(COST_FEATURES)
        sentences = graded.label_marks(marks, parser or parser_for(data), spans=spans)
        return candidate_table(Path(data).name, sentences, names)
    if kind == "bundled":
        if parser and parser != parser_for(data):
            return BUNDLED_TABLES[data].build(names, parser)
        return BUNDLED_TABLES[data].load(names)
    is_file = data == "sample" or Path(data).is_file()
    pairs = load_pairs(data, split or ("all" if is_file else "train"), encoding=encoding)
    return candidate_table(Path(data).name, label_pairs(pairs, parser or parser_for(data)), names)


def load_test_table(
    data: str | os.PathLike[str], like: Table, *, header: bool = True, encoding: str | None = None
) -> Table:
    """A test set with the attributes and class numbers of `like`. A corpus gives its test split."""
    from sentprune.datasets.frames import encode
    from sentprune.datasets.held_out import read_test_table

    data = os.fspath(data)
    if like.candidates is None or kind_of(data, encoding=encoding) == "table":
        return read_test_table(Path(data), like, header=header, encoding=encoding)
    table = load_table(
        data,
        features=[attribute.name for attribute in like.attributes],
        parser=like.parser,
        split="test" if data in CORPORA else None,
        encoding=encoding,
    )
    return replace(table, attributes=like.attributes, values=encode(table.values, like.attributes))
