"""Removal candidates: the subtrees of a sentence, their complements and single words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from sentprune.syntax.sentence import NO_HEAD, Sentence, Span, Token

Kind = Literal["word", "subtree", "complement", "span"]
_FILTERED_TAGS = ("DET", "ADP", "PRON", "PUNCT")
_OPENERS = {")": "(", "]": "[", "}": "{"}


@dataclass(eq=False, slots=True)
class Candidate:
    """Words that might be deleted together. Iterating gives their tokens, in order."""

    sentence: Sentence
    tokens: tuple[Token, ...]
    kind: Kind
    head: Token
    """The top of the subtree or span; for a complement, the root of the sentence."""
    excluded: Token | None = None
    """For a complement, the top of the subtree that it leaves."""
    # Derived once, since most features read them.
    pivot: Token = field(init=False)
    """The top of the subtree that this candidate is, or is the complement of."""
    indices: tuple[int, ...] = field(init=False)
    tags: list[str] = field(init=False)
    """The universal tag of each token."""
    relations: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.pivot = self.excluded or self.head
        self.indices = tuple([token.index for token in self.tokens])
        self.tags = [token.upos for token in self.tokens]
        self.relations = {token.relation for token in self.tokens}

    def __iter__(self) -> Iterator[Token]:
        return iter(self.tokens)

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, position: int) -> Token:
        return self.tokens[position]

    @property
    def parent(self) -> Token | None:
        return None if self.head.head == NO_HEAD else self.sentence[self.head.head]

    @property
    def before(self) -> Token | None:
        first = self.tokens[0].index
        return self.sentence[first - 1] if first else None

    @property
    def after(self) -> Token | None:
        following = self.tokens[-1].index + 1
        return self.sentence[following] if following < len(self.sentence) else None

    @property
    def stretches(self) -> list[Span]:
        """The indices of the first and the last token of each unbroken part."""
        indices = self.indices
        if indices[-1] - indices[0] < len(indices):
            return [(indices[0], indices[-1])]
        breaks = [i for i in range(1, len(indices)) if indices[i] > indices[i - 1] + 1]
        return [(indices[a], indices[b - 1]) for a, b in pairwise([0, *breaks, len(indices)])]

    @property
    def text(self) -> str:
        """The candidate as the source spells it, with an ellipsis for each gap."""
        sentence = self.sentence
        parts = (sentence.text[sentence[a].start : sentence[b].end] for a, b in self.stretches)
        return " … ".join(parts)


def candidates(sentence: Sentence, spans: Iterable[range] = ()) -> list[Candidate]:
    """The tree's candidates in the order of their heads, then any other `spans` of tokens."""
    found: dict[tuple[int, ...], Candidate] = {}
    word_count = sum(not token.is_punct for token in sentence)

    def offer(members: Sequence[Token], kind: Kind, head: Token, excluded: Token | None) -> None:
        words = tuple([token.index for token in members if not token.is_punct])
        if 0 < len(words) < word_count and words not in found:
            tokens = _without_outer_punctuation(members)
            if not _splits_a_token(sentence, tokens):
                found[words] = Candidate(sentence, tokens, kind, head, excluded)

    for head in sentence:
        if head.is_punct or head.index == sentence.root:
            continue
        inside = sentence.subtrees[head.index]
        members = [sentence[index] for index in inside]
        # The parts of a fixed expression ("according to") are one word.
        if any(not (t.is_punct or t is head or t.deprel == "fixed") for t in members):
            offer(members, "subtree", head, None)
            taken = set(inside)
            rest = [token for token in sentence if token.index not in taken]
            offer(rest, "complement", sentence[sentence.root], head)
        elif _passes_filter(head):
            offer(members, "word", head, None)
    for span in spans:
        members = [sentence[index] for index in span]
        if words := [token for token in members if not token.is_punct]:
            offer(members, "span", min(words, key=lambda t: sentence.depths[t.index]), None)
    return list(found.values())


def _passes_filter(word: Token) -> bool:
    is_wh_word = word.xpos.startswith("W") or word.has("PronType", "Int", "Rel")
    is_be = word.lemma == "be" or word.deprel in ("cop", "aux:pass")
    is_preposition = word.relation in ("case", "fixed")
    return word.upos not in _FILTERED_TAGS and not (is_wh_word or is_be or is_preposition)


def _without_outer_punctuation(members: Sequence[Token]) -> tuple[Token, ...]:
    """Parsers disagree on who owns the commas around a phrase, so no candidate does."""
    first, end = 0, len(members)
    while members[first].is_punct:
        first += 1
    while members[end - 1].is_punct:
        end -= 1
    while end < len(members) and members[end].text in _OPENERS:
        inner = [token.text for token in members[first:end]]
        if inner.count(_OPENERS[members[end].text]) <= inner.count(members[end].text):
            break
        end += 1
    return tuple(members[first:end])


def _splits_a_token(sentence: Sentence, tokens: Sequence[Token]) -> bool:
    """Whether only part of a multi-word token, which cannot be cut, is among `tokens`."""
    if not sentence.has_multiword_tokens:
        return False
    starts = {token.start for token in tokens}
    return sum(token.start in starts for token in sentence) > len(tokens)
