"""What DATA on a command line means: the bundled table, a corpus, or a file of any known kind."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from sentprune.datasets import default_table, labelled
from sentprune.datasets.candidate_table import candidate_table
from sentprune.datasets.corpora import CORPORA, load_pairs, parser_for
from sentprune.datasets.examples import make_examples
from sentprune.datasets.labelled import LabelledSet, label_by_majority
from sentprune.datasets.pair_files import looks_like_pairs
from sentprune.datasets.pairs import Pair
from sentprune.datasets.table import Table
from sentprune.datasets.table_files import looks_like_arff, read_table
from sentprune.errors import SentpruneError, unknown_name
from sentprune.features.sets import PAPER_FEATURES, expand
from sentprune.storage.files import open_text

_HEAD_CHARS = 1 << 16


def kind_of(data: str) -> Literal["default", "pairs", "labels", "table"]:
    path = Path(data)
    if data == default_table.NAME:
        return "default"
    if data in CORPORA or ("+" in data and not path.exists()):
        return "pairs"
    if not path.exists() and not path.suffix:
        raise unknown_name("data", data, (default_table.NAME, *CORPORA), "give the path of a file")
    with open_text(path) as file:
        head = file.read(_HEAD_CHARS)
    if head.lstrip().startswith("{") and f'"{labelled.FORMAT}"' in head[:200]:
        return "labels"
    return "pairs" if not looks_like_arff(head) and looks_like_pairs(head) else "table"


def label_pairs(pairs: Sequence[Pair], parser: str) -> LabelledSet:
    return LabelledSet(parser, [label_by_majority(each) for each in make_examples(pairs, parser)])


def load_table(
    data: str | None,
    *,
    features: Sequence[str] = (),
    parser: str | None = None,
    target: str | None = None,
    group: str | None = None,
    split: str | None = None,
    default_features: Sequence[str] = PAPER_FEATURES,
) -> Table:
    """The table for `data`. A corpus gives its train split, and a file of pairs all its rows."""
    data = data or default_table.NAME
    kind = kind_of(data)
    if kind == "table" or (target and Path(data).is_file()):
        table = read_table(Path(data), target, group)
        wanted = expand(features) if features and table.candidates else features
        return table.with_attributes(wanted) if wanted else table
    if target or group:
        raise SentpruneError(f"{data} has its own labels and groups. Drop --target and --group.")
    names = expand(features, default_features)
    if kind == "labels":
        return candidate_table(Path(data).name, LabelledSet.read(Path(data)), names)
    if kind == "default":
        if parser and parser != parser_for(data):
            return default_table.build_default_table(names, parser)
        return default_table.load_default_table(names)
    is_file = data == "sample" or Path(data).is_file()
    pairs = load_pairs(data, split or ("all" if is_file else "train"))
    return candidate_table(Path(data).name, label_pairs(pairs, parser or parser_for(data)), names)
