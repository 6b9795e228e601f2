"""Meeting a length, as measured after mending: for one sentence, or shared among many."""

import itertools
import re
from collections.abc import Callable, Sequence

import numpy as np

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.decoding.search import Knapsack
from sentprune.text.lexicon import load_lexicon
from sentprune.text.mending import Cut

Measure = Callable[[str], int]
_TIGHT_MARK = re.compile(r"\S(?:--+|[—–…,;]|\.\.+)(?=[^\W\d])")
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
        lengths = [self._least_length(word, base) for word in range(len(decoder.words))]
        self.knapsack = Knapsack(decoder.search, values, lengths)

    def _least_length(self, index: int, base: int) -> int:
        words = self._decoder.words
        article = load_lexicon(words.sentence.language).article
        text = words.text(index).removesuffix(".")  # its stop may double as the final one
        if article and text.lower() in article.forms:
            text = article.forms[0]
        return max(0, self._measure(f"x {text}") - base)

    def within(self, limit: int) -> Cut:
        """The best result of at most `limit`, else the shortest there is."""
        room = min(limit - self.overhead, self.knapsack.longest)
        least = self.knapsack.shortest
        if limit >= self._measure(self._decoder.words.sentence.text):
            room = self.knapsack.longest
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
        return shortest[1]

    def at_length(self, length: int) -> Cut:
        return self._decoder.mender.cut(next(self.knapsack.ranked(length)))


def share(decoders: Sequence[Decoder], limit: int, measure: Measure) -> list[Cut]:
    """The best results that together measure at most `limit`, else the shortest there are."""
    # Where all that a graded method would delete is not enough, none of it comes back as filling.
    is_tight = all(decoder.is_graded for decoder in decoders) and limit < sum(
        measure(decoder.best_cut().text) for decoder in decoders
    )
    fitters = [
        Fitter(decoder, decoder.ceiling_values if is_tight else decoder.filling_values, measure)
        for decoder in decoders
    ]
    if len(fitters) == 1:
        return [fitters[0].within(limit)]
    least = sum(fitter.knapsack.shortest for fitter in fitters)
    room = max(least, limit - sum(fitter.overhead for fitter in fitters))
    spent = _allocate(fitters, room)
    cuts: dict[tuple[int, int], Cut] = {}
    while True:
        left, chosen = room, []
        for index in reversed(range(len(fitters))):
            length = int(spent[index][left])
            if (index, length) not in cuts:
                cuts[index, length] = fitters[index].at_length(length)
            chosen.append(cuts[index, length])
            left -= length
        excess = sum(measure(cut.text) for cut in chosen) - limit
        if excess <= 0 or room == least:
            return chosen[::-1]
        room = max(least, room - (excess + 1) // 2)


def _allocate(fitters: Sequence[Fitter], room: int) -> list[np.ndarray]:
    """A multiple-choice knapsack: what sentence i gets when it and those before share so much."""
    totals = np.zeros(room + 1)
    spent = []
    for fitter in fitters:
        curve = fitter.knapsack.curve
        best, lengths = np.full(room + 1, -np.inf), np.zeros(room + 1, np.int32)
        for length in fitter.knapsack.rises():
            if length > room:
                break
            offer = totals[: room + 1 - length] + curve[length]
            better = offer > best[length:]
            np.copyto(best[length:], offer, where=better)
            np.copyto(lengths[length:], length, where=better)
        totals = best
        spent.append(lengths)
    return spent
