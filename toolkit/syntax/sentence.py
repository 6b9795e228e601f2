"""One sentence as a Universal Dependencies tree, with offsets into its source text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

Span = tuple[int, int]
"""Start and end (exclusive) of a stretch of characters or tokens."""

NO_HEAD = -1
_ALWAYS_PUNCTUATION = ',.;:!?…"()[]—–'


def _is_punctuation(text: str, upos: str) -> bool:
    """Taggers sometimes call a word punctuation, or a comma a noun; the characters overrule."""
    if upos == "PUNCT":
        return not any(map(str.isalnum, text))
    return text == "--" or not text.strip(_ALWAYS_PUNCTUATION)


@dataclass(frozen=True, slots=True)
class Token:
    index: int
    text: str
    """The word as the parser saw it. The source has `sentence.text[start:end]`."""
    start: int
    end: int
    """The words of a multi-word token (German "zum") all have that token's offsets."""
    head: int
    deprel: str
    upos: str
    xpos: str = ""
    lemma: str = ""
    feats: str = ""
    entity: str = ""
    """The named entity in IOB form: `B-PERSON`, `I-PERSON`, or empty."""
    relation: str = field(init=False, repr=False, compare=False)
    """The dependency relation without its subtype."""
    is_punct: bool = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        # Stored, not computed on demand: features read these thousands of times a sentence.
        object.__setattr__(self, "relation", self.deprel.partition(":")[0])
        object.__setattr__(self, "is_punct", _is_punctuation(self.text, self.upos))

    @property
    def tag(self) -> str:
        """The Penn tag, else the universal one."""
        return self.xpos or self.upos

    def has(self, name: str, *values: str) -> bool:
        """Whether the morphological feature `name` is present, with one of `values` if given."""
        for feature in self.feats.split("|"):
            key, _, found = feature.partition("=")
            if key == name:
                return not values or not set(values).isdisjoint(found.split(","))
        return False


@dataclass(frozen=True)
class Sentence:
    """A tree with exactly one root, or no tokens at all."""

    text: str
    tokens: tuple[Token, ...]
    language: str = "en"
    constituents: Mapping[Span, str] | None = None
    """Phrase labels by token span, where the parser gives a constituency tree."""
    notes: dict[type, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """What higher layers have worked out about it, by type, so that they do so once."""

    def __len__(self) -> int:
        return len(self.tokens)

    def __iter__(self) -> Iterator[Token]:
        return iter(self.tokens)

    def __getitem__(self, index: int) -> Token:
        return self.tokens[index]

    @cached_property
    def root(self) -> int:
        return next(token.index for token in self.tokens if token.head == NO_HEAD)

    @cached_property
    def has_multiword_tokens(self) -> bool:
        return len({token.start for token in self.tokens}) < len(self)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        children: list[list[int]] = [[] for _ in self.tokens]
        for token in self.tokens:
            if token.head != NO_HEAD:
                children[token.head].append(token.index)
        return tuple(map(tuple, children))

    @cached_property
    def top_down(self) -> tuple[int, ...]:
        """Token indices, each head before its dependents."""
        order = [self.root] if self.tokens else []
        for index in order:
            order.extend(self.children[index])
        return tuple(order)

    @cached_property
    def depths(self) -> tuple[int, ...]:
        depths = [0] * len(self)
        for index in self.top_down[1:]:
            depths[index] = depths[self.tokens[index].head] + 1
        return tuple(depths)

    @cached_property
    def subtrees(self) -> tuple[tuple[int, ...], ...]:
        """For each token, itself and its descendants in sentence order."""
        members = [[index] for index in range(len(self))]
        for index in reversed(self.top_down[1:]):
            members[self.tokens[index].head].extend(members[index])
        return tuple(tuple(sorted(subtree)) for subtree in members)

    def dependents(self, index: int, *relations: str) -> list[Token]:
        """The children of a token, only those with one of `relations` if any are given."""
        found = self._dependents[index]
        return [t for t in found if t.relation in relations] if relations and found else [*found]

    @cached_property
    def _dependents(self) -> list[list[Token]]:
        return [[self.tokens[child] for child in children] for children in self.children]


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
