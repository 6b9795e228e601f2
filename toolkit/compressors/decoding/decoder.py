"""One sentence's search space: a method's word scores under grammar, guards and pins."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sentprune.compressors.decoding.grammar import grammar_of
from sentprune.compressors.decoding.guards import guards_of
from sentprune.compressors.decoding.lattice import Lattice
from sentprune.compressors.decoding.misparses import reads_as_a_clause
from sentprune.compressors.method import Choice
from sentprune.syntax.sentence import Span
from sentprune.text.mending import Mender
from sentprune.text.words import Words

_MARGIN = 1e-3
_REGRET_OF_A_MISPARSE = 1.0
_WORTH_OF_ANY_CHARACTER = 0.25


class Decoder:
    def __init__(
        self,
        words: Words,
        choice: Choice,
        guards: bool,
        pinned: Sequence[Span],
        follows_tree: bool = True,
    ) -> None:
        self._follows_tree = follows_tree
        self.words, self._guards, self._pinned = words, guards, words.touching(pinned)
        self.mender = Mender(words, pinned)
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
    def _guarded_pairs(self) -> list[tuple[int, int]]:
        return guards_of(self.words) if self._guards else []

    @cached_property
    def lattice(self) -> Lattice:
        constraints = grammar_of(self.words)
        for pair in self._guarded_pairs:
            constraints.bind(*pair)
        constraints.pinned = self._pinned
        return Lattice(constraints)

    def pin(self, word: int) -> None:
        self._pinned.add(word)
        vars(self).pop("lattice", None)

    def best(self) -> Sequence[int]:
        """The method's own choice, changed only as far as guards and pins demand."""
        own = [word for word, value in enumerate(self.values) if value > 0]
        may_stand = bool(own) and self._pinned.issubset(own)
        if may_stand and not self._guards:
            return own
        decoded = self.lattice.best(self.values)
        return own if may_stand and self._overrules_tree(own, decoded) else decoded

    def _overrules_tree(self, own: list[int], decoded: list[int]) -> bool:
        """Whether the method's choice stands although the tree forbids it.

        Where a method that reads no tree is surely at odds with it, the parser is the likelier to
        be wrong. The choice must still keep the meaning and read as a clause.
        """
        if self._follows_tree:
            return False
        regret = sum(abs(self.values[word]) for word in set(own).symmetric_difference(decoded))
        if regret < _REGRET_OF_A_MISPARSE:
            return False
        kept, words = set(own), self.words
        for word, needed in self._guarded_pairs:
            # What negates or qualifies a word does the same for the clauses under it.
            scope = {words.of_token[i] for i in words.sentence.subtrees[words[word].head.index]}
            if not kept.issuperset((word, needed)) and not kept.isdisjoint((needed, *scope)):
                return False
        return reads_as_a_clause(words, kept)
