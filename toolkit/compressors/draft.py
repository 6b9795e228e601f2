"""One sentence on its way through the runs, tied at every step to its place in the passage."""

import itertools
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.passage import Compression, Passage, Region, Removal
from sentprune.encoder.marks import Grade
from sentprune.syntax.sentence import Span
from sentprune.text.mending import Cut


@dataclass(eq=False)
class Draft:
    passage: Passage
    start: int
    end: int
    text: str = field(init=False)
    origins: Sequence[int] = field(init=False)
    removed: list[Removal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_settled: bool = False
    """No further run would change it, or may."""

    def __post_init__(self) -> None:
        self.text, self.origins = self.source, range(self.start, self.end)

    @property
    def source(self) -> str:
        return self.passage.text[self.start : self.end]

    def locate(self, spans: Iterable[Span]) -> list[Span]:
        """What is left of these spans of the passage, as spans of the present text."""
        found = ((bisect_left(self.origins, a), bisect_left(self.origins, b)) for a, b in spans)
        return [(start, end) for start, end in found if start < end]

    def regions(self) -> list[Region]:
        """The passage's regions that hold part of this sentence."""
        return [r for r in self.passage.regions if r.start < self.end and self.start < r.end]

    def region_spans(self) -> list[Span]:
        return self.locate((region.start, region.end) for region in self.regions())

    def apply(self, decoder: Decoder, cut: Cut, run: int) -> None:
        if cut.text == self.text:
            self.is_settled = True
            return
        self.removed += self._removals(decoder, cut, run)
        self.text, self.origins = cut.text, [self.origins[origin] for origin in cut.origins]

    def drop(self, grade: Grade | None) -> None:
        """Remove the whole sentence, which no method would by itself."""
        name = None if grade is None else grade.name.lower()
        self.text, self.origins = "", ()
        self.removed = [Removal(self.start, self.end, 0.0, 1, name)]

    def _removals(self, decoder: Decoder, cut: Cut, run: int) -> list[Removal]:
        sentence, choice, costs = decoder.words.sentence, decoder.choice, decoder.costs
        kept = {o for o, character in zip(cut.origins, cut.text, strict=True) if character != " "}
        to_drop = ((1 - np.tanh(choice.scores / 2)) / 2).tolist()
        removals = []
        # A stretch is also cut where an earlier run already removed something inside it.
        for (is_kept, _), group in itertools.groupby(
            sentence, lambda token: (token.start in kept, self.origins[token.start] - token.start)
        ):
            if not is_kept:
                tokens = list(group)
                scored = [token for token in tokens if not token.is_punct] or tokens
                score = sum(to_drop[token.index] for token in scored) / len(scored)
                start, last = self.origins[tokens[0].start], self.origins[tokens[-1].end - 1]
                grade = None
                if costs:
                    lost = (
                        Grade.PADDING
                        if scored[0].is_punct
                        else costs.grade(scored[0].index, scored[-1].index)
                    )
                    grade = lost.name.lower()
                removals.append(Removal(start, last + 1, round(score, 4), run, grade))
        return removals


def assemble(passage: Passage, drafts: Sequence[Draft]) -> Compression:
    """The passage with each sentence replaced by its draft. A dropped one takes a gap with it."""
    warnings = [warning for draft in drafts for warning in draft.warnings]
    if not any(draft.removed for draft in drafts):
        return Compression(passage.text, passage.text, range(len(passage.text)), (), warnings)
    parts: list[str] = []
    origins: list[int] = []
    position = 0
    for draft in drafts:
        if draft.text:
            start, end = (position, draft.start) if parts else (0, drafts[0].start)
            parts += passage.text[start:end], draft.text
            origins += itertools.chain(range(start, end), draft.origins)
        position = draft.end
    if parts:
        parts.append(passage.text[position:])
        origins += range(position, len(passage.text))
    removed = sorted((r for draft in drafts for r in draft.removed), key=lambda r: r.start)
    return Compression(passage.text, "".join(parts), origins, removed, warnings)
