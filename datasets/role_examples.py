"""PropBank's span arguments as head words, on its own trees or on a parser's."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path

from sentprune.datasets.propbank import GoldFrame, PropBankRecord, read_propbank
from sentprune.errors import SentpruneError
from sentprune.progress import track
from sentprune.roles.frames import Annotated, Argument, Frame
from sentprune.roles.labeller import LANGUAGE
from sentprune.syntax.parser import MAX_SENTENCE_CHARS, load_parser
from sentprune.syntax.sentence import Sentence

_ROLE = re.compile(r"(?:[RC]-)?ARG(?:([0-4])|M(-[A-Z]+))")
_BATCH = 256


def parse_propbank(
    path: Path, parser_name: str, *, encoding: str | None = None
) -> Iterator[tuple[PropBankRecord, Sentence]]:
    """Each record, with the parser's own tokens and tree for its text."""
    records = list(read_propbank(path, encoding=encoding))
    if not records:
        raise SentpruneError(f"{path} is empty. Give one PropBank record a line.")
    if any(len(record.sentence.text) > MAX_SENTENCE_CHARS for record in records):
        raise SentpruneError(
            f"{path} has a sentence of over {MAX_SENTENCE_CHARS} characters. Split or remove it."
        )
    parser = load_parser(parser_name)
    if parser.language != LANGUAGE:
        raise SentpruneError(f"Roles are for English only, and {parser_name} is not. Name another.")
    for first in track(range(0, len(records), _BATCH), "Parsing", "batches"):
        batch = records[first : first + _BATCH]
        trees = parser.parse([record.sentence.text for record in batch], entities=False)
        yield from zip(batch, trees, strict=True)


def short_role(role: str) -> str:
    """ARG0 as A0 and ARGM-TMP as AM-TMP, with R- and C- folded in; empty for any other role.

    >>> short_role("R-ARG1"), short_role("ARGM-LOC"), short_role("ARGA")
    ('A1', 'AM-LOC', '')
    """
    match = _ROLE.match(role)
    if not match:
        return ""
    return f"A{match[1]}" if match[1] else f"AM{match[2]}"


def annotate(record: PropBankRecord, parse: Sentence | None = None) -> Annotated:
    """The record's verbal frames on `parse`, a tree over the same text, else on the gold tree.

    Auxiliaries, which PropBank lists without arguments, are left out.
    """
    gold = record.sentence
    tree = gold if parse is None else parse
    if not len(tree):
        return Annotated(tree, ())
    owners = counterparts(tree, gold)
    places = counterparts(gold, tree)
    frames = []
    for frame in filter(lambda frame: _is_verbal(frame, gold), record.frames):
        predicate, roles = places[frame.predicate], {}
        for argument in frame.arguments:
            inside = [t.index for t in tree if argument.start <= owners[t.index] < argument.end]
            if inside and (role := short_role(argument.role)):
                roles[_head(tree, inside)] = role
        roles.pop(predicate, None)
        frames.append(Frame(predicate, tuple(Argument(*pair) for pair in sorted(roles.items()))))
    return Annotated(tree, tuple(frames))


def counterparts(source: Sentence, target: Sentence) -> list[int]:
    """For each token of `source`, the token of `target` in which it starts."""
    starts = [token.start for token in target]
    return [max(bisect_right(starts, token.start) - 1, 0) for token in source]


def _is_verbal(frame: GoldFrame, sentence: Sentence) -> bool:
    token = sentence[frame.predicate]
    return token.tag.startswith(("VB", "VERB")) and (bool(frame.arguments) or token.upos == "VERB")


def _head(sentence: Sentence, span: Sequence[int]) -> int:
    """The word nearest the root; among equals, the one that governs the most."""
    return min(
        span,
        key=lambda i: (sentence[i].is_punct, sentence.depths[i], -len(sentence.subtrees[i])),
    )
