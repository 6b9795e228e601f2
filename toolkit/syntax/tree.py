"""Building a `Sentence` from whatever tree a back end produced."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sentprune.syntax.sentence import NO_HEAD, Sentence, Span, Token


def one_tree(
    text: str,
    tokens: Sequence[Token],
    language: str,
    constituents: Mapping[Span, str] | None = None,
) -> Sentence:
    """A sentence with a single root: where the parser left several, the largest tree leads."""
    roots = [token.index for token in tokens if token.head == NO_HEAD]
    if len(roots) > 1:
        sizes = dict.fromkeys(roots, 0)
        for token in tokens:
            top = token
            while top.head != NO_HEAD:
                top = tokens[top.head]
            sizes[top.index] += not token.is_punct
        main = max(roots, key=sizes.__getitem__)
        tokens = [
            replace(token, head=main, deprel="punct" if token.is_punct else "parataxis")
            if token.head == NO_HEAD and token.index != main
            else token
            for token in tokens
        ]
    return Sentence(text, tuple(tokens), language, constituents)
