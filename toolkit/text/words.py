"""Grouping a parser's tokens into words that are never cut, and the free marks between them."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sentprune.syntax.sentence import Sentence, Span, Token
from sentprune.text.protected import protected_spans

_CLITIC = re.compile(r"n't|'(?:s|re|ve|ll|m|d)", re.IGNORECASE)
_BREAKS_A_WORD = re.compile(r'--+|[—―…",;()\[\]!?]|\.\.+')


@dataclass(frozen=True)
class Word:
    """Tokens that stand or fall together: "don't", "16-year-old", a URL."""

    tokens: range
    start: int
    end: int
    head: Token
    """The token nearest to the root."""
    is_protected: bool = False


class Words(Sequence[Word]):
    def __init__(self, sentence: Sentence, atoms: Iterable[Span] = ()) -> None:
        self.sentence = sentence
        tokens, depths = sentence.tokens, sentence.depths
        quotes = _single_quotes(sentence)
        joined, protected = _joins(sentence, [*atoms, *protected_spans(sentence.text)], quotes)
        self._words: list[Word] = []
        self.of_token: list[int | None] = [None] * len(tokens)
        """The word that each token is part of; None for a free punctuation mark."""
        first = 0
        for last, token in enumerate(tokens):
            if joined[last]:
                continue
            members = range(first, last + 1)
            lexical = [
                index for index in members if not tokens[index].is_punct and index not in quotes
            ]
            if lexical or protected[first] or protected[last]:
                head = tokens[min(lexical or members, key=depths.__getitem__)]
                self.of_token[first : last + 1] = [len(self._words)] * len(members)
                is_protected = any(protected[first : last + 1])
                self._words.append(
                    Word(members, tokens[first].start, token.end, head, is_protected)
                )
            first = last + 1

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, index: int) -> Word:  # type: ignore[override]
        return self._words[index]

    def text(self, index: int) -> str:
        return self.sentence.text[self._words[index].start : self._words[index].end]

    def touching(self, spans: Iterable[Span]) -> set[int]:
        return {
            index
            for start, end in spans
            for index, word in enumerate(self._words)
            if word.start < end and start < word.end
        }


def _joins(
    sentence: Sentence, atoms: Sequence[Span], quotes: Collection[int]
) -> tuple[list[bool], list[bool]]:
    """For each token, whether it is joined to the next, and whether it lies in an atom."""
    tokens = sentence.tokens
    joined, protected = [False] * len(tokens), [False] * len(tokens)
    # The last token that is not a mark, within this run of non-spaces.
    previous: Token | None = None
    for token in tokens:
        index = token.index
        if index in quotes:
            previous = None
            continue
        touches = index > 0 and token.start <= tokens[index - 1].end
        if not touches:
            previous = None
        if index and not tokens[index - 1].is_punct and _is_clitic(token):
            joined[index - 1] = True
        if not token.is_punct:
            if previous:
                joined[previous.index : index] = [True] * (index - previous.index)
            previous = token
        elif _BREAKS_A_WORD.fullmatch(token.text):
            previous = None
        elif _is_sign(sentence, token, touches):
            previous = token
    for start, end in atoms:
        inside = [token.index for token in tokens if token.start < end and start < token.end]
        for index in inside:
            protected[index] = True
            joined[index] |= index != inside[-1]
    return joined, protected


def _single_quotes(sentence: Sentence) -> set[int]:
    """The apostrophes that open and close a quotation, which taggers take for possessives."""
    quotes: set[int] = set()
    opened: int | None = None
    for token in (token for token in sentence if token.text == "'"):
        touches_left = sentence.text[token.start - 1 : token.start].strip(' (["')
        touches_right = sentence.text[token.end : token.end + 1].isalnum()
        if touches_right and not touches_left:
            opened = token.index
        elif opened is not None and touches_left and not touches_right:
            quotes |= {opened, token.index}
            opened = None
    return quotes


def _is_clitic(token: Token) -> bool:
    return token.xpos == "POS" or (token.text[0] in "'nN" and bool(_CLITIC.fullmatch(token.text)))


def _is_sign(sentence: Sentence, token: Token, touches_previous: bool) -> bool:
    following = sentence.text[token.end : token.end + 1]
    return (
        token.text in "-−+" and not touches_previous and (following.isdigit() or following == "$")
    )
