"""McDonald (2006): discriminative sentence compression with soft syntactic evidence.

A compression is scored by each pair of words that it makes neighbours, and by the words dropped
between them. The paper's phrase-structure features are read off the dependency tree.
"""

import io
import zlib
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sentprune.compressors.methods.margin.chain import Chain
from sentprune.compressors.methods.margin.method import MarginMethod, Tuning
from sentprune.compressors.methods.margin.problem import Keep, Problem, Vector
from sentprune.roles.paths import token_at
from sentprune.storage.model_file import ModelFile
from sentprune.syntax.sentence import Sentence, Token

Positions = NDArray[np.intp]
Codes = NDArray[np.uint64]

_BITS = 21
"""Features are hashed into a table with this many index bits."""
_PAIRS_AT_ONCE = 100_000
_MAX_DEPTH = 6
_VIEWS = ("", "word", "tag", "tag before", "tag after", "word after", "relation", "parent")
_GAPS = ("", "adjacent", "link", "shape", "top", "unpaired", "length")
_DROPPED_TAGS = ("VERB", "AUX", "NOUN", "PROPN", "PRON", "ADJ", "ADV", "ADP", "CCONJ", "PUNCT")
# What is seen of the left word, of the right word, and of the gap between them.
_TEMPLATES = (
    ("tag", "tag", ""),
    ("tag", "tag", "adjacent"),
    ("tag", "tag", "link"),
    ("tag", "", "adjacent"),
    ("", "tag", "adjacent"),
    ("tag before", "tag", "adjacent"),
    ("tag", "tag after", "adjacent"),
    ("tag after", "tag before", "adjacent"),
    ("tag after", "", "adjacent"),
    ("", "tag before", "adjacent"),
    ("word", "", "adjacent"),
    ("", "word", "adjacent"),
    ("word after", "", "adjacent"),
    ("parent", "", "adjacent"),
    ("", "parent", "adjacent"),
    ("parent", "parent", ""),
    ("relation", "relation", "adjacent"),
    ("relation", "", "link"),
    ("", "relation", "link"),
    ("", "", "shape"),
    ("", "", "top"),
    ("tag", "", "top"),
    ("", "tag", "top"),
    ("", "", "unpaired"),
    ("", "", "length"),
    *(("tag", "tag", tag) for tag in _DROPPED_TAGS),
)


def _codes(texts: Iterable[str]) -> Codes:
    return np.array([zlib.crc32(text.encode(errors="replace")) for text in texts], np.uint64)


def _numbers(codes: Codes) -> Positions:
    """Fibonacci hashing into the table of weights."""
    return (codes * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _BITS)).astype(np.intp)


_LEFT, _RIGHT, _GAP = (
    [names.index(template[part]) for template in _TEMPLATES]
    for part, names in enumerate((_VIEWS, _VIEWS, _GAPS + _DROPPED_TAGS))
)
_SALTS = [_codes(f"{part} {template}" for template in _TEMPLATES) | 1 for part in range(3)]


def _views(sentence: Sentence, index: int) -> tuple[str, ...]:
    before, token, after = (token_at(sentence, index + step) for step in (-1, 0, 1))
    return (
        "-",
        token.text.lower(),
        token.tag,
        f"{before.tag} {token.tag}",
        f"{token.tag} {after.tag}",
        after.text.lower(),
        token.deprel,
        f"{token.tag} {token_at(sentence, token.head).tag}",
    )


def _dropped_word(sentence: Sentence, token: Token) -> tuple[str, ...]:
    before, after, head = (
        token_at(sentence, i) for i in (token.index - 1, token.index + 1, token.head)
    )
    is_leaf, depth = not sentence.children[token.index], sentence.depths[token.index]
    return (
        f"tag {token.tag}",
        f"lemma {token.lemma.lower() or token.text.lower()} {token.upos}",
        f"context {before.tag} {token.tag} {after.tag}",
        f"relation {token.deprel}",
        f"parent {token.tag} {token.deprel} {head.tag}",
        f"leaf {is_leaf} {token.tag}",
        f"above {head.deprel} {token_at(sentence, head.head).deprel}",
        f"under {token.deprel} {head.deprel}",
        f"depth {min(depth, _MAX_DEPTH)}",
    )


