"""One sentence's search space: a method's word scores under grammar, guards and pins."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from sentprune.compressors.decoding.branching import best_with_needs
from sentprune.compressors.decoding.constraints import Fines
from sentprune.compressors.decoding.grammar import grammar_of, needs_of
from sentprune.compressors.decoding.guards import guards_of
from sentprune.compressors.decoding.lattice import Lattice
from sentprune.compressors.decoding.repair import LooseGrammar, reads_as_a_clause, wanted
from sentprune.compressors.method import Choice, Method
from sentprune.syntax.sentence import Span
from sentprune.text.mending import Cut, Mender
from sentprune.text.words import Words

_MARGIN = 1e-3
_REGRET_OF_A_MISPARSE = 1.0
_WORTH_OF_ANY_CHARACTER = 0.25


class Decoder:
    def __init__(
        self,
        words: Words,
        choice: Choice,
        pinned: Sequence[Span],
        method: Method,
        *,
        guards: bool,
    ) -> None:
        self.choice, self._follows_tree = choice, method.reads_trees
        self._is_proofread = method.is_proofread and guards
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
    def needs(self) -> Fines:
        """A method that reads no tree may know better than the parser, and break one at a fine."""
        fines = needs_of(self.words)
        return dict.fromkeys(fines, math.inf) if self._follows_tree else fines

    @cached_property
    def lattice(self) -> Lattice:
        """For budgets. Building the needs into the tree rules out a little more than they do."""
        return self._lattice_with(self.needs)

    @cached_property
    def bare_lattice(self) -> Lattice:
        """Grammar, guards and pins, without the needs."""
        return self._lattice_with(())

    def _lattice_with(self, needs: Iterable[tuple[int, int]]) -> Lattice:
        constraints = grammar_of(self.words)
        for pair in needs:
            constraints.hang(*pair)
        for pair in self._guarded_pairs:
            constraints.bind(*pair)
        constraints.pinned = self._pinned
        return Lattice(constraints)

    def keep_a_word_in_each(self, spans: Sequence[Span]) -> None:
        """Where the sentence lies in several regions, each of them keeps a word."""
        depths = self.words.sentence.depths
        for span in spans if len(spans) > 1 else ():
            if inside := self.words.touching([span]):
                # The shallowest word drags the fewest others in with it.
                chosen = inside.intersection(self.best()) or inside
                self._pinned.add(
                    min(chosen, key=lambda i: (depths[self.words[i].head.index], -self.values[i]))
                )
                for stale in ("lattice", "bare_lattice"):
                    vars(self).pop(stale, None)

    def best_cut(self) -> Cut:
        if not self._is_proofread:
            return self.mender.cut(self.best())
        from sentprune.compressors.proofreading.choice import best_proofread

        return self.mender.cut(best_proofread(self))

    @cached_property
    def loose_grammar(self) -> LooseGrammar:
        return LooseGrammar(self.words, self.needs, self._guarded_pairs)

    def best(self) -> Sequence[int]:
        """The method's own choice, changed only as far as guards and pins demand."""
        own = wanted(self.values)
        if own and self._pinned.issubset(own) and not self._guards:
            return own
        decoded = self.best_on_tree()
        # Where a method that reads no tree is surely at odds with it, the parser is likely wrong.
        to_beat = self.worth(decoded) + _REGRET_OF_A_MISPARSE
        if not self._follows_tree and self.worth(own) >= to_beat:
            loose = self.best_off_tree()
            if loose and self.worth(loose) >= to_beat and reads_as_a_clause(self.words, loose):
                return loose
        return decoded

    def best_on_tree(self) -> list[int]:
        decoded = best_with_needs(self.bare_lattice.best, self.values, self.needs)
        return decoded or self.lattice.best(self.values)

    def best_off_tree(self, strictness: float = 1.0) -> list[int] | None:
        kept = self.loose_grammar.best(self.values, strictness)
        return kept if kept and self._pinned.issubset(kept) else None

    def worth(self, kept: Sequence[int]) -> float:
        return sum(self.values[word] for word in kept)
