"""Scoring any system's outputs against one set of references."""

import re
from collections.abc import Iterable, Sequence
from statistics import fmean

from sentprune.benchmarks.compressors.systems import System
from sentprune.datasets.pairs import Pair
from sentprune.metrics import structure
from sentprune.metrics.bootstrap import Tally
from sentprune.metrics.words import size, word_f1
from sentprune.progress import track
from sentprune.roles.labeller import LANGUAGE, label_roles
from sentprune.syntax.normalise import normalise
from sentprune.syntax.parser import MAX_SENTENCE_CHARS, Parser

HEADINGS = {"f1": "word F1", "f1_dep": "F1-Dep", "f1_srl": "F1-SRL"}
Scores = dict[str, Tally]
"""`ratio`, `token_rate`, and those of `HEADINGS` that apply."""
Relations = dict[str, frozenset[structure.Relation]]

_BATCH = 256
_TOKEN = re.compile(r"\w+(?:[-.,]\w+)*|'\w+|--|\S")


class ReferenceScorer:
    """Without a parser it leaves out F1-Dep and F1-SRL; outside English, F1-SRL."""

    def __init__(self, pairs: Sequence[Pair], parser: Parser | None) -> None:
        self.pairs, self.parser = pairs, parser
        self.texts = [pair.text for pair in pairs]
        self._relations: dict[str, Relations] = {}
        self.measures = ["f1"]
        if parser:
            self.measures += ["f1_dep", "f1_srl"] if parser.language == LANGUAGE else ["f1_dep"]

    def score(self, system: System) -> Scores:
        references = [pair.references for pair in self.pairs]
        if system.references is not None:
            references = [(reference,) for reference in system.references]
        rows = list(zip(system.outputs, references, strict=True))
        scores = self._lengths([(output,) for output in system.outputs])
        scores["f1"] = Tally.of((fmean(word_f1(o, r) for r in wanted), 1) for o, wanted in rows)
        self._analyse(text for output, wanted in rows for text in (output, *wanted))
        known = self._relations
        for measure in self.measures[1:]:
            scores[measure] = Tally.of(
                structure.overlap(known[output][measure], [known[r][measure] for r in wanted])
                for output, wanted in rows
            )
        return scores

    def score_references(self) -> Scores:
        """Their lengths only."""
        return self._lengths([pair.references for pair in self.pairs])

    def _lengths(self, versions: Sequence[Sequence[str]]) -> Scores:
        rows = list(zip(versions, self.texts, strict=True))
        return {
            "ratio": Tally.of((fmean(map(size, made)), size(text)) for made, text in rows),
            "token_rate": Tally.of(
                (fmean(map(_tokens, made)) / max(1, _tokens(text)), 1) for made, text in rows
            ),
        }

    def _analyse(self, texts: Iterable[str]) -> None:
        if not self.parser:
            return
        new = [text for text in dict.fromkeys(texts) if text not in self._relations]
        for first in track(range(0, len(new), _BATCH), "Parsing compressions", "batches"):
            batch = new[first : first + _BATCH]
            trees = self.parser.parse([text[:MAX_SENTENCE_CHARS] for text in batch], entities=False)
            for text, tree in zip(batch, trees, strict=True):
                self._relations[text] = {
                    "f1_dep": structure.dependencies(tree),
                    "f1_srl": structure.roles(tree, label_roles(tree)),
                }


def _tokens(text: str) -> int:
    """Words and marks, counted alike in tokenised and in raw text."""
    return len(_TOKEN.findall(normalise(text).text))
