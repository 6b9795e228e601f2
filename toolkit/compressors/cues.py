"""Holding a passage's sentences to its regions, which may cut across them."""

from collections.abc import Sequence

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.decoding.regions import fit_regions, keep_a_word_in_each, region_length
from sentprune.compressors.draft import Draft
from sentprune.compressors.passage import Region
from sentprune.text.mending import Cut


def has_limits(draft: Draft) -> bool:
    return any(region.max_chars is not None for region in draft.passage.regions)


def _overlapping(draft: Draft) -> list[Region]:
    return [r for r in draft.passage.regions if r.start < draft.end and draft.start < r.end]


def keep_regions_filled(draft: Draft, decoder: Decoder) -> None:
    """A region that holds either end of a sentence may hold another; each part keeps a word."""
    spans = draft.locate((region.start, region.end) for region in _overlapping(draft))
    if len(spans) > 1:
        keep_a_word_in_each(decoder, spans)


def fit_to_regions(drafts: Sequence[Draft], decoders: dict[int, Decoder]) -> dict[int, Cut]:
    """Cuts for the `decoders`, by position in `drafts`, which are all of one passage.

    A region's limit is first shared among its sentences in proportion. Where one of them cannot
    shrink to its share, the others get what it leaves.
    """
    current = [Cut(draft.text, draft.origins) for draft in drafts]
    original, cuts = list(current), {}
    fitted: dict[int, list[Region]] = {}
    for by_share in (True, False):
        for index, decoder in decoders.items():
            draft = drafts[index]
            local: list[Region] = []
            for region in _overlapping(draft):
                if region.max_chars is None:
                    continue
                others = _length((original if by_share else current), region, without=index)
                room = region.max_chars - others - bool(others)
                if by_share and others:
                    own = region_length(original[index], region)
                    room = (region.max_chars - 1) * own // (own + others)
                local += (Region(*s, room) for s in draft.locate([(region.start, region.end)]))
            if fitted.get(index) == local:  # it shares no region, so its limits are the same
                continue
            fitted[index] = local
            cut = cuts[index] = fit_regions(decoder, local)
            current[index] = Cut(cut.text, [draft.origins[origin] for origin in cut.origins])
    return cuts


def overfull_regions(drafts: Sequence[Draft]) -> list[str]:
    cuts = [Cut(draft.text, draft.origins) for draft in drafts]
    passage = drafts[0].passage
    return [
        f"no grammatical result fits {region.max_chars} characters in the cue that starts "
        f"{passage.text[region.start : region.end][:30]!r}; it has {length}"
        for region in passage.regions
        if region.max_chars is not None and (length := _length(cuts, region)) > region.max_chars
    ]


def _length(cuts: Sequence[Cut], region: Region, without: int | None = None) -> int:
    parts = [
        region_length(cut, region)
        for index, cut in enumerate(cuts)
        if index != without
        and cut.text
        and cut.origins[0] < region.end
        and region.start <= cut.origins[-1]
    ]
    return max(0, sum(parts) + sum(map(bool, parts)) - 1)
