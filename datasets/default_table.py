"""The bundled table: as many Y and N candidates as the paper had, from the broadcast corpus."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sentprune.datasets.candidate_table import candidate_table
from sentprune.datasets.corpora import BUNDLED, load_pairs
from sentprune.datasets.examples import make_examples
from sentprune.datasets.labelled import LabelledSentence, LabelledSet, label_by_majority
from sentprune.datasets.table import Table
from sentprune.datasets.table_files import read_table
from sentprune.features.sets import PAPER_FEATURES
from sentprune.syntax.parser import DEFAULT_PARSER

NAME = "default"
_CORPUS = "broadcast"
_REMOVED, _KEPT = 690, 804
_SEED = 1


def build_default_table(
    features: Sequence[str] = PAPER_FEATURES, parser: str = DEFAULT_PARSER
) -> Table:
    """Draw whole sentences until they hold enough Y, then draw the N from the same sentences."""
    generator = random.Random(_SEED)
    examples = make_examples(load_pairs(_CORPUS, "train"), parser)
    generator.shuffle(examples)
    drawn: list[LabelledSentence] = []
    rows: dict[bool, list[tuple[str, tuple[int, ...]]]] = {True: [], False: []}
    for labelled in map(label_by_majority, examples):
        if len(rows[True]) >= _REMOVED:
            break
        drawn.append(labelled)
        for indices, label in labelled.labels.items():
            rows[label].append((labelled.id, indices))
    chosen = {*rows[True][:_REMOVED], *generator.sample(rows[False], _KEPT)}
    sentences = [
        replace(each, labels={i: y for i, y in each.labels.items() if (each.id, i) in chosen})
        for each in drawn
    ]
    return candidate_table(NAME, LabelledSet(parser, sentences), features)


def load_default_table(features: Sequence[str]) -> Table:
    """The bundled rows. Features that the file lacks are computed from the corpus."""
    table = replace(read_table(BUNDLED / "default.arff"), name=NAME)
    missing = [name for name in features if name not in PAPER_FEATURES]
    if missing:
        extra = candidate_table(NAME, _labelled_sentences(table), missing)
        values = np.hstack([table.values, extra.values])
        table = replace(table, attributes=table.attributes + extra.attributes, values=values)
    return table.with_attributes(features)


def _labelled_sentences(table: Table) -> LabelledSet:
    labels: dict[str, dict[tuple[int, ...], bool]] = {}
    for row, label in zip(table.candidates or (), table.labels, strict=True):
        labels.setdefault(row.sentence, {})[row.tokens] = bool(label)
    pairs = {pair.id: pair for pair in load_pairs(_CORPUS, "train")}
    examples = make_examples([pairs[name] for name in labels], table.parser)
    sentences = [LabelledSentence(e.pair.id, e.sentence, labels[e.pair.id]) for e in examples]
    return LabelledSet(table.parser, sentences)
