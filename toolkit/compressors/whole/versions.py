"""The versions of a sentence from shortest to best, and sharing room among many sentences."""

import functools
import heapq
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.decoding.fitting import Fitter, Measure
from sentprune.compressors.draft import Draft
from sentprune.encoder.marks import Grade
from sentprune.text.mending import Cut

_FIRM = 500.0
"""Added to the value of a word that must stay: more than all the others are worth together."""
_LEAST_STEP = 0.5


@dataclass(eq=False)
class Version:
    value: float
    length: int
    """A lower bound, until `cut` has been read. Most versions are never mended."""
    _mend: Callable[[], Cut]
    _measure: Measure

    @functools.cached_property
    def cut(self) -> Cut:
        cut = self._mend()
        self.length = self._measure(cut.text)
        return cut

    def measured_length(self) -> int:
        _ = self.cut
        return self.length


Ladder = Sequence[Version]
"""One sentence's versions, each worth more than the one before."""
Plan = dict[Draft, Version]
"""The sentences that stay."""


def only_version(draft: Draft, measure: Measure) -> Ladder:
    """For a sentence that has no words to choose from."""
    whole = Cut(draft.source, range(len(draft.source)))
    return [Version(1.0, measure(whole.text), lambda: whole, measure)]


def ladder(
    decoder: Decoder, values: Sequence[float], measure: Measure, firm: Collection[int] = ()
) -> Ladder:
    """The best version at each length, among those that keep the `firm` words."""
    raised = [value + _FIRM * (word in firm) for word, value in enumerate(values)]
    fitter = Fitter(decoder, raised, measure)
    curve = fitter.knapsack.curve
    floor = curve[-1] - _FIRM / 2 if firm else -np.inf
    return [
        Version(
            float(curve[length]) - _FIRM * len(firm),
            length + fitter.overhead,
            functools.partial(fitter.at_length, length),
            measure,
        )
        for length in fitter.knapsack.rises()
        if curve[length] > floor
    ]


def word_grades(decoder: Decoder) -> list[Grade]:
    """What each word's loss costs. Where nothing is graded, what the method deletes is detail."""
    if (costs := decoder.costs) is None:
        kept = set(decoder.best())
        return [Grade.CONTENT if i in kept else Grade.DETAIL for i in range(len(decoder.words))]
    return [costs.dearest_word(word.tokens[0], word.tokens[-1]) for word in decoder.words]


def room_left(plan: Plan, room: int) -> int:
    return room - sum(version.measured_length() for version in plan.values())


def fill(plan: Plan, ladders: Mapping[Draft, Ladder], room: int) -> None:
    """Spend what `plan` leaves of `room`, each time on the step that adds most for its length.

    A sentence of `ladders` that is not in the plan may join it. The search is greedy, so that it
    takes linear memory, where an exact knapsack would need sentences times room.
    """
    left, drafts = room_left(plan, room), list(ladders)
    steps: list[tuple[float, int, int]] = []

    def held(draft: Draft) -> tuple[float, int]:
        return (plan[draft].value, plan[draft].length) if draft in plan else (0.0, 0)

    def offer(index: int) -> None:
        value, length = held(drafts[index])
        offers = [
            ((value - version.value) / max(version.length - length, _LEAST_STEP), index, rung)
            for rung, version in enumerate(ladders[drafts[index]])
            if version.value > value and version.length - length <= left
        ]
        if offers:
            heapq.heappush(steps, min(offers))

    for index in range(len(drafts)):
        offer(index)
    while steps:
        _, index, rung = heapq.heappop(steps)
        draft = drafts[index]
        version = ladders[draft][rung]
        offered = version.length
        growth = offered - held(draft)[1]
        if growth <= left and version.measured_length() == offered:
            plan[draft], left = version, left - growth
        offer(index)
