"""The exact search for the words to keep: the most value, less a penalty for each gap.

A set of words is one path from each kept word to the next, so dynamic programming finds the best.
State `i` means that word `i - 1` stays (or that the sentence starts), and the rest is open.
"""

import heapq
import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Gaps = NDArray[np.float64]
"""At `[i, j]`, the penalty for deleting words `i` to `j - 1`; infinite where that is forbidden."""


class Search:
    """Over the sets that keep at least one word. Keeping all of them is always allowed."""

    def __init__(self, gaps: Gaps) -> None:
        self.end = len(gaps) - 1
        self.steps: list[list[tuple[int, float]]] = [[(i, 0.0)] for i in range(self.end + 1)]
        """For each state, the words that may be kept next (or `end`), with the gap's penalty."""
        starts, stops = np.nonzero(np.triu(np.isfinite(gaps), 1))
        for start, stop, penalty in zip(
            starts.tolist(), stops.tolist(), gaps[starts, stops].tolist(), strict=True
        ):
            if stop - start < self.end:
                self.steps[start].append((stop, penalty))

    def best(self, values: Sequence[float]) -> list[int]:
        """The best set, with no limit on its length."""
        from_word, following = [0.0] * (self.end + 1), [self.end] * (self.end + 1)
        for state in reversed(range(self.end + 1)):
            total, following[state] = max(
                (from_word[word] - penalty, word) for word, penalty in self.steps[state]
            )
            if state:
                from_word[state - 1] = total + values[state - 1]
        kept = [following[0]]
        while kept[-1] != self.end:
            kept.append(following[kept[-1] + 1])
        return kept[:-1]


class Knapsack:
    """The sets of a search in order of score, among those whose lengths sum to at most a limit."""

    def __init__(self, search: Search, values: Sequence[float], lengths: Sequence[int]) -> None:
        self._search, self._lengths = search, lengths
        self.longest = sum(lengths)
        # At [word, room]: the best score from that word on, if it stays.
        self._from_word = np.full((search.end + 1, self.longest + 1), -np.inf)
        self._from_word[search.end] = 0.0
        for word in reversed(range(search.end)):
            length = lengths[word]
            rest = self._from_state(word + 1)[: self.longest + 1 - length]
            self._from_word[word, length:] = rest + values[word]
        self.curve = self._from_state(0)
        """The best score at each limit; minus infinity where nothing fits."""
        self.shortest = int(np.isfinite(self.curve).argmax())

    def _from_state(self, state: int) -> NDArray[np.float64]:
        if len(self._search.steps[state]) == 1:
            return np.asarray(self._from_word[state])
        words, penalties = zip(*self._search.steps[state], strict=True)
        return np.asarray((self._from_word[[*words]] - np.array(penalties)[:, None]).max(axis=0))

    def rises(self) -> list[int]:
        """The limits at which the best score is higher than at any lower one."""
        before = np.concatenate([[-np.inf], self.curve[:-1]])
        return list(np.flatnonzero(self.curve > before).tolist())

    def ranked(self, limit: int) -> Iterator[list[int]]:
        """Best first. The table is an exact heuristic, so each set costs one walk to the end."""
        limit, search = min(limit, self.longest), self._search
        if limit < self.shortest:
            return
        order = itertools.count()
        queue: list[tuple[float, int, int, tuple[int, ...]]] = [(0.0, next(order), limit, ())]
        while queue:
            regret, _, room, kept = heapq.heappop(queue)
            while not kept or kept[-1] != search.end:
                if kept:
                    room -= self._lengths[kept[-1]]
                (least, word), *others = sorted(
                    (penalty - self._from_word[word, room], word)
                    for word, penalty in search.steps[kept[-1] + 1 if kept else 0]
                )
                for loss, other in others:
                    if loss < np.inf:
                        entry = regret + loss - least, next(order), room, (*kept, other)
                        heapq.heappush(queue, entry)
                kept = (*kept, word)
            yield list(kept[:-1])
