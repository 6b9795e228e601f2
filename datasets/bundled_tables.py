"""The bundled tables: each has as many Y and N candidates as the subtree paper had."""

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sentprune.datasets import graded
from sentprune.datasets.candidate_table import candidate_table
from sentprune.datasets.corpora import BUNDLED, CORPORA, load_pairs
from sentprune.datasets.examples import make_examples
from sentprune.datasets.labelled import LabelledSentence, LabelledSet, label_by_majority
from sentprune.datasets.table import Table
from sentprune.datasets.table_files import load_table_file
from sentprune.features.sets import COST_FEATURES, PAPER_FEATURES
from sentprune.syntax.parser import DEFAULT_PARSER

DEFAULT_TABLE = "default"
_REMOVED, _KEPT = 690, 804
_SEED = 1


@dataclass(frozen=True)
class BundledTable:
    name: str
    description: str
    credit: str
    features: Sequence[str]
    """Those that the file holds."""
    label: Callable[[str, Collection[str] | None], Sequence[LabelledSentence]]
    """From a parser's name to the corpus's labelled sentences: all, or those with the given ids."""

    def build(self, features: Sequence[str] = (), parser: str = DEFAULT_PARSER) -> Table:
        """Draw whole sentences until they hold enough Y, then the N from the same sentences."""
        generator, corpus = random.Random(_SEED), list(self.label(parser, None))
        generator.shuffle(corpus)
        drawn: list[LabelledSentence] = []
        rows: dict[bool, list[tuple[str, tuple[int, ...]]]] = {True: [], False: []}
        for labelled in corpus:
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
        return candidate_table(self.name, LabelledSet(parser, sentences), features or self.features)

    def load(self, features: Sequence[str]) -> Table:
        """The bundled rows. Features that the file lacks are computed from the corpus."""
        table = replace(load_table_file(BUNDLED / f"{self.name}.arff"), name=self.name)
        if missing := [name for name in features if name not in self.features]:
            extra = candidate_table(self.name, self._sentences_of(table), missing)
            values = np.hstack([table.values, extra.values])
            table = replace(table, attributes=table.attributes + extra.attributes, values=values)
        return table.with_attributes(features)

    def _sentences_of(self, table: Table) -> LabelledSet:
        labels: dict[str, dict[tuple[int, ...], bool]] = {}
        for row, label in zip(table.candidates or (), table.labels, strict=True):
            labels.setdefault(row.sentence, {})[row.tokens] = bool(label)
        trees = {each.id: each.sentence for each in self.label(table.parser, labels)}
        sentences = [LabelledSentence(name, trees[name], labels[name]) for name in labels]
        return LabelledSet(table.parser, sentences)


def _broadcast(parser: str, ids: Collection[str] | None) -> list[LabelledSentence]:
    pairs = [pair for pair in load_pairs("broadcast", "train") if ids is None or pair.id in ids]
    return [label_by_majority(example) for example in make_examples(pairs, parser)]


def _graded(parser: str, ids: Collection[str] | None) -> Sequence[LabelledSentence]:
    marks = graded.unseen(graded.read_graded("train"))
    wanted = {name: marked for name, marked in marks.items() if ids is None or name in ids}
    return graded.label_marks(wanted, parser, spans=False).sentences


BUNDLED_TABLES = {
    table.name: table
    for table in (
        BundledTable(
            DEFAULT_TABLE,
            "1,494 candidates from broadcast, as feature values: did editors delete it?",
            CORPORA["broadcast"].credit,
            PAPER_FEATURES,
            _broadcast,
        ),
        BundledTable(
            graded.NAME,
            "1,494 candidates from eight genres, as feature values: can it go without harm?",
            "model-labelled",
            PAPER_FEATURES + COST_FEATURES,
            _graded,
        ),
    )
}
