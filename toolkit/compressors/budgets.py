"""The kinds of length budget, each over the sentences that meet it together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.decoding.fitting import Fitter, Measure, share
from sentprune.compressors.decoding.regions import fit_regions, region_length
from sentprune.compressors.draft import Draft
from sentprune.compressors.passage import Region, Settings
from sentprune.text.mending import Cut

Decoders = Mapping[Draft, Decoder]
"""For the drafts that this run may still shorten."""


@dataclass
class Budget:
    """No limit: each sentence gets the method's best result."""

    drafts: list[Draft]

    def decode(self, decoders: Decoders) -> dict[Draft, Cut]:
        """The mended result for each of this budget's drafts that has a decoder."""
        return {draft: decoders[draft].best_cut() for draft in self.drafts if draft in decoders}

    def shortfalls(self) -> list[str]:
        """A warning for each way in which the drafts miss the budget."""
        return []

    def settle_if_met(self) -> None:
        """Stop further runs. Without a limit, they go on while they change something."""


class Limit(Budget):
    def settle_if_met(self) -> None:
        if not self.shortfalls():
            for draft in self.drafts:
                draft.is_settled = True


@dataclass
class SentenceLimit(Limit):
    """The most that one sentence may measure. A best result that is shorter stands."""

    limit: int
    measure: Measure

    def decode(self, decoders: Decoders) -> dict[Draft, Cut]:
        cuts = super().decode(decoders)
        for draft, cut in cuts.items():
            if self.measure(cut.text) > self.limit:
                decoder = decoders[draft]
                cuts[draft] = Fitter(decoder, decoder.ceiling_values, self.measure).within(
                    self.limit
                )
        return cuts

    def shortfalls(self) -> list[str]:
        length = self.measure(self.drafts[0].text)
        return [_missed(f"the limit of {self.limit}", str(length))] if length > self.limit else []


@dataclass
class RatioLimit(Limit):
    """A share of the sentences' length, which they fill together."""

    ratio: float
    measure: Measure

    def __post_init__(self) -> None:
        self._whole = sum(self.measure(draft.source) for draft in self.drafts)
        self._limit = int(self.ratio * self._whole + 1e-9)

    def decode(self, decoders: Decoders) -> dict[Draft, Cut]:
        active = [draft for draft in self.drafts if draft in decoders]
        if not active:
            return {}
        fixed = sum(self.measure(draft.text) for draft in self.drafts if draft not in decoders)
        cuts = share([decoders[draft] for draft in active], self._limit - fixed, self.measure)
        return dict(zip(active, cuts, strict=True))

    def shortfalls(self) -> list[str]:
        length = sum(self.measure(draft.text) for draft in self.drafts)
        if length <= self._limit:
            return []
        return [_missed(f"the ratio {self.ratio}", f"{length / self._whole:.3f}")]


class RegionLimits(Limit):
    """The limits of one passage's regions, which may cut across its sentences."""

    def decode(self, decoders: Decoders) -> dict[Draft, Cut]:
        """A region's limit is first shared among its sentences in proportion.

        Where one of them cannot shrink to its share, the others get what it leaves.
        """
        original = self._in_passage()
        current, cuts = dict(original), {}
        fitted: dict[Draft, list[Region]] = {}
        for by_share in (True, False):
            for draft in filter(decoders.__contains__, self.drafts):
                local: list[Region] = []
                for region in draft.regions():
                    if region.max_chars is None:
                        continue
                    others = _length(original if by_share else current, region, without=draft)
                    room = region.max_chars - others - bool(others)
                    if by_share and others:
                        own = region_length(original[draft], region)
                        room = (region.max_chars - 1) * own // (own + others)
                    local += (Region(*s, room) for s in draft.locate([(region.start, region.end)]))
                if fitted.get(draft) == local:  # it shares no region, so its limits are the same
                    continue
                fitted[draft] = local
                cut = cuts[draft] = fit_regions(decoders[draft], local)
                current[draft] = Cut(cut.text, [draft.origins[origin] for origin in cut.origins])
        return cuts

    def shortfalls(self) -> list[str]:
        cuts, passage = self._in_passage(), self.drafts[0].passage
        return [
            f"no safe cut fits {region.max_chars} characters in the cue that starts "
            f"{passage.text[region.start : region.end][:30]!r}; it has {length}"
            for region in passage.regions
            if region.max_chars is not None and (length := _length(cuts, region)) > region.max_chars
        ]

    def _in_passage(self) -> dict[Draft, Cut]:
        return {draft: Cut(draft.text, draft.origins) for draft in self.drafts}


def budgets_for(drafts: Sequence[Draft], settings: Settings) -> list[Budget]:
    """Budgets that hold each draft once."""
    ceiling, measure = settings.max_words or settings.max_chars, settings.measure
    budgets: list[Budget] = []
    running_text: list[Draft] = []
    for draft in drafts:
        if settings.ratio and not draft.passage.one_sentence:
            running_text.append(draft)
        elif draft.passage.has_limits:
            if not budgets or budgets[-1].drafts[0].passage is not draft.passage:
                budgets.append(RegionLimits([]))
            budgets[-1].drafts.append(draft)
        elif settings.ratio:
            budgets.append(RatioLimit([draft], settings.ratio, measure))
        else:
            budgets.append(SentenceLimit([draft], ceiling, measure) if ceiling else Budget([draft]))
    if settings.ratio and running_text:
        budgets.append(RatioLimit(running_text, settings.ratio, measure))
    return budgets


def _missed(asked: str, given: str) -> str:
    return f"no safe cut fits {asked}; this is the shortest, at {given}"


def _length(cuts: Mapping[Draft, Cut], region: Region, without: Draft | None = None) -> int:
    parts = [
        region_length(cut, region)
        for draft, cut in cuts.items()
        if draft is not without
        and cut.text
        and cut.origins[0] < region.end
        and region.start <= cut.origins[-1]
    ]
    return max(0, sum(parts) + sum(map(bool, parts)) - 1)
