"""Meeting a length, as measured after mending: for one sentence, or shared among many."""

import itertools
import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from sentprune.compressors.decoding.branching import best_with_needs
from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.decoding.lattice import Knapsack
from sentprune.text.lexicon import load_lexicon
from sentprune.text.mending import Cut

Measure = Callable[[str], int]
_TIGHT_MARK = re.compile(r"\S(?:--+|[—–…,;]|\.\.+)(?=[^\W\d])")
_TRIES_A_BRANCH = 20
MAX_TRIES = 200
"""Sets mended at one limit before the search settles for a limit one lower."""


class Fitter:
    """Searches on a lower bound of each set's mended length, then checks the true one."""

    def __init__(self, decoder: Decoder, values: Sequence[float], measure: Measure) -> None:
        self._decoder, self._measure = decoder, measure
        base = measure("x")
        space = measure("x x") - 2 * base
        self.overhead = measure("x" + decoder.mender.ending) - base - space
        # Two words on either side of a tight dash may count as one.
        dashes = len(_TIGHT_MARK.findall(decoder.words.sentence.text))
        self.overhead += dashes * min(0, measure("x—x") - measure("x x"))
        costs = [self._least_cost(word, base) for word in range(len(decoder.words))]
        self._values, self._costs = values, costs
        self.knapsack = Knapsack(decoder.lattice, values, costs)

    def _least_cost(self, index: int, base: int) -> int:
        words = self._decoder.words
        article = load_lexicon(words.sentence.language).article
        text = words.text(index).removesuffix(".")  # its stop may double as the final one
        if article and text.lower() in article.forms:
            text = article.forms[0]
        return max(0, self._measure(f"x {text}") - base)

    def within(self, limit: int) -> Cut:
        """The best result of at most `limit`, else the shortest there is."""
        room = min(limit - self.overhead, self.knapsack.total_cost)
        least = self.knapsack.least_cost
        if limit >= self._measure(self._decoder.words.sentence.text):
            room = self.knapsack.total_cost
        shortest: tuple[int, Cut] | None = None
        for attempt in range(max(room, least), least - 1, -1):
            tries = 0
            for kept in itertools.islice(self.knapsack.ranked(attempt), MAX_TRIES):
                cut = self._decoder.mender.cut(kept)
                length = self._measure(cut.text)
                if length <= limit:
                    return cut
                if shortest is None or length < shortest[0]:
                    shortest = length, cut
                tries += 1
            if tries < MAX_TRIES:
                break
        assert shortest is not None
        return self._branch(limit) or shortest[1]

    def _branch(self, limit: int) -> Cut | None:
        """Slower, but it finds the results that building the needs into the tree ruled out."""
        decoder = self._decoder

        def best(values: Sequence[float]) -> list[int]:
            knapsack = Knapsack(decoder.bare_lattice, values, self._costs)
            ranked = itertools.islice(knapsack.ranked(limit - self.overhead), _TRIES_A_BRANCH)
            return next(
                (k for k in ranked if self._measure(decoder.mender.cut(k).text) <= limit), []
            )

        kept = best_with_needs(best, self._values, dict.fromkeys(decoder.needs, math.inf))
        return decoder.mender.cut(kept) if kept else None

    def at_cost(self, cost: int) -> Cut:
        return self._decoder.mender.cut(next(self.knapsack.ranked(cost)))


def share(decoders: Sequence[Decoder], limit: int, measure: Measure) -> list[Cut]:
    """The best results that together measure at most `limit`, else the shortest there are."""
    fitters = [Fitter(decoder, decoder.filling_values, measure) for decoder in decoders]
    if len(fitters) == 1:
        return [fitters[0].within(limit)]
    least = sum(fitter.knapsack.least_cost for fitter in fitters)
    room = max(least, limit - sum(fitter.overhead for fitter in fitters))
    spent = _allocate(fitters, room)
    cuts: dict[tuple[int, int], Cut] = {}
    while True:
        left, chosen = room, []
        for index in reversed(range(len(fitters))):
            cost = int(spent[index][left])
            if (index, cost) not in cuts:
                cuts[index, cost] = fitters[index].at_cost(cost)
            chosen.append(cuts[index, cost])
            left -= cost
        excess = sum(measure(cut.text) for cut in chosen) - limit
        if excess <= 0 or room == least:
            return chosen[::-1]
        room = max(least, room - (excess + 1) // 2)


def _allocate(fitters: Sequence[Fitter], room: int) -> list[np.ndarray]:
    """A multiple-choice knapsack: what sentence i gets when it and those before share so much."""
    totals = np.zeros(room + 1)
    spent = []
    for fitter in fitters:
        curve = fitter.knapsack.curve[: room + 1]
        best, costs = np.full(room + 1, -np.inf), np.zeros(room + 1, np.int32)
        for cost in np.flatnonzero(curve > np.concatenate([[-np.inf], curve[:-1]])):
            offer = totals[: room + 1 - cost] + curve[cost]
            better = offer > best[cost:]
            np.copyto(best[cost:], offer, where=better)
            np.copyto(costs[cost:], cost, where=better)
        totals = best
        spent.append(costs)
    return spent
