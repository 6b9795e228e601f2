"""Graded marks as labels: a candidate is Y if it is padding or detail."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from sentprune.datasets.labelled import LabelledSentence, LabelledSet
from sentprune.encoder.marks import Grade, Marked, read_marks
from sentprune.errors import SentpruneError
from sentprune.syntax.candidates import Candidate, candidates
from sentprune.syntax.parser import MAX_SENTENCE_CHARS, load_parser
from sentprune.syntax.sentence import Sentence

NAME = "graded"


def read_graded(split: str) -> list[Marked]:
    """A split of the graded corpus, which has no public download."""
    path = Path(os.environ.get("SENTPRUNE_DATA", ""), NAME, f"{split}.jsonl")
    if not path.is_file():
        raise SentpruneError(
            f"This needs the marked sentences of {NAME}/{split}.jsonl, which cannot be downloaded. "
            "Set SENTPRUNE_DATA to the folder that holds them, or name a file of your own marks."
        )
    return read_marks(path)


class MarkedSentence(LabelledSentence):
    """Its labels also cover the spans that the cost encoder proposes."""

    def candidates(self) -> list[Candidate]:
        return candidates_with_spans(self.sentence)


def candidates_with_spans(sentence: Sentence) -> list[Candidate]:
    from sentprune.encoder.costs import costs_of

    costs = costs_of(sentence)
    return candidates(sentence, costs.likely_phrases() if costs else ())


def unseen(marks: Sequence[Marked]) -> dict[str, Marked]:
    """By number, the sentences whose costs the shipped encoder has not memorised."""
    from sentprune.encoder.costs import shipped_encoder

    return {
        str(number): marked
        for number, marked in enumerate(marks, 1)
        if len(marked.text) <= MAX_SENTENCE_CHARS and not shipped_encoder().has_learnt(marked.text)
    }


def label_marks(marks: Mapping[str, Marked], parser: str, *, spans: bool) -> LabelledSet:
    """Every candidate of the parsed `marks`, with or without the encoder's `spans`."""
    if not marks:
        raise SentpruneError("The cost encoder has memorised all these sentences. Mark new ones.")
    trees = load_parser(parser).parse([marked.text for marked in marks.values()])
    kind = MarkedSentence if spans else LabelledSentence
    sentences = []
    for (name, marked), tree in zip(marks.items(), trees, strict=True):
        spare = _spare_phrases(marked, tree)
        labels = {
            each.indices: _is_made_of(each, spare) for each in kind(name, tree, {}).candidates()
        }
        sentences.append(kind(name, tree, labels))
    return LabelledSet(parser, sentences)


def _spare_phrases(marked: Marked, sentence: Sentence) -> list[set[int]]:
    return [
        {t.index for t in sentence if phrase.start <= t.start < phrase.end and not t.is_punct}
        for phrase in marked.phrases
        if phrase.grade <= Grade.DETAIL
    ]


def _is_made_of(candidate: Candidate, phrases: Sequence[set[int]]) -> bool:
    words = {token.index for token in candidate if not token.is_punct}
    return words == set().union(*(phrase for phrase in phrases if phrase <= words))
