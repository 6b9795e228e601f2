"""What stays of a text under a total or a ratio when there is a query to go by."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.decoding.fitting import Measure
from sentprune.compressors.draft import Draft
from sentprune.compressors.whole.directives import reason_to_go_last
from sentprune.compressors.whole.versions import (
    Ladder,
    Plan,
    fill,
    ladder,
    only_version,
    word_grades,
)
from sentprune.encoder.marks import Grade

_EDGE_SENTENCES = 3
"""A prompt has its instructions among this many sentences at its start and at its end."""
_SHARE_OF_A_DIRECTIVE = 0.25
_SHORTLIST_ROOMS, _SHORTLIST_SENTENCES = 2, 6
_LEAST_KEPT = 0.5
"""The share of its value that a sentence keeps if it stays at all, unless it is the best one."""


def shortlist(shares: Mapping[Draft, float], room: int, measure: Measure) -> set[Draft]:
    """The sentences that may stay, and so are worth parsing."""
    lengths = {draft: max(1, measure(draft.source)) for draft in shares}
    listed, length = {max(shares, key=shares.__getitem__)}, 0
    for draft in sorted(shares, key=lambda draft: -shares[draft] / lengths[draft]):
        if length >= _SHORTLIST_ROOMS * room and len(listed) >= _SHORTLIST_SENTENCES:
            break
        listed.add(draft)
        length += min(lengths[draft], room)
    return listed | _edges(list(shares))


def _edges(drafts: Sequence[Draft]) -> set[Draft]:
    return {*drafts[:_EDGE_SENTENCES], *drafts[-_EDGE_SENTENCES:]}


class ByRelevance:
    """Keeps the words that are likeliest to hold the answer, for their length."""

    def __init__(
        self,
        shares: Mapping[Draft, float],
        listed: Sequence[Draft],
        decoders: Mapping[Draft, Decoder],
        pinned: Collection[Draft],
        measure: Measure,
    ) -> None:
        self.decoders, self._pinned = decoders, pinned
        self.going_last: dict[Draft, str] = {}
        self._ladders: dict[Draft, Ladder] = {}
        edges, best = _edges(list(shares)), max(shares, key=shares.__getitem__)
        for draft in listed:
            decoder, share = decoders.get(draft), shares[draft]
            reason = reason_to_go_last(draft, decoder.words if decoder else None)
            if reason and draft in edges:
                self.going_last[draft], share = reason, max(share, _SHARE_OF_A_DIRECTIVE)
            if decoder is None:
                versions = only_version(draft, measure)
            else:
                grades = enumerate(word_grades(decoder)) if reason else ()
                firm = {word for word, grade in grades if grade > Grade.PADDING}
                versions = ladder(decoder, decoder.filling_values, measure, firm)
            least = 0 if draft is best or draft in pinned else _LEAST_KEPT
            top = versions[-1].value
            self._ladders[draft] = [
                replace(version, value=share * max(version.value / top, 1e-9))
                for version in versions
                if not least or version.value >= least * top
            ]

    def plan(self, room: int) -> Plan:
        plan = {draft: self._ladders[draft][0] for draft in self._pinned}
        fill(plan, self._ladders, room)
        return plan