class Bigrams:
    """One sentence's features. They are hashed afresh on each use: storing them is quadratic."""

    def __init__(self, sentence: Sentence) -> None:
        self._size = len(sentence) + 2
        indices = range(-1, len(sentence) + 1)
        tokens = [token_at(sentence, index) for index in indices]
        views = _codes(v for i in indices for v in _views(sentence, i)).reshape(self._size, -1)
        self._left, self._right = views[:, _LEFT] * _SALTS[0], views[:, _RIGHT] * _SALTS[1]
        dropped = _codes(name for token in sentence for name in _dropped_word(sentence, token))
        self._dropped = _numbers(dropped).reshape(len(sentence), -1 if len(sentence) else 0)
        self._heads = np.array([token.head + 1 for token in tokens])
        self._depths = np.array([0, *sentence.depths, 0])
        self._relations = _codes(token.deprel for token in tokens)
        marks = [
            [t.text == '"', (t.text in "([") - (t.text in ")]")]
            + [t.upos == tag for tag in _DROPPED_TAGS]
            for t in tokens
        ]
        self._counts = np.cumsum(marks, axis=0)

    def features(self, keep: Keep) -> tuple[Positions, Vector]:
        path = np.flatnonzero(np.concatenate([[True], keep, [True]]))
        numbers, present = self._pairs(path[:-1], path[1:])
        found = np.concatenate([numbers[present], self._dropped[~keep].ravel()])
        return found, np.ones(len(found))

    def decoder(self, weights: Vector) -> Chain:
        pairs = np.array(np.triu_indices(self._size, 1))
        dropping = np.cumsum([0, *weights[self._dropped].sum(axis=1)])
        steps = np.full((self._size, self._size), -np.inf)
        for first in range(0, pairs.shape[1], _PAIRS_AT_ONCE):
            left, right = pairs[:, first : first + _PAIRS_AT_ONCE]
            numbers, present = self._pairs(left, right)
            steps[left, right] = (weights[numbers] * present).sum(axis=1)
            steps[left, right] += dropping[right - 1] - dropping[left]
        return Chain(steps)

    def _pairs(self, left: Positions, right: Positions) -> tuple[Positions, Keep]:
        """For each pair and template, the feature's number and whether it fires."""
        gaps = self._gaps(left, right)[:, _GAP]
        numbers = _numbers(self._left[left] + self._right[right] + gaps * _SALTS[2])
        return numbers, (gaps != 0) | (np.array(_GAP) < len(_GAPS))

    def _gaps(self, left: Positions, right: Positions) -> Codes:
        """A column for each of `_GAPS` and `_DROPPED_TAGS`."""
        size, heads, last = self._size, self._heads, right - 1
        places = np.arange(size)
        # arcs[a, b]: how many words up to position a have their head up to position b.
        arcs = (heads[:, None] == places).cumsum(axis=0).cumsum(axis=1)
        inner = arcs[last, last] - arcs[left, last] - arcs[last, left] + arcs[left, left]
        tops = np.minimum(last - left - inner, 3)
        orphans = np.minimum(arcs[-1, last] - arcs[-1, left] - inner, 2)
        ranks = np.where(places > places[:, None], self._depths * size + places, size * size)
        highest = np.minimum.accumulate(ranks, axis=1)[left, last] % size
        quotes, brackets, *tags = (self._counts[last] - self._counts[left]).T
        columns = [
            np.zeros(len(left), int),
            left == last,
            (heads[right] == left) + 2 * (heads[left] == right) + 4 * (heads[left] == heads[right]),
            3 * tops + orphans,
            2 * self._relations[highest].astype(int) + (orphans > 0),
            quotes % 2 + 2 * (brackets != 0),
            np.frexp(last - left)[1],
            *(count > 0 for count in tags),
        ]
        return np.column_stack(columns).astype(np.uint64)


class McDonald(MarginMethod):
    max_step = 0.003

    def __init__(self) -> None:
        self.weights = np.zeros(1 << _BITS)

    def problem(self, sentence: Sentence) -> Bigrams:
        return Bigrams(sentence)

    def prepare(self, sentences: Sequence[Sentence]) -> list[Problem]:
        return [Bigrams(sentence) for sentence in sentences]

    def choose_length(self, sentence: Sentence, length: int) -> Keep:
        """The best compression of exactly `length` tokens, or all if there are fewer."""
        return self.problem(sentence).decoder(self.weights).best_of_length(length)

    def to_file(self) -> ModelFile:
        numbers, buffer = np.flatnonzero(self.weights), io.BytesIO()
        gaps = np.diff(numbers, prepend=0).astype(np.uint32)
        np.savez(buffer, gaps=gaps, weights=self.weights[numbers].astype(np.float32))
        settings = {"tuning": self.tuning_settings()}
        members = {"weights.npz": buffer.getvalue()}
        return ModelFile("mcdonald", self.parser, self.data, settings, members)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        method = cls()
        arrays = np.load(io.BytesIO(file.members["weights.npz"]), allow_pickle=False)
        method.weights[arrays["gaps"].cumsum()] = np.asarray_chkfinite(arrays["weights"])
        method.tuning = Tuning(**file.settings["tuning"])
        return method
