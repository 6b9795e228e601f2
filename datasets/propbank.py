"""Reading PropBank frames joined with their gold trees, from JSON Lines."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sentprune.errors import SentpruneError
from sentprune.storage.files import open_text
from sentprune.syntax.sentence import NO_HEAD, Sentence, Span, Token

_FIELDS = ("tokens", "heads", "deprels", "upos", "xpos")
_FAULTS = (LookupError, ValueError, TypeError, AttributeError, OverflowError, StopIteration)
_OPENING = re.compile(r"\(([^(*]+)")


@dataclass(frozen=True)
class GoldArgument:
    role: str
    """As PropBank spells it: ARG0, ARGM-TMP, R-ARG1."""
    start: int
    end: int


@dataclass(frozen=True)
class GoldFrame:
    predicate: int
    roleset: str
    arguments: tuple[GoldArgument, ...]


@dataclass(frozen=True)
class PropBankRecord:
    id: str
    sentence: Sentence
    """The gold tree. Its text is the tokens with a space between each two."""
    frames: tuple[GoldFrame, ...]


def read_propbank(path: Path, *, encoding: str | None = None) -> Iterator[PropBankRecord]:
    with open_text(path, encoding) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                record = _record(json.loads(line))
            except _FAULTS:
                raise SentpruneError(
                    f"{path}, line {number} is not a PropBank record. Give one JSON object a line, "
                    f"with {', '.join(_FIELDS)} (one tree) and frames within the sentence."
                ) from None
            yield record


def _record(fields: Mapping[str, Any]) -> PropBankRecord:
    tokens, start = [], 0
    for index, (text, head, *labels) in enumerate(zip(*(fields[n] for n in _FIELDS), strict=True)):
        if not text.strip() or head < NO_HEAD:
            raise ValueError("not a token")
        tokens.append(Token(index, text, start, start + len(text), head, *map(str, labels)))
        start += len(text) + 1
    brackets = fields.get("brackets")
    phrases = _constituents(brackets) if brackets else None
    sentence = Sentence(" ".join(fields["tokens"]), tuple(tokens), "en", phrases)
    if len(sentence.top_down) != len(sentence):
        raise ValueError("not one tree")
    frames = tuple(_frame(frame, len(sentence)) for frame in fields["frames"])
    return PropBankRecord(str(fields.get("id", "")), sentence, frames)


def _frame(fields: Mapping[str, Any], length: int) -> GoldFrame:
    arguments = tuple(
        GoldArgument(str(a["role"]), int(a["start"]), int(a["end"])) for a in fields["arguments"]
    )
    predicate = int(fields["predicate"])
    if not 0 <= predicate < length or not all(0 <= a.start < a.end <= length for a in arguments):
        raise ValueError("outside the sentence")
    return GoldFrame(predicate, str(fields.get("roleset", "")), arguments)


def _constituents(brackets: Sequence[str]) -> dict[Span, str]:
    """Phrase labels from CoNLL brackets; of phrases with the same span, the innermost."""
    phrases: dict[Span, str] = {}
    unclosed: list[tuple[int, str]] = []
    for index, piece in enumerate(brackets):
        unclosed.extend((index, label) for label in _OPENING.findall(piece))
        for _ in range(piece.count(")")):
            start, label = unclosed.pop()
            if label != "TOP":
                phrases.setdefault((start, index + 1), label)
    return phrases
