"""One sentence's search space: a method's word scores within the guards and the pins."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sentprune.compressors.decoding.guards import gap_penalties
from sentprune.compressors.decoding.search import Gaps, Search
from sentprune.compressors.method import Choice
from sentprune.encoder.costs import Costs
from sentprune.syntax.sentence import Span
from sentprune.text.mending import Cut, Mender
from sentprune.text.words import Words

_MARGIN = 1e-3
_USUAL_WORD_LENGTH = 5
_VALUE_OF_ANY_TEXT = 0.25


class Decoder:
    def __init__(
        self,
        words: Words,
        choice: Choice,
        costs: Costs | None = None,
        pinned: Sequence[Span] = (),
        *,
        guards: bool = True,
    ) -> None:
        """`costs` is None for a language that the cost encoder does not read."""
        self.words, self.choice, self.costs = words, choice, costs
        self._guards, self._pinned = guards, words.touching(pinned)
        self.mender = Mender(words, pinned)
        # Bounded, so that one confident word cannot outvote a clause; signed as the method chose.
        leanings = np.abs(np.tanh(choice.scores / 2)).clip(_MARGIN) * np.where(choice.keep, 1, -1)
        self._leanings = self._by_word(leanings.tolist())
        self.values = [sum(part) for part in self._leanings]
        """What each word adds when the method may keep as much as it likes."""

    @property
    def is_graded(self) -> bool:
        """Whether the method orders its cuts under a budget by their grades."""
        return self.choice.priorities is not None

    def _by_word(self, by_token: Sequence[float]) -> list[list[float]]:
        tokens = self.words.sentence.tokens
        return [
            [by_token[index] for index in word.tokens if not tokens[index].is_punct] or [_MARGIN]
            for word in self.words
        ]

    @cached_property
    def filling_values(self) -> list[float]:
        """What each word adds when there is room to fill: its length, weighed by its priority."""
        if self.choice.priorities is None:
            priorities = [
                (1 + sum(part) / len(part)) / 2 + _VALUE_OF_ANY_TEXT for part in self._leanings
            ]
        else:
            priorities = [max(part) for part in self._by_word(self.choice.priorities.tolist())]
        return [
            priority * (word.end - word.start) / _USUAL_WORD_LENGTH
            for word, priority in zip(self.words, priorities, strict=True)
        ]

    @property
    def ceiling_values(self) -> list[float]:
        """What each word adds under a ceiling, where the method still deletes what it would."""
        if not self.is_graded:
            return self.values
        pairs = zip(self.values, self.filling_values, strict=True)
        return [value if value < 0 else filling for value, filling in pairs]

    @cached_property
    def search(self) -> Search:
        return Search(self.gaps())

    def gaps(self) -> Gaps:
        wishes = [max(0.0, -max(part)) for part in self._leanings]
        return gap_penalties(self.words, self.costs, wishes, self._pinned, guards=self._guards)

    def best(self) -> list[int]:
        """The method's own choice, changed only as far as guards and pins demand."""
        own = [word for word, value in enumerate(self.values) if value > 0]
        if len(own) == len(self.words) or (own and not self._guards and self._pinned <= {*own}):
            return own
        return self.search.best(self.values)

    def best_cut(self) -> Cut:
        return self.mender.cut(self.best())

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
                vars(self).pop("search", None)
