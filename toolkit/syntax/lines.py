"""One tree for a line that may hold a dateline or several sentences."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from sentprune.syntax.parser import Parser
from sentprune.syntax.sentence import NO_HEAD, Sentence, Span, Token, one_tree

# Asking the parser where sentences end takes time, and few lines have a stop like this.
_POSSIBLE_BREAK = re.compile(r"""(?:\b[^\W\dA-Z]\w+|\w{4}|\W)[.!?][\s"'`“”‘’)(]+[^\W\da-z]""")


def parse_lines(
    parser: Parser, texts: Sequence[str], starts: Sequence[int], *, entities: bool
) -> list[Sentence]:
    """Parse each sentence of a text by itself, and likewise what precedes its start."""
    parts = [_parts(parser, *each) for each in zip(texts, starts, strict=True)]
    pieces = [text[a:b] for text, spans in zip(texts, parts, strict=True) for a, b in spans]
    trees = iter(parser.parse(pieces, entities=entities))
    return [
        _join(text, spans, list(itertools.islice(trees, len(spans))))
        for text, spans in zip(texts, parts, strict=True)
    ]


def _parts(parser: Parser, text: str, start: int) -> list[Span]:
    starts = {0, start}
    if _POSSIBLE_BREAK.search(text, start):
        starts.update(start + first for first, _ in parser.split(text[start:])[1:])
    return list(itertools.pairwise([*sorted(starts), len(text)]))


def _join(text: str, spans: Sequence[Span], trees: Sequence[Sentence]) -> Sentence:
    if len(trees) == 1:
        return trees[0]
    tokens: list[Token] = []
    constituents: dict[Span, str] = {}
    for (offset, _), tree in zip(spans, trees, strict=True):
        before = len(tokens)
        tokens += (
            replace(
                token,
                index=before + token.index,
                head=NO_HEAD if token.head == NO_HEAD else before + token.head,
                start=offset + token.start,
                end=offset + token.end,
            )
            for token in tree
        )
        for (first, last), label in (tree.constituents or {}).items():
            constituents[before + first, before + last] = label
    return one_tree(text, tokens, trees[0].language, constituents or None)
