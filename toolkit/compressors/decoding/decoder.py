"""One sentence's search space: a method's word scores under grammar, guards and pins."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from sentprune.compressors.decoding.grammar import grammar_of
from sentprune.compressors.decoding.guards import add_guards
from sentprune.compressors.decoding.lattice import Lattice
from sentprune.compressors.method import Choice
from sentprune.text.mending import Mender
from sentprune.text.words import Words

_MARGIN = 1e-3
_WORTH_OF_ANY_CHARACTER = 0.25


class Decoder:
    def __init__(self, words: Words, choice: Choice, guards: bool, pinned: Iterable[int]) -> None:
        self.words, self._guards, self._pinned = words, guards, set(pinned)
        self.mender = Mender(words, self._pinned)
        # Bounded, so that one confident word cannot outvote a clause; signed as the method chose.
        leanings = np.abs(np.tanh(choice.scores / 2)).clip(_MARGIN) * np.where(choice.keep, 1, -1)
        by_token, tokens = leanings.tolist(), words.sentence.tokens
        parts = [
            [by_token[i] for i in word.tokens if not tokens[i].is_punct] or [_MARGIN]
            for word in words
        ]
        self.values = [sum(part) for part in parts]
        """What each word adds when the method may keep as much as it likes."""
        self.probabilities = [(1 + sum(part) / len(part)) / 2 for part in parts]

    @cached_property
    def filling_values(self) -> list[float]:
        """What each word adds when there is room to fill: its characters, weighed by its score."""
        return [
            (word.end - word.start) * (probability + _WORTH_OF_ANY_CHARACTER)
            for word, probability in zip(self.words, self.probabilities, strict=True)
        ]

    @cached_property
    def lattice(self) -> Lattice:
        constraints = grammar_of(self.words)
        if self._guards:
            add_guards(constraints, self.words)
        constraints.pinned = self._pinned
        return Lattice(constraints)

    def pin(self, word: int) -> None:
        self._pinned.add(word)
        vars(self).pop("lattice", None)

    def best(self) -> Sequence[int]:
        """The method's own choice, changed only as far as guards and pins demand."""
        own = [word for word, value in enumerate(self.values) if value > 0]
        if own and not self._guards and self._pinned.issubset(own):
            return own
        return self.lattice.best(self.values)
