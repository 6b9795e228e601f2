"""Sentences with a Y or N on their candidates: from people's answers, or from compressions."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from sentprune.datasets.pairs import Example
from sentprune.errors import SentpruneError, check_version
from sentprune.storage.files import read_text, write_text
from sentprune.syntax.candidates import Candidate, candidates
from sentprune.syntax.sentence import Sentence, Token

FORMAT = "sentprune-labels"
VERSION = 1
_TOKEN_FIELDS = [field.name for field in fields(Token) if field.init]


@dataclass(frozen=True)
class LabelledSentence:
    id: str
    sentence: Sentence
    labels: Mapping[tuple[int, ...], bool]
    """Whether to remove each labelled candidate, by its token indices."""

    def candidates(self) -> list[Candidate]:
        return candidates(self.sentence)

    def labelled_candidates(self) -> Iterator[tuple[Candidate, bool]]:
        known = {candidate.indices: candidate for candidate in self.candidates()}
        for indices, label in self.labels.items():
            if indices not in known:
                raise SentpruneError(
                    f"Tokens {indices[0]}-{indices[-1]} of sentence {self.id} are labelled, but "
                    "are no candidate in its tree. Use the parser that the labels were made with."
                )
            yield known[indices], label


def label_by_majority(example: Example) -> LabelledSentence:
    """Y where most of the references deleted every word of the candidate."""
    is_word = np.array([not token.is_punct for token in example.sentence])
    kept_words = example.keep & is_word
    labels = {}
    for candidate in candidates(example.sentence):
        indices = candidate.indices
        survivals = int(kept_words[:, indices].any(axis=1).sum())
        labels[indices] = 2 * survivals < len(kept_words)
    return LabelledSentence(example.pair.id, example.sentence, labels)


@dataclass(frozen=True)
class LabelledSet:
    """The file holds the trees too, so it outlives the parser that made them."""

    parser: str
    sentences: Sequence[LabelledSentence]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "parser": self.parser,
            "token_fields": _TOKEN_FIELDS,
            "sentences": [_to_json(each) for each in self.sentences],
        }

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> "LabelledSet":
        names = content["token_fields"]
        return cls(content["parser"], [_from_json(each, names) for each in content["sentences"]])

    def write(self, path: Path) -> None:
        write_text(path, json.dumps(self.to_json(), ensure_ascii=False) + "\n")

    @classmethod
    def read(cls, path: Path) -> "LabelledSet":
        try:
            content = json.loads(read_text(path))
            check_version(path, "label", content["version"], VERSION)
            return cls.from_json(content)
        except (ValueError, LookupError, TypeError) as error:
            raise SentpruneError(
                f"{path} is damaged or is not a set of labels. Run sentprune label merge again."
            ) from error


def _to_json(labelled: LabelledSentence) -> dict[str, Any]:
    sentence = labelled.sentence
    return {
        "id": labelled.id,
        "text": sentence.text,
        "language": sentence.language,
        "tokens": [[getattr(token, name) for name in _TOKEN_FIELDS] for token in sentence],
        "constituents": [[*span, label] for span, label in (sentence.constituents or {}).items()],
        "labels": [[list(indices), bool(label)] for indices, label in labelled.labels.items()],
    }


def _from_json(record: Mapping[str, Any], names: Sequence[str]) -> LabelledSentence:
    tokens = tuple(Token(**dict(zip(names, row, strict=True))) for row in record["tokens"])
    constituents = {(start, end): label for start, end, label in record["constituents"]}
    sentence = Sentence(record["text"], tokens, record["language"], constituents or None)
    if len(sentence.top_down if any(t.head < 0 for t in tokens) else ()) != len(tokens):
        raise ValueError("not a tree")
    labels = {tuple(indices): bool(label) for indices, label in record["labels"]}
    return LabelledSentence(record["id"], sentence, labels)
